"""Finding a topic, an entry, a handoff or a run from a few letters of it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from .context.entry import HANDOFF, Hit
from .evals.runs import Runs, Standing
from .handoffs.archive import Archive
from .handoffs.ledger import Summary
from .search.finder import Results
from .search.query import Filter
from .workspace import Workspace

_T = TypeVar("_T")


class Found(NamedTuple):
    topics: list[str]
    entries: list[Hit]
    total_entries: int
    handoffs: list[Summary]
    runs: list[Standing]


def matching(text: str, candidates: Iterable[_T], described: Callable[[_T], str]) -> list[_T]:
    """Those in which every word of the text starts a word."""
    words = [f" {word}" for word in _spaced(text).split()]
    texts = ((one, f" {_spaced(described(one))}") for one in candidates)
    return [one for one, text in texts if all(word in text for word in words)]


def _spaced(text: str) -> str:
    return text.casefold().replace("/", " ").replace("-", " ").replace("_", " ")


def find_entries(workspace: Workspace, text: str, limit: int) -> Results:
    others = [Filter("type", HANDOFF, negated=True)]
    return workspace.find(text, where=others, limit=limit, typing=True)


def look_up(archive: Archive, runs: Runs, pinned: Iterable[str], text: str, limit: int) -> Found:
    """`limit` is for entries. The word topic, handoff or run narrows the others to that kind."""
    workspace, handoffs = archive.workspace, archive.ledger.handoffs.values()
    titles = dict.fromkeys([*(one.topic for one in handoffs if one.topic), *pinned], "")
    titles |= {topic.name: topic.title for topic in workspace.topics()}
    topics = matching(text, titles, lambda name: f"topic {name} {titles[name]}")
    results = find_entries(workspace, text, limit)
    return Found(
        sorted(topics, key=lambda name: name.casefold() != text.strip().casefold()),
        list(results.hits),
        results.total,
        matching(text, handoffs, lambda one: f"handoff {one.id} {one.title} {one.topic}"),
        matching(text, runs.listing().standings, _described_run),
    )


def _described_run(standing: Standing) -> str:
    manifest = standing.manifest
    return f"eval run {manifest.id} {manifest.title} {manifest.created_at[:10]}"
