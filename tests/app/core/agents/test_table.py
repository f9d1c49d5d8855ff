"""Adding an agent takes one folder and one line, and no other code knows which agents exist."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from ktw_tui.core.agents.table import AGENT_IDS, AGENT_NAMES, all_agents
from tests.sessions import eventually, user_config
from tests.support import BIN, SOURCE_ROOT, Folder, entry, payload, require, topic, uid

TOY = '''\
"""Toy, as an `Agent`."""

from ..agent import Agent
from ..mcp_config import JsonMcpConfig
from ..runs import EvalRequest, Invocation, LaunchRequest, PlainRequest


class Toy(Agent):
    """The program `toy`."""

    title, vendor, install = "Toy", "Toy Works", "pipx install toy"
    default_model = "toy-1"
    mcp_config = JsonMcpConfig(".toy/mcp.json")

    def launch(self, request: LaunchRequest) -> Invocation:
        return Invocation([f"--model={request.model}", f"--system={request.system_text}"])

    def ask(self, request: PlainRequest) -> Invocation:
        return Invocation(["--no-tools"], stdin=f"{request.system}\\n\\n{request.prompt}")

    def evaluate(self, request: EvalRequest) -> Invocation:
        return Invocation(["--read-only", f"--model={request.model}"], stdin=request.prompt)
'''
_TRANSCRIPT = """
from ..transcripts import TranscriptReader, turn


class ToyTranscript(TranscriptReader):
    recognises = staticmethod(lambda event: "toy_says" in event)

    def turns(self, event):
        yield turn("worker", event["toy_says"])


Toy.transcript_reader = ToyTranscript
"""
_PROGRAM = """\
#!/bin/sh
here=$(dirname "$0")
echo "$1" >> "$here/calls"
case $1 in
--no-tools) cat > "$here/prompt"; cat "$here/handoff" ;;
--read-only) cat > /dev/null; cat "$here/answer" ;;
*) exec cat ;;
esac
"""
_ASK_THE_FRONT_ENDS = """
import json
from ktw_tui.core.features.profiles.phrases import parse_phrase
from ktw_tui.mcp.tools import described
from ktw_tui.tui.panes.profiles import editor

