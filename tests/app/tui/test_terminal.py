"""`ktw-tui` as a process, in a tmux server of its own."""

import subprocess

import pytest

from tests.support import BIN, uid


@pytest.fixture
def start(shop, ktw_tui, tmp_path, monkeypatch):
    def start_with(editor_script):
        editor = tmp_path / "my editor"
        editor.write_text(f"#!/bin/sh\n{editor_script}\n")
        editor.chmod(0o755)
        monkeypatch.setenv("EDITOR", f"'{editor}' --wait")
        terminal = ktw_tui(shop.path, size=(100, 30))
        terminal.sees("2 topics")
        return terminal

    return start_with


def test_interrupting_the_editor_returns_to_the_workbench(start):
    tmux = start("echo waiting for the window; exec sleep 60")
    tmux.press("tax table", "Enter", "e")
    tmux.sees("waiting for the window")
    tmux.press("C-c")
    tmux.sees("1 hit")
    tmux.press("g")
    tmux.sees("Graph · up to")


def test_search_edit_at_the_line_and_quit(start):
    tmux = start('echo "Opened at $1 $2." >> "$3"')
    tmux.press("tax table", "Enter", "e")
    tmux.sees("Opened at --wait +12.")
    # One burst: each key must act on what the one before it left.
    tmux.press("/queue", "Enter", "g")
    tmux.sees("cited by ─ ◆ Retry limit")
    tmux.press("q")
    tmux.sees("exit code 0")


def test_attaching_to_a_session_from_inside_tmux_and_coming_back(agents, start):
    agents.start()
    tmux = start("")
    tmux.press("Enter", "4")
    tmux.sees("1 agent running")
    tmux.press("a")
    tmux.sees("leaves it running")
    tmux.press("hello", "Enter")
    tmux.sees("Done: hello")
    tmux.press("C-\\")
    tmux.sees("1 agent running")
    tmux.press("q")
    tmux.sees("exit code 0")
    assert agents.status().state == "idle"


@pytest.mark.parametrize(("place", "cause"), [("nowhere", "not a folder"), (".", "not a terminal")])
def test_a_start_that_cannot_work_is_one_line(shop, place, cause):
    done = subprocess.run([BIN / "ktw-tui", shop / place], input="", capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, cause in line) == (2, True)


@pytest.mark.parametrize(
    ("options", "seen"),
    [
        (["--query=-polling [/x] cents"], "Floats round badly"),
        (["--pane", "Gate", "--query", "ready to build"], "NOT_READY  planning → execution"),
        (["--pane", "graph", "--entry", uid("Webhooks")[:8]], "superseded by ─ ● Event queue"),
    ],
)
def test_it_opens_where_it_is_told(shop, ktw_tui, options, seen):
    ktw_tui(shop.path, *options).sees(seen)


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [(["--entry", "00000000"], 1, "no entry has"), (["--pane=evals", "--query=x"], 2, "goes with")],
)
def test_a_place_that_cannot_be_is_one_line(shop, options, code, cause):
    done = subprocess.run([BIN / "ktw-tui", shop.path, *options], capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, cause in line) == (code, True)
