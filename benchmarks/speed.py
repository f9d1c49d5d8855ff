"""Whole processes, each timed in turn with its baseline so that both see the same machine."""

import contextlib
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.system.folders import cache_folder
from ktw_tui.core.system.text import counted

from .data import GIT, topic_files
from .terminal import EMPTY_APP, Terminal, workbench

_BIN = Path(sys.executable).parent
KTW = _BIN / "ktw"
_PAUSE_BETWEEN_KEYS = 0.08


def timed(*command: object) -> float:
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - started


def timed_with_memory(*command: object) -> tuple[float, float]:
    """With the peak of its memory and its children's, in MB."""
    started, peak, words = time.perf_counter(), 0.0, list(map(str, command))
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as running:
        while running.poll() is None:
            peak = max(peak, _family_memory(running.pid))
            time.sleep(0.1)
    if running.returncode:
        raise subprocess.CalledProcessError(running.returncode, words)
    return time.perf_counter() - started, peak


def _family_memory(root: int) -> float:
    """Of a process and its children, in MB."""
    pages, pending = 0, [root]
    while pending:
        with contextlib.suppress(OSError):
            process = Path(f"/proc/{pending.pop()}")
            pages += int((process / "statm").read_text().split()[1])
            for children in process.glob("task/*/children"):
                pending += map(int, children.read_text().split())
    return pages * os.sysconf("SC_PAGESIZE") / 1e6


def side_by_side(
    name: str, measure: Callable[[], float], baseline: Callable[[], float], rounds: int
) -> dict[str, float]:
    """The ratio is taken within each round: a shared machine's speed drifts between rounds."""
    pairs = [(baseline(), measure()) for _ in range(rounds)]
    return {
        name: statistics.median(ours for _, ours in pairs),
        f"{name}_baseline": statistics.median(theirs for theirs, _ in pairs),
        f"{name}_ratio": statistics.median(ours / theirs for theirs, ours in pairs),
    }


def clear_cache(family: Path) -> None:
    shutil.rmtree(cache_folder(str(family.resolve())), ignore_errors=True)


class _Commands:
    def __init__(self, family: Path, questions: list[str]) -> None:
        self._family = family
        self._asked = itertools.cycle(questions)
        self._topics = itertools.cycle(topic_files(family)[::37])

    def warm(self) -> float:
        return timed(KTW, "-C", self._family, "find", next(self._asked))

    def cold(self) -> float:
        clear_cache(self._family)
        return self.warm()

    def after_edit(self) -> float:
        topic = next(self._topics)
        original = topic.read_bytes()
        topic.write_bytes(original + b"\nOne more sentence.\n")
        seconds = self.warm()
        topic.write_bytes(original)
        self.warm()
        return seconds

    def lint(self) -> float:
        configs = self._family.glob("**/.keep-the-why")
        return sum(timed(_BIN / "ktw-lint", config.parent) for config in configs)


def command_line(family: Path, questions: list[str]) -> dict[str, float]:
    ktw = _Commands(family, questions)
    return (
        side_by_side("cold", ktw.cold, ktw.lint, 15)
        | side_by_side("warm", ktw.warm, lambda: timed(sys.executable, "-c", "pass"), 41)
        | side_by_side("after_edit", ktw.after_edit, ktw.warm, 15)
    )


def command_line_growth(family: Path, grown: Path, questions: list[str]) -> dict[str, float]:
    small, large = _Commands(family, questions), _Commands(grown, questions)
    return (
        # The small index is timed three times a round, to span more of the machine's drift.
        side_by_side("cold", large.cold, lambda: sum(small.cold() for _ in range(3)) / 3, 5)
        | side_by_side("warm", large.warm, small.warm, 15)
        | side_by_side("after_edit", large.after_edit, small.after_edit, 9)
    )


def _changes_shown(terminal: Terminal, family: Path) -> Iterator[float]:
    """From the end of an edit, a commit and a branch switch to its showing on screen."""

    def git(*arguments: str) -> str:
        return subprocess.check_output([*GIT, *arguments], cwd=family, text=True).strip()

    def seconds_until(text: str) -> float:
        terminal.send("")
        seconds = terminal.seconds_until(text)
        terminal.drain(1)
        return seconds

    terminal.send("zyzzyva ")
    seconds_until("0 hits")
    for number, topic in enumerate(topic_files(family)[::37][:5]):
        git("checkout", "-qb", f"trial-{number}")
        yield seconds_until(f"trial-{number}")
        topic.write_bytes(topic.read_bytes() + b"\nZyzzyva.\n")
        yield seconds_until("1 hit · ")
        git("commit", "-qam", "Add a word")
        yield seconds_until(git("rev-parse", "HEAD")[:7])
        git("checkout", "-q", "main")
        yield seconds_until("0 hits")


def in_workbench(family: Path, questions: list[str]) -> dict[str, float]:
    def start(terminal: Terminal, marker: str) -> float:
        seconds = terminal.seconds_until(marker)
        terminal.quit()
        return seconds

    measured = side_by_side(
        "first_results",
        lambda: start(workbench(family), " topics"),
        lambda: start(Terminal(EMPTY_APP), "ready"),
        9,
    )
    # What the list's title must say after each key, so that only the right results stop the clock.
    workspace = Workspace(str(family), watched=True)
    titles = {
        typed: counted(workspace.find(typed, limit=0, typing=True).total, "hit") + " · "
        for question in questions
        for typed in itertools.accumulate(question)
    }
    workspace.close()

    # From a cold cache, so that the peak of memory includes building the index.
    clear_cache(family)
    terminal = workbench(family)
    terminal.seconds_until(" topics")
    latencies = []
    for question in questions:
        for typed in itertools.accumulate(question):
            terminal.send(typed[-1])
            latencies.append(terminal.seconds_until(titles[typed]))
            terminal.drain(_PAUSE_BETWEEN_KEYS)
        terminal.drain(0.7)
        terminal.send("\x15")
        terminal.drain(0.7)
    measured["memory"] = terminal.megabytes("VmHWM")
    measured["change_shown"] = max(_changes_shown(terminal, family))
    terminal.quit()
    quantiles = statistics.quantiles(latencies, n=20)
    return measured | {"key_p50": quantiles[9], "key_p95": quantiles[18], "keys": len(latencies)}