schema = described("propose_pin").input_schema["properties"]["framework"]
pinned = parse_phrase("use toy here").change.values.named
print(json.dumps([pinned, schema["enum"], editor.AGENT_IDS]))
"""


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    """A copy of the package, with the new folder and the new line."""
    package = Folder(tmp_path_factory.mktemp("installation") / "ktw_tui")
    for source, target in (("app", ""), ("widgets", "widgets"), ("styles", "styles")):
        shutil.copytree(SOURCE_ROOT / source, package / target, dirs_exist_ok=True)
    package.write("core/agents/toy/__init__.py", TOY + _TRANSCRIPT)
    table = package / "core/agents/table.py"
    table.write_text(table.read_text().replace(",\n}\n", ',\n    "toy-cli": "toy.Toy",\n}\n', 1))
    return {"PYTHONPATH": str(package.path.parent)}


@pytest.fixture
def programs(repo, tmp_path, monkeypatch):
    """The whole of PATH, with `toy` as its only agent."""
    repo.project({"orders": topic("Orders", entry("Use a queue"))})
    folder = Folder(tmp_path / "bin")
    folder.write("toy", _PROGRAM).chmod(0o700)
    for path in filter(None, map(shutil.which, ("git", "cat", "dirname", "tmux", "sh"))):
        (folder / os.path.basename(path)).symlink_to(path)
    monkeypatch.setenv("PATH", str(folder.path))
    return folder


def test_a_new_agent_is_configured_pinned_and_started(repo, programs, installation):
    require("tmux")
    user_config(
        '[profiles]\nlaunch_check = 0\ntiers.toy-cli = { default = "toy-2" }\n'
        '[model]\nprovider = "toy"\n'
    )
    repo.json("profile", "bind", "orders", "--yes", **installation)
    repo.json("profile", "set", "orders", "--framework", "toy", "--yes", **installation)
    repo.json("profile", "start", "orders", **installation)
    eventually((programs / "calls").exists)
    assert (programs / "calls").read_text() == "--model=toy-2\n"


def test_a_new_agent_is_set_up_and_checked(repo, programs, installation):
    changes = repo.json("setup", "--agent", "toy", "--yes", **installation)["changes"]
    assert [one["path"] for one in changes] == ["AGENTS.md", ".toy/mcp.json"]
    found = {one["name"]: one["found"] for one in repo.json("doctor", **installation)["checks"]}
    assert (found["toy"], found["setup"]) == (str(programs / "toy"), "done for toy")


def test_a_new_agent_extracts_a_handoff_from_its_own_transcript(repo, programs, installation):
    programs.write("handoff", json.dumps(payload(goal="Ship the toy")))
    repo.write("log.jsonl", '{"toy_says": "Polling lost orders."}\n')
    done = repo.ktw("handoff", "extract", "log.jsonl", "--topic", "orders", **installation)
    assert (done.returncode, "1 request to Toy Works" in done.stderr) == (0, True), done.stderr
    assert "[worker]\nPolling lost orders." in (programs / "prompt").read_text()
    assert "Ship the toy" in repo.ktw("handoff", "brief", "orders", **installation).stdout


def test_a_new_agent_takes_the_eval(repo, programs, installation):
    programs.write("answer", f"ANSWER: {uid('Use a queue')}")
    question = {"id": "one", "question": "Why no direct calls?", "expected": [uid("Use a queue")]}
    repo.write("questions.json", json.dumps([question]))
    done = repo.ktw("eval", "agent", "--questions", "questions.json", **installation)
    assert (done.returncode, "2 passed" in done.stdout) == (0, True), done.stdout + done.stderr
    assert (programs / "calls").read_text() == "--read-only\n" * 2


def test_a_new_agent_is_offered_by_phrases_mcp_the_editor_and_completion(repo, installation):
    environment = os.environ | installation
    command = [sys.executable, "-P", "-c", _ASK_THE_FRONT_ENDS]
    told = json.loads(subprocess.check_output(command, env=environment))
    assert told == [{"framework": "toy-cli"}, *[[*AGENT_IDS, "toy-cli"]] * 2]
    line = "ktw profile set orders --framework t"
    environment |= {"_ARGCOMPLETE": "1", "COMP_LINE": line, "COMP_POINT": str(len(line))}
    environment["_ARGCOMPLETE_STDOUT_FILENAME"] = str(repo / "offered")
    subprocess.run([BIN / "ktw"], env=environment, cwd=repo.path, check=True)
    assert (repo / "offered").read_text().split() == ["toy-cli"]


def agent_specifics(source):
    """Identifiers, imports and one-word strings that name an agent. Prose may."""
    variables = [v for one in all_agents() for v in (one.home_variable, one.session_variable) if v]
    naming = re.compile("|".join([*AGENT_NAMES, *variables]), re.IGNORECASE)
    for node in ast.walk(ast.parse(source)):
        words = [getattr(node, key, None) for key in ("id", "attr", "name", "arg", "module")]
        if isinstance(node, ast.Constant) and " " not in str(node.value):
            words.append(node.value)
        yield from (word for word in words if isinstance(word, str) and naming.search(word))


def test_no_other_code_names_an_agent():
    allowed = (
        *(f"app/core/agents/{name}/" for name in AGENT_NAMES),
        *("app/core/agents/table.py", "app/core/tools/demo/stand_in/"),
        "app/core/tools/demo/contents.py",  # The demo's pins.
        "app/core/llm/vendors.py",  # How the names of the vendors' models begin.
    )
    paths = [path for top in ("app", "widgets") for path in (SOURCE_ROOT / top).rglob("*.py")]
    found = {
        (name, word)
        for path in paths
        if not (name := str(path.relative_to(SOURCE_ROOT))).startswith(allowed)
        for word in agent_specifics(path.read_text())
        # Keep the Why names these files, whichever agents there are.
        if word != "CLAUDE.md" and "|agents|claude|" not in word
    }
    assert found == set()
    assert set(agent_specifics('if kind != "codex": run_claude()')) == {"codex", "run_claude"}
