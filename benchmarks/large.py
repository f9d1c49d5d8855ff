"""Generated repositories with a long history and a large tree: how time and memory grow."""

import contextlib
import itertools
import random
import statistics
import subprocess
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.system.errors import KtwError

from .data import GIT
from .speed import KTW, clear_cache, timed, timed_with_memory

SIZE, _GROWTH = 100_000, 10
_FILES_A_FOLDER = 50
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
_WORDS = list(map("".join, itertools.islice(itertools.product(_SYLLABLES, repeat=3), 0, None, 9)))
_ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))
_QUERY = " ".join(_WORDS[at] for at in (30, 300, 3000))
_NAMES = {
    "cold": "cold index",
    "memory": "peak memory of all its processes",
    "warm": "warm `find`",
    "after_commit": "first query after a commit",
}

Row = tuple[str, str, str, bool]


def _commits(size: int) -> Iterator[str]:
    """For `git fast-import`. Each commit adds one file: every fifth a document, else code."""
    chance = random.Random(size)

    def prose(words: int) -> str:
        return " ".join(chance.choices(_WORDS, cum_weights=_ZIPF, k=words))

    for number in range(size):
        area, folder = divmod(number // _FILES_A_FOLDER, _FILES_A_FOLDER)
        if number % 5:
            suffix = "py"
            text = "".join(f"# {prose(20)}\ndef step_{n}(x):\n    return x + {n}\n" for n in (1, 2))
        else:
            suffix, text = "md", f"# {prose(4)}\n\n{prose(60)}\n\n## {prose(3)}\n\n{prose(60)}\n"
        message = f"{prose(6)}\n\n{prose(30)} change{number}\n"
        yield (
            f"commit refs/heads/main\ncommitter Benchmark <b@example.org> {10**9 + number} +0000\n"
            f"data {len(message)}\n{message}"
            f"M 100644 inline area{area}/part{folder}/file{number}.{suffix}\n"
            f"data {len(text)}\n{text}\n"
        )


def generate(folder: Path, size: int) -> Path:
    """With this many commits, and as many files."""
    subprocess.run([*GIT, "init", "-q", "-b", "main", folder], check=True)
    stream = "".join(_commits(size)).encode()
    subprocess.run([*GIT, "fast-import", "--quiet"], input=stream, cwd=folder, check=True)
    subprocess.run([*GIT, "reset", "-q", "--hard"], cwd=folder, check=True)
    time.sleep(2)  # Git and ktw trust no file that is younger.
    subprocess.run([*GIT, "status", "-s"], cwd=folder, check=True)
    return folder.resolve()


def _newest_first(repo: Path, size: int) -> tuple[float, bool]:
    """The seconds until a first index has the newest commit, and if that was before the oldest."""
    clear_cache(repo)
    is_found = threading.Event()

    def progress(done: int, total: int) -> None:
        if is_found.is_set():
            raise KtwError("enough")

    def index() -> None:
        with contextlib.suppress(KtwError):
            workspace.refresh()

    started = time.perf_counter()
    workspace = Workspace(str(repo), watched=True, background=True, progress=progress)
    (indexing := threading.Thread(target=index)).start()
    while not workspace.find(f"change{size - 1}").total and indexing.is_alive():
        time.sleep(0.05)
    seconds, has_oldest = time.perf_counter() - started, workspace.find("change0").total
    is_found.set()
    indexing.join()
    workspace.close()
    return seconds, not has_oldest


def measure(repo: Path) -> dict[str, float]:
    find = (KTW, "-C", repo, "find", _QUERY)

    def after_commit() -> float:
        with open(repo / "area0/part0/file1.py", "a", encoding="utf-8") as file:
            file.write("# The order matters here, because the lease must be held first.\n")
        subprocess.run([*GIT, "commit", "-qam", "Explain the order"], cwd=repo, check=True)
        return timed(*find)

    clear_cache(repo)
    cold, memory = timed_with_memory(*find)
    return {
        "cold": cold,
        "memory": memory,
        "warm": statistics.median(timed(*find) for _ in range(9)),
        "after_commit": statistics.median(after_commit() for _ in range(5)),
    }


def rows(scratch: Path, size: int = SIZE) -> Iterator[Row]:
    tenth, repo = (generate(scratch / f"large-{one}", one) for one in (size // _GROWTH, size))
    seconds, is_first = _newest_first(repo, size)
    small, large = measure(tenth), measure(repo)
    label = f"{size:,} commits and files"
    for name, measured in _NAMES.items():
        ratio = large[name] / small[name]
        amount = f"{large[name]:.0f} MB" if name == "memory" else f"{large[name] * 1000:,.0f} ms"
        figures = f"{ratio:.1f}× a tenth of the data ({amount})"
        target, is_met = f"≤ {_GROWTH}×", ratio <= _GROWTH
        if name == "memory":
            target, is_met = f"{target}, < 1,000 MB", is_met and large[name] < 1000
        yield f"{label}: {measured}", figures, target, is_met
    figures = f"{seconds / large['cold']:.2f}× a cold index ({seconds * 1000:,.0f} ms)"
    yield f"{label}: the newest commit is found", figures, "before the oldest", is_first
