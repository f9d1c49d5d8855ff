"""The workbench left open: at rest in each pane, and through ten minutes of work."""

import itertools
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from ktw_tui.tui.specs.table import TABS

from . import handoffs
from .data import GIT, topic_files
from .load import processor_share
from .terminal import EMPTY_APP, Terminal, workbench

_KTW = Path(sys.executable).parent / "ktw"
MINUTES = 10
_WARM_UP_MINUTES = 2
_ESCAPE = "\x1b"


def _run_eval(family: Path, questions: Path) -> "subprocess.Popen[bytes]":
    command = [_KTW, "-C", family, "eval", "search", "--questions", questions]
    command += ["--variants", "plain-bm25,ktw-bm25"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def _type(terminal: Terminal, *keys: str) -> None:
    for key in keys:
        terminal.send(key)
        terminal.drain(0.4)


def idle(family: Path, questions: Path) -> Iterator[tuple[str, float]]:
    """Shares of a core, once every pane has been opened. The first is an empty Textual app's."""
    terminal = Terminal(EMPTY_APP)
    yield "", processor_share([terminal.pid], terminal.drain)
    terminal.quit()
    _run_eval(handoffs.add_many(family, 100), questions).wait()
    terminal = workbench(family)
    terminal.seconds_until("no lint findings")
    _type(terminal, *(key for digit in "23456" for key in (_ESCAPE, digit)))
    for digit, pane in enumerate(TABS, start=1):
        _type(terminal, _ESCAPE, str(digit))
        yield pane.capitalize(), processor_share([terminal.pid], terminal.drain)
    terminal.quit()


def memory(family: Path, questions: Path, asked: list[str]) -> tuple[float, float, int]:
    """Resident megabytes in the two minutes after the warm-up and in the last two; the rounds.

    Each round edits a file, commits, and works in every pane. An eval is always running.
    """
    terminal = workbench(handoffs.add_many(family, 100))
    terminal.seconds_until("no lint findings")
    run, began = _run_eval(family, questions), time.monotonic()
    sizes: list[tuple[float, float]] = []
    for question, topic in zip(itertools.cycle(asked), itertools.cycle(topic_files(family))):
        if (minute := (time.monotonic() - began) / 60) >= MINUTES:
            break
        if run.poll() is not None:
            run = _run_eval(family, questions)
        topic.write_bytes(topic.read_bytes() + b"\nOne more sentence.\n")
        _type(terminal, _ESCAPE, "/", question, "\r", "jjj", "g", "j", "3", question, _ESCAPE)
        subprocess.run([*GIT, "commit", "-qam", "Add a sentence"], cwd=family, check=True)
        _type(terminal, "4", "j", "5", "j", "o", "\x10", question[:12], _ESCAPE, "6", "k")
        terminal.drain(3)
        sizes.append((minute, terminal.megabytes("VmRSS")))
    run.wait()
    terminal.quit()
    early, late = (
        statistics.mean(size for minute, size in sizes if first <= minute < first + 2)
        for first in (_WARM_UP_MINUTES, MINUTES - 2)
    )
    return early, late, len(sizes)
