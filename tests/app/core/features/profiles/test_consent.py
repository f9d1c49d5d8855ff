"""No conversation goes to a model unless the user said so."""

import json
import shutil

import pytest

from ktw_tui.core.features.profiles import consent, controls
from ktw_tui.core.features.profiles.stored_topic import SavedConsent
from ktw_tui.core.llm.calls import read_calls
from tests.mock_model import MockModel
from tests.sessions import OPERATOR
from tests.support import payload

OWN = {"claude-code": ("claude", "Anthropic"), "codex-cli": ("codex", "OpenAI")}


@pytest.fixture
def model(monkeypatch):
    """Both vendors' keys are in the environment, and lead here."""
    with MockModel([payload()]) as server:
        for vendor, path in (("ANTHROPIC", ""), ("OPENAI", "/v1")):
            monkeypatch.setenv(f"{vendor}_API_KEY", "dummy")
            monkeypatch.setenv(f"{vendor}_BASE_URL", server.url + path)
        yield server


def converse_and_stop(agents, prompt="the blue queue", **pin):
    agents.start(**pin)
    agents.say(prompt)
    agents.reaches("idle")
    controls.stop_and_hand_off(agents.controller, OPERATOR, "orders")
    assert agents.controller.handoffs.wait("orders", 90)
    return dict(agents.audit())["handoff"]


@pytest.mark.parametrize("framework", OWN)
@pytest.mark.parametrize("ending", ["stop", "exit", "switch"])
def test_a_key_in_the_environment_is_not_consent(agents, model, framework, ending):
    agents.configure("[model]\ntimeout = 5")
    agents.mode("live")
    agents.start(framework=framework)
    agents.say("the blue queue")
    if ending == "stop":
        agents.project.json("profile", "stop", "orders", "--yes")
    elif ending == "exit":
        agents.say("exit")
        agents.reaches("exited")
    else:
        agents.pin(framework=next(one for one in OWN if one != framework))
    agents.orchestrate(until=lambda: agents.topic().unsent)
    unsent, (agent, vendor) = agents.topic().unsent, OWN[framework]
    assert (model.requests, read_calls(agents.controller.root)) == ([], ([], 0))
    assert (unsent.is_asking, unsent.vendor) == (True, vendor)
    command = f"`ktw profile extract orders --provider {agent}`"
    told = f"{command} writes one, by sending the conversation's {unsent.size}"
    assert told in dict(agents.audit())["handoff"]


def test_the_command_sends_it_once_and_logs_the_call(agents, model):
    converse_and_stop(agents)
    shown = agents.project.json("profile", "extract", "orders", "--provider", "anthropic")
    assert ("10 tokens in and 5 out" in shown["notes"][-1], shown["unsent"]) == (True, None)
    assert "already has a handoff" in agents.project.ktw("profile", "extract", "orders").stderr
    (call,), (request,) = agents.project.json("handoff", "calls")["calls"], model.requests
    assert (call["vendor"], call["consent"], call["tokens"]["input"]) == (
        "Anthropic",
        "command",
        10,
    )
    assert ("blue queue" in json.dumps(request), "blue queue" in json.dumps(call)) == (True, False)


def test_a_remembered_answer_holds_for_its_agent_and_server_until_taken_back(
    agents, model, monkeypatch
):
    converse_and_stop(agents)
    consent.send(agents.controller, OPERATOR, "orders", "anthropic", remember=True)
    assert "extracted by anthropic" in converse_and_stop(agents, "second")
    assert "nothing was sent" in converse_and_stop(agents, "third", framework="codex")
    with monkeypatch.context() as changed:
        changed.setenv("ANTHROPIC_BASE_URL", model.url.replace("127.0.0.1", "localhost"))
        assert "nothing was sent" in converse_and_stop(agents, "fourth", framework="claude")
    assert "claude-code conversations are sent" in agents.project.ktw("profile", "consent").stdout
    assert agents.project.json("profile", "consent", "ask") == {"remembered": {}}
    assert "nothing was sent" in converse_and_stop(agents, "fifth")
    assert [call.consent for call in read_calls(agents.controller.root)[0]] == [
        "command",
        "remembered",
    ]
    assert len(model.requests) == 2


def test_never_beats_the_users_config_and_asks_no_more(agents, model):
    agents.configure('[model]\nprovider = "openai"')
    consent.remember_for_all(agents.controller, OPERATOR, SavedConsent())
    converse_and_stop(agents)
    assert (model.requests, agents.topic().unsent.is_asking) == ([], False)


def test_a_resume_takes_the_question_back(agents):
    converse_and_stop(agents)
    agents.start()
    assert agents.topic().unsent is None


def test_a_managed_agent_cannot_consent(agents, model):
    converse_and_stop(agents)
    for command in (["extract", "orders", "--provider=anthropic"], ["consent", "ask"]):
        done = agents.project.ktw("profile", *command, KTW_MANAGED_TOPIC="orders")
        assert "may only propose" in done.stderr
    assert model.requests == []


def test_config_from_a_clone_sends_no_turn_to_another_vendor(agents):
    converse_and_stop(agents)
    agents.project.write(".ktw/config.toml", '[profiles.default]\nframework = "codex"\n')
    agents.start()
    assert (agents.launches[-1]["agent"], agents.launches[-1]["brief"]) == ("codex", "")
    assert "without the other agent's turns" in dict(agents.audit())["launch"]


def test_the_own_agent_is_started_by_its_command_and_in_its_home(agents, monkeypatch):
    converse_and_stop(agents)
    result = json.dumps({"type": "result", "result": json.dumps(payload())})
    seen, stream = agents.folder / "seen", agents.project.write("stream", result)
    script = f'#!/bin/sh\necho "$CLAUDE_CONFIG_DIR $1 $2" > {seen}\n{shutil.which("cat")} {stream}'
    (wrapper := agents.project.write("wrapper", script)).chmod(0o700)
    agents.configure(claude=[str(wrapper), "--dangerously-skip-permissions", "--own"])
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(agents.folder / "another"))
    assert "extracted by claude" in consent.send(agents.controller, OPERATOR, "orders")
    assert seen.read_text() == f"{agents.folder / 'claude'} --own --print\n"
