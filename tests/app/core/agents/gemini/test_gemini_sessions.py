"""Launching Gemini CLI, and reading what the real one showed and wrote."""

import json
import shutil
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from ktw_tui.core.agents import reports
from ktw_tui.core.agents.any_transcript import parse_transcript
from ktw_tui.core.agents.reports import Conversation, PaneSnapshot
from ktw_tui.core.agents.runs import LaunchRequest
from ktw_tui.core.agents.table import get_agent
from ktw_tui.core.features.models.providers import maker_of
from ktw_tui.core.features.profiles.phrases import parse_phrase
from ktw_tui.core.features.profiles.profile import PinChange, Profile, apply_change
from ktw_tui.core.model.usage import Usage
from ktw_tui.core.system.errors import BadInput
from ktw_tui.core.system.processes import ProcessResult
from tests.support import SOURCE_ROOT, Folder

GEMINI, ID = get_agent("gemini"), str(uuid.uuid4())
READY, WORKING, ASKING = "◇  Ready (x)", "✦  Working… (x)", "✋  Action Required (x)"
LOGIN = {"security": {"auth": {"selectedType": "oauth-personal"}}}


def fixture(name):
    return (SOURCE_ROOT / "tests/fixtures" / name).read_text("utf-8")


def hook(name, session=ID, **more):
    path = f"/gone/.gemini/tmp/x/chats/{session}.jsonl"
    event = {"hook_event_name": name, "session_id": session, "transcript_path": path}
    return json.dumps(event | more) + "\n"


def state(folder, start=0):
    return GEMINI.state_reader(GEMINI.id, str(folder.path), str(folder.path), start)


def pane(title=READY, *names):
    screens = (fixture(f"screens/gemini-{name}.txt") for name in names or ["idle"])
    return PaneSnapshot(1, title, "".join(screens))


@pytest.mark.parametrize(
    ("title", "screens", "activity"),
    [
        (READY, "idle", reports.IDLE),
        (READY, "idle-true-colour", reports.IDLE),
        (READY, "idle-no-colour", reports.IDLE),
        (READY, "permission half-typed idle", reports.IDLE),
        (READY, "half-typed", reports.DRAFTING),
        (READY, "completions", reports.DRAFTING),
        (READY, "shell-mode", reports.DRAFTING),
        (READY, "background", reports.IN_BACKGROUND),
        (READY, "trust", reports.IN_DIALOG),
        (READY, "login", reports.IN_DIALOG),
        (READY, "idle model-picker", reports.IN_DIALOG),
        (WORKING, "working", reports.WORKING),
        (WORKING, "half-typed", reports.WORKING_AND_DRAFTING),
        (WORKING, "no-access", reports.ASKING),
        (ASKING, "permission", reports.ASKING),
        ("", "idle", reports.UNRECOGNISED),
    ],
)
def test_only_an_empty_input_line_is_idle(folder, title, screens, activity):
    folder.write("events.jsonl", hook("SessionStart"))
    assert state(folder).report(pane(title, *screens.split()), None).activity == activity


def test_a_queued_prompt_is_work(folder):
    folder.write("events.jsonl", hook("SessionStart"))
    queued = pane()._replace(screen=f"  Queued (press ↑ to edit):\n    Go\n{pane().screen}")
    assert state(folder).report(queued, None).activity == reports.WORKING


@pytest.mark.parametrize(
    ("seconds_ago", "activity"),
    [
        ({"BeforeAgent": 0}, reports.WORKING),
        ({"BeforeAgent": 1, "AfterAgent": 0}, reports.IDLE),
        ({"BeforeAgent": 60}, reports.IDLE),
    ],
)
def test_a_turn_has_begun_before_the_title_says_so(folder, seconds_ago, activity):
    times = {name: datetime.now(UTC) - timedelta(seconds=n) for name, n in seconds_ago.items()}
    folder.write("events.jsonl", "".join(hook(n, timestamp=str(at)) for n, at in times.items()))
    assert state(folder).report(pane(), None).activity == activity


def test_it_is_not_idle_before_it_has_loaded_the_conversation(folder):
    path = folder.write(f".gemini/tmp/x/chats/{ID}.jsonl", "{}\n")
    known, reader = Conversation(GEMINI.id, ID, str(path)), state(folder, 3)
    assert reader.report(pane(), known).activity == reports.UNRECOGNISED
    folder.write("events.jsonl", hook("SessionStart"))
    assert reader.report(pane(), known)[:2] == (reports.UNRECOGNISED, known)
    path.write_text('{}\n{"$set":{"sessionId":"x"}}\n')
    assert reader.report(pane(), known)[:2] == (reports.IDLE, known)


def test_a_conversation_can_be_resumed_once_it_has_a_prompt(folder):
    reader, other, events, seen = state(folder), str(uuid.uuid4()), "", []
    for line in (hook("SessionStart"), hook("BeforeAgent"), hook("SessionStart", other)):
        folder.write("events.jsonl", events := events + line + hook("BeforeAgent", "--yolo"))
        seen.append(reader.report(pane(), None).conversation[1:])
    assert seen == [(ID, ""), (ID, str(folder / f".gemini/tmp/x/chats/{ID}.jsonl")), (other, "")]


