"""Waits that grow with a repository: the first `why`, confirming an entry, and the workbench.

`python -m benchmarks.latency [FOLDER OF CHECKOUTS]`
"""

import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

from ktw_tui.core.features.why.history import commit_graph
from ktw_tui.core.features.why.lookup import cache
from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.system.folders import cache_folder
from ktw_tui.tui.panes.search import listings

from . import data
from .speed import KTW, side_by_side, timed
from .terminal import EMPTY_APP, Terminal, workbench

Row = tuple[str, str, str, bool]

_LARGE = "instar"
_OFTEN_CHANGED = "src/server/AgentServer.ts"
_FEW, _MANY = 10, 10_000
_PAGE = 17
"""The hits that a list of 32 lines asks for. Copies among them are left out of the count."""
_ROUNDS = 7
_QUESTIONS = 8
_HOME = "in this repository"
_PAUSE_BETWEEN_KEYS = 0.08
_SETTLE_SECONDS = 2.5
"""Files younger than this are read again on every call."""


def confirm_rows(scratch: Path) -> Iterator[Row]:
    """Each round confirms another entry, on an index that is up to date."""
    few, many = (_with_topic(scratch / f"topic-{size}", size) for size in (_FEW, _MANY))
    rounds = []
    for number in range(_ROUNDS):
        time.sleep(_SETTLE_SECONDS)
        _find(few), _find(many)
        find = _find(many)
        small, large = (
            timed(KTW, "-C", repo, "entry", "confirm", _id(number), "--yes") for repo in (few, many)
        )
        rounds.append(((large - small) / find, large, small, find, _find(many)))
    more, large, small, find, after = map(statistics.median, zip(*rounds, strict=True))
    yield (
        f"Confirming an entry in a topic of {_MANY:,}, beyond one of {_FEW}",
        f"{more:.1f} warm finds ({_ms(large)} / {_ms(small)}; a `find` takes {_ms(find)})",
        "under 3 warm finds",
        more < 3,
    )
    yield "The next `find`, which indexes that topic again", _ms(after), "none", True


def real_rows(source: Path, repos: Path) -> Iterator[Row]:
    repo = (repos / _LARGE).resolve()
    _find(repo)
    yield _first_why(repo)
    yield _first_results(repo)
    asked = next(one for one in data.repo_questions(source) if one.name == _LARGE)
    yield _keystrokes(repo, [one["question"] for one in asked.questions[:_QUESTIONS]])


def _first_why(repo: Path) -> Row:
    folder = cache_folder(str(repo))

    def first() -> float:
        cache.discard(folder)
        seconds = timed(KTW, "-C", repo, "why", _OFTEN_CHANGED)
        with commit_graph.lock(folder).held(wait=True):
            return seconds

    def allowed() -> float:
        return 2 * timed(*data.GIT, "-C", repo, "blame", _OFTEN_CHANGED) + _find(repo)

    found = side_by_side("why", first, allowed, _ROUNDS)
    times = f"{_ms(found['why'])} / {_ms(found['why_baseline'])}"
    result = f"{found['why_ratio']:.2f}× twice `git blame` plus a warm `find` ({times})"
    return f"{_LARGE}: first `why`, a file of 308 commits", result, "≤ 1×", found["why_ratio"] <= 1


def _first_results(repo: Path) -> Row:
    def start(terminal: Terminal, marker: str) -> float:
        seconds = terminal.seconds_until(marker)
        terminal.quit()
        return seconds

    found = side_by_side(
        "start",
        lambda: start(workbench(repo), _HOME),
        lambda: start(Terminal(EMPTY_APP), "ready"),
        _ROUNDS,
    )
    ratio, times = found["start_ratio"], f"{_ms(found['start'])} / {_ms(found['start_baseline'])}"
    result = f"{ratio:.2f}× an empty Textual app ({times})"
    return f"{_LARGE}: TUI to first results", result, "≤ 1.5×", ratio <= 1.5


def _keystrokes(repo: Path, questions: list[str]) -> Row:
    """A key is answered when the list's title has its count of hits."""
    workspace = Workspace(str(repo), watched=True)
    titles = {
        typed: "".join(listings.first(workspace, typed, _PAGE, "").title.partition(" · ")[:2])
        for question in questions
        for typed in itertools.accumulate(question)
    }
    workspace.close()
    terminal, latencies = workbench(repo), []
    terminal.seconds_until(_HOME)
    for question in questions:
        for typed in itertools.accumulate(question):
            terminal.send(typed[-1])
            latencies.append(terminal.seconds_until(titles[typed]))
            terminal.drain(_PAUSE_BETWEEN_KEYS)
        terminal.send("\x15")
        terminal.drain(0.7)
    terminal.quit()
    median, slow = statistics.median(latencies), statistics.quantiles(latencies, n=20)[18]
    result = f"{_ms(slow)} (median {_ms(median)}, {len(latencies)} keys)"
    return f"{_LARGE}: keystroke to results, p95", result, "≤ 50 ms", slow <= 0.05


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def _find(repo: Path) -> float:
    return timed(KTW, "-C", repo, "find", "timeout")


def _id(number: int) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, str(number)))


def _entry(number: int) -> str:
    reason = "a timeout must not lose a cent" if number < _FEW else "the bank counts them too"
    return (
        f"\n## Price rule {number}\n\n**Id:** {_id(number)}\n**Type:** decision\n"
        "**Status:** active\n**Evidence:** inferred\n\n"
        f"Prices of product {number} are kept in whole cents, because {reason}.\n\n"
        "**Rejected alternative:** floats, which round differently on each machine.\n"
    )


def _with_topic(repo: Path, entries: int) -> Path:
    repo.mkdir()
    subprocess.run([KTW, "-C", repo, "init", "--yes"], check=True, capture_output=True)
    (repo / "context/prices.md").write_text("# Prices\n" + "".join(map(_entry, range(entries))))
    return data.commit_all(repo)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CACHE_HOME=f"{scratch}/cache", XDG_STATE_HOME=f"{scratch}/state")
        rows = confirm_rows(Path(scratch))
        if sys.argv[1:]:
            rows = real_rows(Path(os.environ["KTW_TEST_DATA"]), Path(sys.argv[1]))
        for *cells, met in rows:
            print(" | ".join([*cells, "met" if met else "missed"]), flush=True)
