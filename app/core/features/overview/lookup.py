"""Finding a topic, an entry, a handoff or a run from a few letters of it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from ...index.query import Filter
from ...model.entry import HANDOFF, Hit
from ...model.labels import folded
from ..evals.runs import RunInfo, RunStore
from ..handoffs.chains import HandoffSummary
from ..handoffs.store import HandoffStore

_T = TypeVar("_T")
_SHORTEST_ID = 4


class LookupResults(NamedTuple):
    """What matches the text, by kind."""

    topics: list[str]
    entries: list[Hit]
    total_entries: int
    handoffs: list[HandoffSummary]
    runs: list[RunInfo]


def matching(text: str, candidates: Iterable[_T], described: Callable[[_T], str]) -> list[_T]:
    """The candidates in which each typed word starts a word. Exact phrases come first."""
    words = [f" {word}" for word in _spaced(text).split()]
    phrase = "".join(words)
    texts = ((one, f" {_spaced(described(one))} ") for one in candidates)
    found = [(one, own) for one, own in texts if all(word in own for word in words)]
    found.sort(key=lambda pair: (f"{phrase} " not in pair[1], phrase not in pair[1]))
    return [one for one, _ in found]


def _spaced(text: str) -> str:
    return folded(text).replace("/", " ").replace("-", " ").replace("_", " ")


def look_up(
    store: HandoffStore, runs: RunStore, pinned: Iterable[str], text: str, limit: int
) -> LookupResults:
    """`limit` is for entries. The word topic, handoff or run narrows the others to that kind."""
    workspace, handoffs = store.workspace, store.chains.handoffs.values()
    titles = dict.fromkeys([*(one.topic for one in handoffs if one.topic), *pinned], "")
    titles |= {topic.name: topic.title for topic in workspace.index.topics()}
    topics = matching(text, titles, lambda name: f"topic {name} {titles[name]}")
    no_handoffs = [Filter("type", HANDOFF, negated=True)]
    results = workspace.find(text, where=no_handoffs, limit=limit, typing=True)

    def id_if_typed(whole_id: str) -> str:
        """One or two letters would start any number of ids by chance."""
        return whole_id if len(text.strip()) >= _SHORTEST_ID and " " not in text.strip() else ""

    return LookupResults(
        sorted(topics, key=lambda name: folded(name) != folded(text.strip())),
        list(results.hits),
        results.total,
        matching(
            text, handoffs, lambda one: f"handoff {id_if_typed(one.id)} {one.title} {one.topic}"
        ),
        matching(
            text,
            runs.listing().runs,
            lambda one: f"eval run {id_if_typed(one.manifest.id)} {one.manifest.title}",
        ),
    )
