"""Filtering a timeline, and its totals by author."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ...system.git.since import since
from ...system.text import shorten
from .events import EVENTS, Timeline, TimelineEvent

_MAX_SUGGESTED = 3
_MAX_NAME = 60


class TimelineFilter(NamedTuple):
    """Which events to keep: those that match one value of every field that is set."""

    topics: Sequence[str] = ()
    authors: Sequence[str] = ()
    sources: Sequence[str] = ()
    kinds: Sequence[str] = ()
    since: str = ""


class AuthorTotal(NamedTuple):
    """How many events of each kind an author has. Kinds without any are left out."""

    author: str
    kinds: dict[str, int]

    @property
    def total(self) -> int:
        return sum(self.kinds.values())

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {kind}" for kind, count in self.kinds.items())


def select(root: str, whole: Timeline, wanted: TimelineFilter) -> Timeline:
    """Adds a hint for each value that no event has. Raises BadInput for an invalid `since`."""
    start = since(root, wanted.since) if wanted.since else None
    events, hints = whole.events, []
    known_authors = [one.author for one in totals(events)]
    authors: set[str] = set()
    for name in wanted.authors:
        authors.update(meant := _authors_meant(name, known_authors))
        hints += [] if meant else [_unknown("author", name, known_authors)]
    places = Counter((one.topic, one.path) for one in events)
    topics: set[tuple[str, str]] = set()
    for name in wanted.topics:
        topics.update(found := [place for place in places if _is_topic(name, *place)])
        known_topics = dict.fromkeys(topic for (topic, _), _ in places.most_common() if topic)
        hints += [] if found else [_unknown("topic", name, known_topics)]
    matching = [
        one
        for one in events
        if (not wanted.topics or (one.topic, one.path) in topics)
        and (not wanted.authors or one.origin.author in authors)
        and (not wanted.sources or one.source in wanted.sources)
        and (not wanted.kinds or one.kind in wanted.kinds)
        and (
            not start
            or one.origin.is_uncommitted
            or start.holds(one.origin.commit, one.origin.date)
        )
    ]
    return Timeline(matching, [*hints, *whole.hints])


def totals(events: Iterable[TimelineEvent]) -> list[AuthorTotal]:
    """Most events first. Uncommitted and undated events have no author."""
    counts: dict[str, Counter[str]] = {}
    for one in events:
        if one.origin.author:
            counts.setdefault(one.origin.author, Counter())[one.kind] += 1
    found = [
        AuthorTotal(author, {kind: kinds[kind] for kind in EVENTS if kinds[kind]})
        for author, kinds in counts.items()
    ]
    return sorted(found, key=lambda one: (-one.total, one.author))


def _authors_meant(name: str, known: Sequence[str]) -> list[str]:
    """A whole name stands for itself alone; anything else for every name that contains it."""
    part = _folded(name)
    exact = [one for one in known if _folded(one) == part]
    return exact or [one for one in known if part in _folded(one)]


def _is_topic(name: str, topic: str, path: str) -> bool:
    """`auth` names `hub/auth`, and a record also answers to its file's name.

    A commit's scope names the parts below it too, as `index` does `index/cache`.
    """
    name = _folded(name).strip("/").removesuffix(".md")
    if not path:
        return bool(name) and f"/{name}/" in f"/{_folded(topic).replace(',', '/')}/"
    return f"/{_folded(topic)}".endswith(f"/{name}") or f"/{_folded(path)}".endswith(f"/{name}.md")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip()).casefold()


def _unknown(field: str, name: str, known: Collection[str]) -> str:
    name = shorten(name, _MAX_NAME)
    close = difflib.get_close_matches(name, known, _MAX_SUGGESTED) or [*known][:_MAX_SUGGESTED]
    return f"no event has {field} {name!r}" + f"; try {', '.join(close)}" * bool(close)
