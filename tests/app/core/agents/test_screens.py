"""Screens of the real agents, each beside the best signs of idleness that could go with it."""

import json
import subprocess
import uuid
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.agents import reports, screen
from ktw_tui.core.agents.json_lines import Tail
from ktw_tui.core.agents.reports import PaneSnapshot
from ktw_tui.core.agents.table import get_agent
from ktw_tui.core.tools.demo.stand_in.terminal import STAND_INS
from tests.support import SOURCE_ROOT


@pytest.fixture
def pid():
    """Of a process that leads its session, as a pane's does."""
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as child:
        yield child.pid


def activity(folder, pid, name):
    text = (SOURCE_ROOT / "tests/fixtures/screens" / name).read_text(encoding="utf-8")
    session = str(uuid.uuid4())
    started = {"hook_event_name": "SessionStart", "session_id": session}
    folder.write("events.jsonl", json.dumps(started) + "\n")
    status = {"pid": pid, "sessionId": session, "status": "idle"}
    folder.write(f"sessions/{pid}.json", json.dumps(status))
    agent = get_agent(Path(name).name.partition("-")[0])
    adapter = agent.state_reader(agent.id, str(folder.path), str(folder.path), 0)
    return adapter.report(PaneSnapshot(pid, f"Ready | {session[:24]}", text), None).activity


@pytest.mark.parametrize("agent", ["claude", "codex"])
@pytest.mark.parametrize(
    ("name", "states"),
    [
        ("idle.ansi", [reports.IDLE]),
        ("bad-model.ansi", [reports.IDLE]),
        ("half-typed.ansi", [reports.DRAFTING]),
        ("streaming.txt", [reports.WORKING, reports.WORKING_AND_DRAFTING]),
        ("streaming-with-draft.txt", [reports.DRAFTING, reports.WORKING_AND_DRAFTING]),
        ("permission.txt", [reports.IN_DIALOG]),
        ("trust.txt", [reports.IN_DIALOG]),
        ("model-picker.txt", [reports.IN_DIALOG]),
    ],
)
def test_only_an_empty_input_box_is_idle(folder, pid, agent, name, states):
    assert activity(folder, pid, f"{agent}-{name}") in states


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_stand_in_asks_for_permission_in_the_real_words(agent):
    real = (SOURCE_ROOT / f"tests/fixtures/screens/{agent}-permission.txt").read_text("utf-8")
    assert set(STAND_INS[agent].PERMISSION) <= {line.strip() for line in real.split("\n")}


@pytest.mark.parametrize(
    "name", ["claude-api-key", "codex-hook-review", "codex-model-upgrade", "codex-resume-in-use"]
)
def test_a_start_up_dialog_needs_you(folder, pid, name):
    assert activity(folder, pid, f"{name}.txt") == reports.IN_DIALOG


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_dialog_that_a_reply_quotes_needs_nobody(folder, pid, agent):
    screens = SOURCE_ROOT / "tests/fixtures/screens"
    quoted = folder.write(
        f"{agent}-quoted",
        "".join(
            (screens / f"{agent}-{name}").read_text("utf-8")
            for name in ("permission.txt", "idle.ansi")
        ),
    )
    assert activity(folder, pid, quoted) == reports.IDLE


_PIECES = ["\x1b[2m", "\x1b[38;5;2m", "\x1b]52;c;eA==\x07", "\x1b[2J", "\x1b", "\x9b", "a", "\n"]


@given(st.lists(st.sampled_from(_PIECES)).map("".join))
def test_no_escape_but_colour_leaves_a_screen(text):
    assert not {"\x1b", "\x9b", "\x07"} & set(screen.plain(text))


@pytest.mark.parametrize(("colour", "has_draft"), [("2", False), ("38;5;2", True), ("2;22", True)])
def test_only_dim_text_is_a_placeholder(colour, has_draft):
    box = screen.input_box(f"{'─' * 20}\n› \x1b[{colour}mAsk\n{'─' * 20}\n", "›")
    assert box.has_draft == has_draft


def test_a_line_is_read_once_it_is_whole(folder):
    tail = Tail(str(folder.write("events", '{"n": 1}\nnot json\n{"n"')))
    assert list(tail.new_events()) == [{"n": 1}]
    folder.write("events", '{"n": 1}\nnot json\n{"n": 2}\n')
    assert list(tail.new_events()) == [{"n": 2}]