def test_a_transcript_shows_each_message_once():
    read = parse_transcript(fixture("gemini-transcript.jsonl"), "t")
    assert (read.vendor, read.session[:8]) == ("Google", "22222222")
    call = "[worker calls run_shell_command]"
    assert [turn.partition("\n")[0] for turn in read.turns] == [
        *("[user]", "[worker]", "[user]", call, "[tool failed]", "[user]", "[user]"),
        *(call, "[tool result]", call, "[tool result]", "[worker]"),
    ]
    assert "x: command not found" in read.turns[8]


def test_a_stream_has_its_last_answer_and_counts_no_token_twice():
    def said(text):
        return {"type": "message", "role": "assistant", "content": text, "delta": True}

    stats = {"total_tokens": 1_150, "input_tokens": 1_100, "output_tokens": 30, "cached": 1_000}
    events = [
        {"type": "init", "session_id": ID, "model": "m"},
        said("Looking."),
        {"type": "tool_use", "tool_name": "run_shell_command", "parameters": {"command": "ls"}},
        {"type": "tool_result", "status": "success", "output": "a.py"},
        *(said("One "), said("file.")),
        {"type": "result", "status": "success", "stats": stats},
    ]
    text = "\n".join(map(json.dumps, events))
    result = GEMINI.read_output(ProcessResult(0, text, ""))
    assert (result.answer, result.calls) == ("One file.", ("ls",))
    assert result.usage == Usage(100, 1_000, 0, 50)
    assert parse_transcript(text, "t").turns[-1] == "[worker]\nOne file."
    assert GEMINI.read_output(ProcessResult(0, text.rpartition("\n")[0], "")).answer is None


def launched(folder, text="", resume=None, prompt=""):
    own = folder / str(uuid.uuid4())
    own.mkdir()
    users = str(folder / "user")
    request = LaunchRequest("gemini-2.5-pro", "low", str(own), users, resume, text, {}, prompt)
    arguments, variables, _ = GEMINI.launch(request)
    assert GEMINI.home_in(variables) == users
    return arguments, Folder(Path(variables["GEMINI_CLI_HOME"], ".gemini"))


def test_a_launch_keeps_the_users_settings_and_files(folder):
    own = LOGIN | {"ui": {"theme": "mine"}, "context": {"includeDirectories": ["~/lib"]}}
    text = f"\ufeff// Mine\r\n{json.dumps(own)} /* too */"
    settings = folder.write("user/.gemini/settings.json", text)
    extension = folder.write("user/.gemini/extensions/mine/gemini-extension.json", "{}")
    arguments, home = launched(folder, prompt="--help")
    given = json.loads((home / "settings.json").read_text())
    assert (given["security"], given["ui"]["theme"]) == (LOGIN["security"], "mine")
    assert given["context"]["includeDirectories"] == [str(folder / "user/lib")]
    assert given["policyPaths"][0] == str(folder / "user/.gemini/policies")
    assert '"thinkingBudget": 1024' in json.dumps(given)
    assert arguments[-1] == "--prompt-interactive=--help"
    assert (home / "extensions/mine/gemini-extension.json").exists()
    for name in ("oauth_creds.json", "tmp/chat"):
        (home / name).write_text("kept")
    shutil.rmtree(home.path.parent)
    assert {(settings.parent / n).read_text() for n in ("oauth_creds.json", "tmp/chat")} == {"kept"}
    assert (settings.read_bytes(), extension.exists()) == (text.encode(), True)


def test_a_first_login_is_saved_and_broken_settings_are_named(folder):
    (launched(folder)[1] / "settings.json").write_text("{")
    with pytest.raises(BadInput, match=r"user/\.gemini/settings\.json cannot be read"):
        launched(folder)


def test_the_brief_imports_no_file_and_survives_a_resume(folder):
    path = (
        launched(folder, "See @/etc/passwd\nand a@b.")[1] / "extensions/ktw-session/ktw-session.md"
    )
    text = path.read_text()
    assert text == "See \\@/etc/passwd\nand a@b."
    loaded = f"--- Context from: {path} ---\n{text}\n--- End of Context from: {path} ---"
    message = {"id": "1", "content": [{"text": f"<session_context>\n{loaded}\n"}]}
    resume = Conversation(GEMINI.id, ID, str(folder.write("t.jsonl", json.dumps(message) + "\n")))
    arguments, home = launched(folder, "Only the guide.", resume, "Typed later")
    assert (home / "extensions/ktw-session/ktw-session.md").read_text() == text
    assert arguments[2:] == ["--resume", ID]


def test_its_models_may_still_be_reached_through_another_agent_or_an_api():
    assert Profile(framework="codex", model="Gemini-Gateway").model == "Gemini-Gateway"
    assert maker_of("gemini-2.5-pro") is None
    change = PinChange(values=Profile(model="Gemini-2.5-Pro"))
    pin, (note,) = apply_change(Profile(), change, "claude-code")
    assert (pin.named, "choose the agent gemini-cli" in note) == ({"model": "gemini-2.5-pro"}, True)
    assert apply_change(pin, parse_phrase("use gemini here").change, "claude-code") == (
        Profile(framework="gemini-cli", model="gemini-2.5-pro"),
        [],
    )
