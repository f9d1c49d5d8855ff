"""Whole processes, each timed in turn with its baseline so that both see the same machine."""

import itertools
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from ktw_tui.core.text import counted
from ktw_tui.core.workspace import Workspace

from .data import GIT, topic_files
from .terminal import Terminal

_BIN = Path(sys.executable).parent
_PAUSE_BETWEEN_KEYS = 0.08
_EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("ready")
Empty().run()
"""


def _timed(*command: object) -> float:
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - started


def _side_by_side(
    name: str, measure: Callable[[], float], baseline: Callable[[], float], rounds: int
) -> dict[str, float]:
    """The ratio is taken within each round: a shared machine's speed drifts between rounds."""
    pairs = [(baseline(), measure()) for _ in range(rounds)]
    return {
        name: statistics.median(ours for _, ours in pairs),
        f"{name}_baseline": statistics.median(theirs for theirs, _ in pairs),
        f"{name}_ratio": statistics.median(ours / theirs for theirs, ours in pairs),
    }


def _clear_cache() -> None:
    shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)


def command_line(family: Path, questions: list[str], cold_rounds: int) -> dict[str, float]:
    members = [config.parent for config in family.glob("**/.keep-the-why")]
    asked, topics = itertools.cycle(questions), itertools.cycle(topic_files(family)[::37])

    def find() -> float:
        return _timed(_BIN / "ktw", "-C", family, "find", next(asked))

    def cold() -> float:
        _clear_cache()
        return find()

    def after_edit() -> float:
        topic = next(topics)
        original = topic.read_bytes()
        topic.write_bytes(original + b"\nOne more sentence.\n")
        seconds = find()
        topic.write_bytes(original)
        find()
        return seconds

    def lint() -> float:
        return sum(_timed(_BIN / "ktw-lint", member) for member in members)

    return (
        _side_by_side("cold", cold, lint, cold_rounds)
        | _side_by_side("warm", find, lambda: _timed(sys.executable, "-c", "pass"), 41)
        | _side_by_side("after_edit", after_edit, find, 15)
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


def workbench(family: Path, questions: list[str]) -> dict[str, float]:
    command = [str(_BIN / "ktw-tui"), str(family)]

    def start(program: list[str], marker: str) -> float:
        terminal = Terminal(program)
        seconds = terminal.seconds_until(marker)
        terminal.quit()
        return seconds

    measured = _side_by_side(
        "first_results",
        lambda: start(command, " topics"),
        lambda: start([sys.executable, "-c", _EMPTY_APP], "ready"),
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
    _clear_cache()
    terminal = Terminal(command)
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
    measured["memory"] = terminal.peak_megabytes()
    measured["change_shown"] = max(_changes_shown(terminal, family))
    terminal.quit()
    quantiles = statistics.quantiles(latencies, n=20)
    return measured | {"key_p50": quantiles[9], "key_p95": quantiles[18], "keys": len(latencies)}
