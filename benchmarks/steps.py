"""Where the processor time of a warm `find` and of a cold index goes.

Run it as `python -m benchmarks.steps REPO QUESTION`, with ktw installed as a wheel.
"""

import contextlib
import gc
import os
import pickle
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator

from ktw_tui.core.index.storage import schema
from ktw_tui.core.index.updating import rows, update, writer
from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.project.listing import FileListing
from ktw_tui.core.project.loading import load_project
from ktw_tui.core.sources.scan import scan_sources
from ktw_tui.core.sources.source import SourceScan, Task
from ktw_tui.core.sources.table import source_of
from ktw_tui.core.system.tokens import BulkTokeniser

from .speed import KTW

_ROUNDS = 21
_LIBRARIES = "re, typing, json, hashlib, sqlite3, threading, select, unicodedata, Stemmer"
_OURS = "ktw_tui.cli.running, ktw_tui.commands.search.find"


def _seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def warm(repo: str, question: str) -> dict[str, float]:
    """As multiples of bare Python. Each command does one step more than the one before."""

    def importing(modules: str) -> list[str]:
        return [sys.executable, "-c", f"import gc, os; gc.disable(); import {modules}; os._exit(0)"]

    def seconds(command: list[str]) -> float:
        before = _seconds_of_children()
        subprocess.run(command, check=True, capture_output=True)
        return _seconds_of_children() - before

    with contextlib.closing(Workspace(repo)) as workspace:
        (hit,) = workspace.find(question, limit=1).hits
    find = [str(KTW), "-C", repo, "find"]
    commands = {
        "Python": [sys.executable, "-c", "pass"],
        "+ the standard library and the stemmer": importing(_LIBRARIES),
        "+ ktw's modules": importing(_OURS),
        "+ git's listing, the check of the cache, and one hit by its id": [*find, hit.short_id],
        "+ ranking and ten hits": [*find, question],
    }
    rounds = [list(map(seconds, commands.values())) for _ in range(_ROUNDS)]
    return {
        name: statistics.median(one[at] / one[0] for one in rounds)
        for at, name in enumerate(commands)
    }


def cold(repo: str, scratch: str) -> Counter[str]:
    """In seconds, with git's. The steps run in turn in this process."""
    spent = Counter[str]()

    @contextlib.contextmanager
    def step(name: str) -> Iterator[None]:
        before = time.process_time() + _seconds_of_children()
        yield
        spent[name] += time.process_time() + _seconds_of_children() - before

    with step("Listing"):
        listing = FileListing(project := load_project(repo))
        tasks = [Task(*one) for one in scan_sources(SourceScan(listing)).items()]
    tokeniser, db = BulkTokeniser(), schema.connect(os.path.join(scratch, "index"), 0)
    db.execute("BEGIN")
    for batch in update.in_batches(project, tasks):
        source = source_of(batch[0].unit.reader)
        with step(f"Reading: {type(source).__name__}"):
            contents = source.read(project, batch, listing.taken_at)
        with step("Tokenising"):
            found = rows.as_batch([task.unit for task in batch], contents, tokeniser)
        with step("Passing rows between processes"):
            found = pickle.loads(pickle.dumps(found))
        with step("SQLite"):
            writer.add(db, found)
    with step("SQLite"):
        writer.resolve_ids_and_links(db, project.members, project.root)
        db.execute("COMMIT")
    return spent


def main(repo: str, question: str) -> None:
    gc.set_threshold(100_000)
    for name, ratio in warm(repo, question).items():
        print(f"| {name} | {ratio:.1f}× |")
    with tempfile.TemporaryDirectory() as scratch:
        spent = cold(repo, scratch)
    for name, seconds in spent.most_common():
        print(f"| {name} | {seconds / spent.total():.0%} of {spent.total():.1f} s |")


if __name__ == "__main__":
    main(*sys.argv[1:])
