"""The real agents, offline. The mock model sees what they send after a switch."""

import json
import sys

import pytest

from ktw_tui.core.agents.codex import HISTORY_FORMATS
from ktw_tui.core.agents.codex.session import UPGRADES
from ktw_tui.core.agents.levels import LEVELS
from ktw_tui.core.agents.table import AGENT_IDS, get_agent
from tests.live_agents import REPLY
from tests.offline import run_offline
from tests.support import payload, uid

each = pytest.mark.parametrize("framework", AGENT_IDS)


class Run:
    def __init__(self, home, scenario, framework, reply=REPLY):
        command = [sys.executable, "-B", "-m", "tests.live_agents", scenario, framework]
        code, output, errors, self.requests = run_offline(home, command, [reply])
        assert code == 0, errors
        self.result, self.users_settings = json.loads(output)

    def request(self, prompt):
        """The turn's own: those that write a title or a handoff have no tools."""
        request = next(r for r in self.requests if _is_turn(r) and prompt in json.dumps(r))
        if generation := request.get("generationConfig"):
            effort = generation["thinkingConfig"]["thinkingLevel"].lower()
        else:
            effort = (request.get("output_config") or request["reasoning"])["effort"]
        return request["model"], effort, json.dumps(request)


def _is_turn(request):
    tools = json.dumps(request.get("tools"))
    return "Bash" in tools or "run_shell_command" in tools or "exec_command" in json.dumps(request)


@pytest.mark.parametrize("framework", ["claude-code", "codex-cli"])
def test_the_next_request_has_the_new_model_and_the_conversation(tmp_path, framework):
    run = Run(tmp_path, "resume", framework)
    old, new = get_agent(framework).tiers.values()
    assert run.request("blue queue")[:2] == (old, "low")
    model, effort, text = run.request("Second question")
    assert (run.result["method"], model, effort) == ("resume", new, "high")
    assert ("blue queue" in text, REPLY in text) == (True, True)
    assert new not in run.users_settings
    assert text.count("## Recorded reasons") == 1


@each
def test_another_framework_gets_the_brief_and_keeps_it(tmp_path, framework):
    run = Run(tmp_path, "continuation", framework)
    assert run.result["method"] == "continuation"
    for prompt, effort in (("Second question", "medium"), ("Third question", "high")):
        *sent, text = run.request(prompt)
        assert sent == [get_agent(framework).tiers["default"], effort]
        assert ("blue queue" in text, "Polling lost orders." in text) == (True, True)


@each
def test_a_rejected_model_is_parked(tmp_path, framework):
    run = Run(tmp_path, "rejection", framework)
    model, _, text = run.request("Second question")
    assert (run.result, "blue queue" in text) == ("bogus", True)
    assert model == get_agent(framework).tiers["default"]


@pytest.mark.parametrize(
    ("framework", "scenario"),
    [("claude-code", "tools_after_setup"), ("codex-cli", "tools")],
)
def test_a_session_has_ktws_tools_and_its_instructions_once(tmp_path, framework, scenario):
    """The scenario ends only once a tool has answered, before a resume and after it."""
    reply = {"shell": [["mcp__ktw__find", {"query": "queue"}]], "each": True}
    run = Run(tmp_path, scenario, framework, reply)
    written = {".codex/config.toml", ".gemini/settings.json", ".mcp.json", "AGENTS.md"}
    assert set(run.result.split()) >= written if scenario != "tools" else not run.result
    for prompt in ("LOOK 1", uid("Drain the queue")[:8]):
        assert run.request(prompt)[2].count("## Recorded reasons") == 1


@pytest.mark.parametrize(
    ("framework", "agent", "vendor"),
    [
        ("claude-code", "claude", "Anthropic"),
        ("codex-cli", "codex", "OpenAI"),
        ("gemini-cli", "gemini", "Google"),
    ],
)
def test_the_sessions_own_agent_writes_its_handoff_when_told(tmp_path, framework, agent, vendor):
    run = Run(tmp_path, "handoff", framework, payload())
    asked, changed, (written,), (call,) = run.result
    assert (asked["vendor"], call["vendor"], written["extracted_by"]) == (vendor, vendor, agent)
    assert (changed, call["tokens"]["output"]) == (["?? .ktw/"], 5)
    (request,) = (one for one in run.requests if "<record>" in json.dumps(one))
    text = json.dumps(request)
    assert ("blue queue" in text, "Recorded reasons" in text) == (True, False)
    assert request.get("tools") in (None, [], [{"functionDeclarations": []}])
    assert not any(one in text for one in ('"exec_command', "### `exec_command", "mcp__ktw"))
    assert not (tmp_path / "hook-was-run").exists()


def test_codex_can_propose_from_its_sandbox_but_not_write(tmp_path):
    thinking, proposal, actions = Run(tmp_path, "proposal", "codex-cli").result
    assert (thinking, proposal) == (None, "thinking high")
    assert actions[-2:] == ["set refused", "propose"]


def test_what_is_assumed_of_codex_is_in_its_catalogue(tmp_path):
    models = {model["slug"]: model for model in Run(tmp_path, "catalogue", "codex-cli").result}
    for name, history_format in HISTORY_FORMATS.items():
        assert models[name]["comp_hash"] == history_format
        levels = {level["effort"] for level in models[name]["supported_reasoning_levels"]}
        assert {get_agent("codex").effort(name, n) for n in LEVELS} <= levels
    offered = {name: m["upgrade"]["model"] for name, m in models.items() if m.get("upgrade")}
    assert offered == UPGRADES
