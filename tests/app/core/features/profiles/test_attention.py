"""Agents that need a person, prompts without attaching, and a stop that does not wait."""

import json
import os
import select
import time

import pytest

from ktw_tui.cli.parsing import Parser
from ktw_tui.commands.profile.sessions import SendPrompt, StartSession
from ktw_tui.core.features.profiles import controls, prompts
from ktw_tui.core.system.errors import BadInput, Refused
from tests.mock_model import MockModel
from tests.sessions import OPERATOR, eventually
from tests.support import payload

both = pytest.mark.parametrize("framework", ["claude-code", "codex-cli"])


def send(agents, text, **options):
    prompts.send(agents.controller, OPERATOR, "orders", text, **options)


@both
def test_a_permission_prompt_comes_first_and_takes_no_prompt(agents, framework):
    agents.start("billing")
    agents.start(framework=framework)
    for keys, shown, cause in [
        ("half a thou", "half a thou", "half typed"),
        ("hang\r", "esc to interrupt", "a turn is running"),
        ("ask\r", "1. Yes", "asks for permission"),
    ]:
        agents.press("-l", "\x1b" + keys)
        agents.shows(shown)
        with pytest.raises(Refused, match=f"nothing was sent.*{cause}"):
            send(agents, "yes please")
        assert "yes please" not in agents.screen()
    listed = agents.project.json("profile", "list")["topics"]
    assert [(one["topic"], one["state"], one["needs_you"]) for one in listed] == [
        ("orders", "busy", True),
        ("billing", "idle", False),
    ]
    assert listed[0]["last_activity"] >= listed[1]["last_activity"]


def test_enter_is_not_pressed_if_a_question_opens_after_the_paste(agents, monkeypatch):
    agents.start()
    monkeypatch.setattr(agents.controller.host, "paste", lambda *_: agents.say("ask"))
    with pytest.raises(Refused, match="not sent, as it asks for permission"):
        send(agents, "hello")
    assert agents.status().needs_you


@both
def test_a_finished_turn_is_marked_until_it_is_seen_even_across_a_switch(agents, framework):
    agents.mode("live")
    agents.pin(framework=framework)
    controls.start(agents.controller, OPERATOR, "orders", prompt="--first")
    agents.shows("Done: --first")
    agents.pin(thinking="high")
    agents.orchestrate(lambda: len(agents.launches) == 2)
    agents.reaches("idle")
    assert agents.status().state_text == "done, not seen"
    agents.controller.host.mark_seen(before := agents.topic().session)
    assert agents.status().state_text == "idle"
    send(agents, "-x\r\n\x1b[201~\rexit; #{host}")
    agents.shows("Done: -x\n\ufffd[201~\nexit; #{host}")
    assert (agents.status().is_unseen, agents.status().active_at > before.started_at) == (
        True,
        True,
    )
    with agents.attached():
        assert not agents.status().is_unseen
    eventually(lambda: not agents.tmux("list-clients"))
    assert not agents.status().is_unseen


def test_someone_attached_has_shift_enter_and_hears_of_another_session(agents):
    agents.start("billing")
    agents.start()
    with agents.attached() as terminal:
        for keys in (b"one", b"\x1b[13;2u", b"two\r"):
            time.sleep(0.1)  # tmux takes quicker keys for a paste.
            os.write(terminal, keys)
        agents.shows("Done: one\ntwo")
        agents.say("ask", "billing")
        agents.orchestrate()
        printed = bytearray()

        def is_told():
            if select.select([terminal], [], [], 0)[0]:
                printed.extend(os.read(terminal, 65536))
            return b"needs you" in printed and b"\a" in printed

        eventually(is_told, lambda: printed)


@pytest.mark.parametrize(
    ("text", "prompt"),
    [
        ("\ufeffa\r\nb\n", "a\nb"),
        ("!rm x", "Prompt: !rm x"),
        ("\n/exit", "Prompt: /exit"),
        ("\0\x03", "��"),
    ],
)
def test_a_prompt_is_only_text(text, prompt):
    assert prompts.as_prompt(text) == prompt


@pytest.mark.parametrize("text", [" \n", "é" * (prompts.MAX_BYTES // 2 + 1)], ids=["empty", "long"])
def test_a_bad_prompt_starts_nothing(agents, text):
    with pytest.raises(BadInput, match="the prompt is"):
        controls.start(agents.controller, OPERATOR, "orders", prompt=text)
    assert agents.launches == []


@pytest.mark.parametrize("text", ["-v", "--version", "-Check this", "-hello", "--x=1 fails", "-"])
def test_a_text_may_begin_with_a_dash(text):
    sent = Parser("send", "", SendPrompt).values(["orders", text, "--wait"], str)
    started = Parser("start", "", StartSession).values(["--prompt", text, "orders"], str)
    assert (sent["text"], sent["wait"], started["prompt"]) == (text, True, text)


@both
def test_an_agent_is_not_idle_until_it_has_taken_its_first_prompt(agents, framework):
    agents.pin(framework=framework)
    # The stand-in shows an empty input box after this prompt, and records no turn.
    controls.start(agents.controller, OPERATOR, "orders", prompt="clear")
    agents.shows("> clear")
    with pytest.raises(prompts.NotReady, match="a turn is running"):
        send(agents, "it would be dropped")
    agents.say("a turn")
    agents.reaches("idle")


def test_a_switch_shows_what_was_told_and_going_live_lists_the_other_session(agents):
    for name in ("billing", "orders"):
        agents.start(name)
        agents.say(f"the blue {name}", name)
        agents.pin(name, framework="codex")
    shown = agents.project.json("profile", "switch-now", "orders")
    assert (shown["mode"], shown["told"]) == ("dry-run", agents.launches[-1]["brief"])
    assert "the blue orders" in agents.project.ktw("profile", "told", "orders").stdout
    agents.pin(thinking="high")
    refused = agents.project.ktw("profile", "switch-now", "orders", "--go-live")
    assert (refused.returncode, agents.status().mode) == (1, "dry-run")
    assert "restarts billing: Claude Code" in refused.stderr
    agents.project.json("profile", "cancel", "orders", "--yes")
    live = agents.project.ktw("profile", "mode", "live")
    assert (live.returncode, agents.status().mode) == (0, "live")
    assert "restarts billing: Claude Code" in live.stderr and "orders" not in live.stderr


def test_stop_returns_before_the_model_answers_and_paid_parts_are_kept(agents):
    with MockModel([payload(goal="One"), payload(goal="Two"), 400, payload(goal="All")]) as model:
        agents.configure(f'[model]\nbase_url = "{model.url}/v1"')
        agents.start()
        for letter in "abc":
            send(agents, f"{letter} " * 25_000)
        model.may_answer.clear()
        shown = agents.project.json("profile", "stop", "orders")
        assert (shown["state"], shown["extracting"]) == ("stopped", True)
        model.may_answer.set()
        assert agents.controller.handoffs.wait("orders", 90)
        assert "in part 3 of 3" in agents.topic().extraction_fault
        agents.project.json("profile", "extract", "orders")
    assert (len(model.requests), "Two" in json.dumps(model.requests[-1])) == (4, True)
    assert len(agents.project.json("handoff", "list")["handoffs"]) == 1
    assert os.listdir(f"{agents.controller.locations.folder}/extracted-parts") == []
