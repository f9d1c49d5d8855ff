"""`ktw-tui` as a process, in a tmux server of its own."""

import subprocess
import tempfile
import time

import pytest

from tests.support import BIN, require


class Tmux:
    def __init__(self, socket):
        self._command = ["tmux", "-u", "-f", "/dev/null", "-S", socket]

    def __call__(self, *arguments):
        return subprocess.run([*self._command, *arguments], capture_output=True, text=True).stdout

    def sees(self, text):
        deadline = time.monotonic() + 30
        while text not in (screen := self("capture-pane", "-p")):
            assert time.monotonic() < deadline, screen
            time.sleep(0.05)


@pytest.fixture
def tmux():
    require("tmux")
    # pytest's folders are too long a path for a socket.
    with tempfile.TemporaryDirectory() as folder:
        server = Tmux(f"{folder}/socket")
        yield server
        server("kill-server")


@pytest.fixture
def start(shop, tmux, tmp_path, monkeypatch):
    def start_with(editor_script):
        editor = tmp_path / "my editor"
        editor.write_text(f"#!/bin/sh\n{editor_script}\n")
        editor.chmod(0o755)
        monkeypatch.setenv("EDITOR", f"'{editor}' --wait")
        script = 'trap : INT; "$0" "$1"; echo "exit code $?"; read line'
        tmux("new-session", "-d", "-x100", "-y30", "sh", "-c", script, BIN / "ktw-tui", shop.path)
        tmux.sees("2 topics")

    return start_with


def test_interrupting_the_editor_returns_to_the_workbench(start, tmux):
    start("echo waiting for the window; exec sleep 60")
    tmux("send-keys", "tax table", "Enter", "e")
    tmux.sees("waiting for the window")
    tmux("send-keys", "C-c")
    tmux.sees("1 hit")
    tmux("send-keys", "g")
    tmux.sees("Graph · depth")


def test_search_edit_at_the_line_and_quit(start, tmux):
    start('echo "Opened at $1 $2." >> "$3"')
    tmux("send-keys", "tax table", "Enter", "e")
    tmux.sees("Opened at --wait +12.")
    # One burst: each key must act on what the one before it left.
    tmux("send-keys", "/queue", "Enter", "g")
    tmux.sees("cited by ─ ◆ Retry limit")
    tmux("send-keys", "q")
    tmux.sees("exit code 0")


def test_attaching_to_a_session_from_inside_tmux_and_coming_back(agents, start, tmux):
    agents.start()
    start("")
    tmux("send-keys", "Enter", "4")
    tmux.sees("1 running")
    tmux("send-keys", "a")
    tmux.sees("leaves it running")
    tmux("send-keys", "hello", "Enter")
    tmux.sees("Done: hello")
    tmux("send-keys", "C-\\")
    tmux.sees("1 running")
    tmux("send-keys", "q")
    tmux.sees("exit code 0")
    assert agents.status().state == "idle"


@pytest.mark.parametrize(("place", "cause"), [("nowhere", "not a folder"), (".", "not a terminal")])
def test_a_start_that_cannot_work_is_one_line(shop, place, cause):
    done = subprocess.run([BIN / "ktw-tui", shop / place], input="", capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, cause in line) == (2, True)
