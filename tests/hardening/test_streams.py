"""Standard streams that are closed, full, or no longer read."""

import os
import subprocess

import pytest

from tests.support import BIN

FULL = "ktw: standard output could not be written: No space left on device\n"


@pytest.mark.parametrize(
    ("command", "code", "out", "err"),
    [
        ("find orders >/dev/full", 2, "", FULL),
        ("find orders --json >/dev/full", 2, "", FULL),
        ("find orders >/dev/full 2>&1", 2, "", ""),
        ("find orders -n 1 2>/dev/full", 0, "Orders", ""),
        ("find orders -n 1 2>&-", 0, "Orders", ""),
        ("show 00000000 <&- >&- 2>&-", 1, "", ""),
        ("find orders >&-", 0, "", ""),
        ("show - <&-", 0, "", ""),
        ("show 00000000 2>&{pipe}", 1, "", ""),
        ("find orders --json >&{pipe}", 141, "", ""),
        ("""mcp <<<'{{"jsonrpc": "2.0", "id": 1, "method": "ping"}}' >&{pipe}""", 141, "", ""),
    ],
)
def test_the_exit_code_holds_and_no_note_reaches_stdout(folder, command, code, out, err):
    folder.project({"notes": "# Notes\n\n## Orders\n\n## More orders\n"})
    unread, pipe = os.pipe()
    os.close(unread)
    with open(pipe, "w"):
        done = subprocess.run(
            ["bash", "-c", f'exec "$0" {command.format(pipe=pipe)}', BIN / "ktw"],
            cwd=folder.path,
            pass_fds=[pipe],
            capture_output=True,
            text=True,
        )
    assert (done.returncode, done.stderr) == (code, err)
    assert out in done.stdout and "ktw:" not in done.stdout
