"""A warm `ktw why`, whole process, in a generated repository. `python -m benchmarks.why`"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

from .data import GIT

FILES = 5_000
_TARGET_SECONDS = 1.0
_ROUNDS = 9
_FUNCTIONS = 15
_EXPLAINED = 40
_ENTRIES = 1_000
_SETTLE_SECONDS = 2.5
_KTW = Path(sys.executable).parent / "ktw"
_FUNCTION = {
    "py": "def {name}(order):\n    total = order.price * {at}\n    return run(total)\n",
    "js": "function {name}(order) {{\n  return run(order.price * {at});\n}}\n",
    "ts": "function {name}(order: Order): number {{\n  return run(order.price * {at});\n}}\n",
    "go": "func {name}(order Order) int {{\n\treturn run(order.price * {at})\n}}\n",
    "rs": "fn {name}(order: Order) -> u32 {{\n    run(order.price * {at})\n}}\n",
    "java": "class {name} {{\n  int price(Order order) {{ return run({at}); }}\n}}\n",
}


def rows(scratch: Path) -> Iterator[tuple[str, str, str, bool]]:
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
        for *cells, met in rows(Path(folder)):
            print(" | ".join([*cells, "met" if met else "missed"]))
