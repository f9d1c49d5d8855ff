"""ktw beside other search tools, on the same repositories and questions."""

import argparse
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from pathlib import Path

from ktw_tui.core.features.evals.search.question_sets import overlaps
from ktw_tui.core.index.workspace import Workspace

from . import data
from .peer_tools import CAP_SECONDS, HITS, TOOLS, Entries, OverCap, Place, Tool

Row = tuple[str, str, str, bool]


def _is_right(place: Place, expected: Sequence[dict]) -> bool:
    return any(
        len(place.commit) >= 7 and one["commit"].startswith(place.commit)
        if "commit" in one
        else place.path == one["path"] and overlaps(place, one["line"], one["end_line"])
        for one in expected
    )


def _entries(repo: Path, scratch: Path) -> Entries:
    with closing(Workspace(str(repo), watched=True, cache=str(scratch / repo.name))) as workspace:
        texts = workspace.index.searched_texts()
        hits = workspace.index.hits(one.id for one in texts)
        return [(one, hits[one.id]) for one in texts]


def _measured(tool: Tool, questions: Sequence[dict]) -> str:
    if tool.PROGRAM and not tool.program():
        return f"not run: put it on PATH, or set {tool.PROGRAM.upper()}"
    try:
        return _figures(tool, questions)
    except OverCap:
        return f"stopped: a call took over {CAP_SECONDS} s"
    except RuntimeError as error:
        return str(error)


def _figures(tool: Tool, questions: Sequence[dict]) -> str:
    tool.index()
    indexing, right, seconds = tool.seconds, [], []
    for one in questions:
        before = tool.seconds
        right.append([_is_right(place, one["expected"]) for place in tool.search(one["question"])])
        seconds.append(tool.seconds - before)
    first, ten = (statistics.fmean(any(hits[:depth]) for hits in right) for depth in (1, HITS))
    query = statistics.median(seconds)
    return f"{first:.2f} / {ten:.2f}; index {indexing:.1f} s; a query {query:.2f} s"


def rows(
    source: Path, repos: Path, scratch: Path, tools: Sequence[str] = tuple(TOOLS), jobs: int = 1
) -> Iterator[Row]:
    with ThreadPoolExecutor(jobs) as pool:
        labels = {}
        for asked in (one for one in data.repo_questions(source) if one.name == one.repo):
            repo = repos / asked.repo
            entries = _entries(repo, scratch) if {"whoosh", "qmd-entries"} & {*tools} else []
            for name in tools:
                (home := scratch / f"{name}-{asked.repo}").mkdir()
                measured = pool.submit(_measured, TOOLS[name](repo, home, entries), asked.questions)
                labels[measured] = f"{name} on {asked.repo}: recall@1 / @10, and processor time"
        yield from ((labels[one], one.result(), "–", True) for one in as_completed(labels))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers")
    parser.add_argument("data", type=Path, help="the folder of repo-questions.json")
    parser.add_argument("repos", type=Path, help="the folder of the checkouts")
    parser.add_argument("--only", action="append", choices=TOOLS, help="may be repeated")
    parser.add_argument("--jobs", type=int, default=1, help="how many tools run at once")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tools = given.only or tuple(TOOLS)
        for label, result, *_ in rows(
            given.data, given.repos.resolve(), Path(scratch), tools, given.jobs
        ):
            print(f"| {label} | {result} |", flush=True)


if __name__ == "__main__":
    main()
