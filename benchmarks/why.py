"""`ktw why`, whole process: in a generated repository, and on random lines of real ones.

`python -m benchmarks.why [FOLDER OF CHECKOUTS]`
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .data import GIT

Row = tuple[str, str, str, bool]

FILES = 5_000
_TARGET_SECONDS = 1.0
_ROUNDS = 9
_FUNCTIONS = 15
_EXPLAINED = 40
_ENTRIES = 1_000
_SETTLE_SECONDS = 2.5
_KTW = Path(sys.executable).parent / "ktw"
_REAL = ("ripgrep", "instar", "log4brains", "keep-the-why", "unicorn-binance-websocket-api")
_TIMED = "instar"
_LINES = 60
_SEED = 12
_BODY_WORDS = 25
_CODE = (".rs", ".py", ".ts", ".tsx", ".js", ".mjs", ".go", ".sh")
_FUNCTION = {
    "py": "def {name}(order):\n    total = order.price * {at}\n    return run(total)\n",
    "js": "function {name}(order) {{\n  return run(order.price * {at});\n}}\n",
    "ts": "function {name}(order: Order): number {{\n  return run(order.price * {at});\n}}\n",
    "go": "func {name}(order Order) int {{\n\treturn run(order.price * {at})\n}}\n",
    "rs": "fn {name}(order: Order) -> u32 {{\n    run(order.price * {at})\n}}\n",
    "java": "class {name} {{\n  int price(Order order) {{ return run({at}); }}\n}}\n",
}


def rows(scratch: Path) -> Iterator[Row]:
    """Each `why` is timed in turn with a `find`, so that both see the same machine."""
    repo = scratch / "why"
    _generate(repo)
    time.sleep(_SETTLE_SECONDS)  # Files younger than this are read again on every call.
    environment = os.environ | {"XDG_CACHE_HOME": str(scratch / "why-cache")}

    def timed(*arguments: str) -> float:
        started = time.perf_counter()
        command = [str(_KTW), "-C", str(repo), *arguments]
        done = subprocess.run(command, env=environment, check=True, capture_output=True)
        if not done.stdout:
            raise RuntimeError(f"ktw {' '.join(arguments)} found nothing")
        return time.perf_counter() - started

    timed("find", "price")
    cold = timed("why", _path(6))
    yield f"First `why`, {FILES:,} files", f"{cold:.2f} s", "none", True
    for name, target in (
        ("PATH", _path(6)),
        ("PATH:LINE", f"{_path(6)}:3"),
        ("SYMBOL", "step_6_0"),
    ):
        timed("why", target)
        pairs = [(timed("why", target), timed("find", "price")) for _ in range(_ROUNDS)]
        seconds = statistics.median(why for why, _ in pairs)
        ratio = statistics.median(why / find for why, find in pairs)
        yield (
            f"Warm `why {name}`, {FILES:,} files",
            f"{seconds:.2f} s, {ratio:.1f}× a warm `find`",
            f"under {_TARGET_SECONDS:.0f} s",
            seconds < _TARGET_SECONDS,
        )


class _Answer(NamedTuple):
    """What `why` said of one line, and what a `find` just after it took."""

    ids: list[str]
    expected: str
    """Plain blame's commit, if it has a body."""
    seconds: float
    find_seconds: float


def real_rows(repos: Path) -> Iterator[Row]:
    """Each line is asked about once, so no answer is helped by an earlier one for that line."""
    with tempfile.TemporaryDirectory() as cache:
        answers = {name: _answers(repos / name, cache) for name in _REAL}
    every = [one for found in answers.values() for one in found]
    answered = sum(bool(one.ids) for one in every)
    yield (
        f"`why` has a hit, random lines of code in {len(_REAL)} repositories",
        f"{answered / len(every):.0%} ({answered} of {len(every)})",
        "at least 95%",
        answered >= 0.95 * len(every),
    )
    found = [one.expected in one.ids[:5] for one in every if one.expected]
    yield (
        f"Blame's commit among the first five hits, where its body has {_BODY_WORDS} words",
        f"{sum(found) / len(found):.0%} ({sum(found)} of {len(found)})",
        "at least 80%",
        sum(found) >= 0.8 * len(found),
    )
    why = statistics.median(one.seconds for one in answers[_TIMED])
    find = statistics.median(one.find_seconds for one in answers[_TIMED])
    yield (
        f"Median `why FILE:LINE`, {_TIMED}",
        f"{why * 1000:.0f} ms, {why / find:.1f}× a warm `find` ({find * 1000:.0f} ms)",
        "within 3 warm finds",
        why <= 3 * find,
    )


