"""How the `ktw` program begins and ends."""

import os
import subprocess
import sys

import pytest

from tests.support import BIN

FULL = "ktw: standard output could not be written: No space left on device\n"


@pytest.mark.parametrize(
    ("command", "code", "err"),
    [
        ("--help >/dev/full", 2, FULL),
        ("find --help >/dev/full", 2, FULL),
        ("--version >/dev/full", 2, FULL),
        ("--help >&{pipe}", 141, ""),
        ("--help >&-", 0, ""),
    ],
)
def test_help_that_cannot_be_written_ends_like_any_other_answer(monkeypatch, command, code, err):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    unread, pipe = os.pipe()
    os.close(unread)
    with open(pipe, "w"):
        done = subprocess.run(
            ["bash", "-c", f'exec "$0" {command.format(pipe=pipe)}', BIN / "ktw"],
            pass_fds=[pipe],
            capture_output=True,
            text=True,
        )
    assert (done.returncode, done.stderr) == (code, err)


def test_importing_the_command_line_leaves_the_streams_alone():
    script = "import sys, ktw_tui.main; print(sys.stdin)"
    command = ["bash", "-c", 'exec "$0" -c "$1" <&-', sys.executable, script]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "None\n"