def _answers(repo: Path, cache: str) -> list[_Answer]:
    environment = os.environ | {"XDG_CACHE_HOME": cache}

    def timed(*arguments: str) -> tuple[float, bytes]:
        started = time.perf_counter()
        command = [str(_KTW), "-C", str(repo), *arguments]
        done = subprocess.run(command, env=environment, check=False, capture_output=True)
        return time.perf_counter() - started, done.stdout

    timed("find", "timeout")
    answers = []
    for path, line in _random_lines(repo):
        seconds, printed = timed("why", f"{path}:{line}", "--json")
        ids = [hit["id"] for hit in json.loads(printed or "{}").get("hits", [])]
        find_seconds = timed("find", "timeout")[0] if repo.name == _TIMED else 0.0
        answers.append(_Answer(ids, _blamed(repo, path, line), seconds, find_seconds))
    return answers


def _git(repo: Path, *arguments: str) -> str:
    done = subprocess.run([*GIT, "-C", str(repo), *arguments], check=False, capture_output=True)
    return done.stdout.decode(errors="replace")


def _random_lines(repo: Path) -> list[tuple[str, int]]:
    """Every line of code that is not blank is as likely as any other."""
    paths = [path for path in _git(repo, "ls-files", "-z").split("\0") if path.endswith(_CODE)]
    lines = [
        (path, at)
        for path in paths
        if (repo / path).is_file()
        for at, text in enumerate((repo / path).read_bytes().split(b"\n"), 1)
        if text.strip()
    ]
    return random.Random(_SEED).sample(lines, min(_LINES, len(lines)))


def _blamed(repo: Path, path: str, line: int) -> str:
    commit = _git(repo, "blame", "--porcelain", f"-L{line},{line}", "--", path).partition(" ")[0]
    body = _git(repo, "log", "-1", "--format=%b", commit) if commit else ""
    return commit if len(body.split()) >= _BODY_WORDS else ""


def _path(number: int) -> str:
    return f"src/part{number % 100}/unit{number}.{list(_FUNCTION)[number % len(_FUNCTION)]}"


def _id(number: int) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, str(number)))


def _source(number: int, revision: int = 0) -> str:
    suffix = _path(number).rpartition(".")[2]
    comment = f"{'#' if suffix == 'py' else '//'} See {_id(number)[:8]}.\n"
    return comment + "\n".join(
        _FUNCTION[suffix].format(name=f"step_{number}_{at}", at=at + revision)
        for at in range(_FUNCTIONS)
    )


def _entry(number: int) -> str:
    return (
        f"\n## Price rule {number}\n\n**Id:** {_id(number)}\n**Type:** decision\n"
        f"**Status:** active\n**Evidence:** confirmed\n\n`step_{number}_0` in `{_path(number)}` "
        "keeps the price in whole cents.\n\n**Rejected alternative:** floats, which round badly.\n"
    )


def _generate(repo: Path) -> None:
    """One bulk commit, then small ones that each change a file together with a new entry."""

    def append(path: str, text: str, mode: str = "a") -> None:
        (repo / path).parent.mkdir(parents=True, exist_ok=True)
        with (repo / path).open(mode, encoding="utf-8") as file:
            file.write(text)

    def git(*arguments: str) -> None:
        subprocess.run([*GIT, "-C", str(repo), *arguments], check=True, capture_output=True)

    for number in range(FILES):
        append(_path(number), _source(number))
    for number in range(_EXPLAINED, _ENTRIES):
        append(f"context/topic{number % 50}.md", _entry(number))
    git("init", "-q")
    git("add", "-A")
    git("commit", "-qm", "Start")
    for number in range(_EXPLAINED):
        append(_path(number), _source(number, revision=1), "w")
        append(f"context/topic{number}.md", _entry(number))
        git("commit", "-qam", f"Change price rule {number}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for *cells, met in real_rows(Path(sys.argv[1])) if sys.argv[1:] else rows(Path(folder)):
            print(" | ".join([*cells, "met" if met else "missed"]))
