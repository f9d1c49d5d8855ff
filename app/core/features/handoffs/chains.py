"""A summary of every handoff, with its reviews and the handoffs before and after it."""

import json
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from ...index.lookup.handoff_tables import HandoffTables
from ...index.lookup.identity import SHORT_ID_LENGTH
from ...model.entry import Problem
from ...model.labels import folded
from ...sources.handoffs import links
from ...sources.handoffs.handoff import SUPERSEDES, Review
from ...system.errors import BadInput, NotFound

UNREVIEWED = "unreviewed"


class HandoffSummary(NamedTuple):
    """What the index knows of a handoff, without opening its file."""

    id: str
    short_id: str
    title: str
    topic: str
    status: str
    path: str
    created_at: str
    digest: str
    predecessor: str
    links: str


class HandoffFilter(NamedTuple):
    """Which handoffs to list. None matches any value."""

    topic: str | None = None
    status: str | None = None
    unreviewed: bool = False


class UnresolvedLink(NamedTuple):
    """A link to an earlier or later handoff that was not found."""

    kind: str
    written: str


class HandoffChains:
    """Handoffs, linked in order. A document that a Markdown handoff links to is a step too."""

    def __init__(self, tables: HandoffTables, is_file: Callable[[str], bool]) -> None:
        listed = tables.handoffs(HandoffSummary)
        summaries = sorted(listed, key=attrgetter("created_at", "id"), reverse=True)
        self.handoffs = {summary.id: summary for summary in summaries}
        """Newest first."""
        self.earlier: dict[str, list[str]] = {}
        self.later: dict[str, list[str]] = {}
        self.unresolved: dict[str, list[UnresolvedLink]] = {}
        self.reviews: dict[str, list[Review]] = {}
        """Oldest first."""
        for summary in reversed(summaries):
            self._link(summary, is_file)
        for review in sorted(tables.reviews(Review), key=attrgetter("created_at", "verdict")):
            self.reviews.setdefault(review.handoff, []).append(review)

    def _link(self, summary: HandoffSummary, is_file: Callable[[str], bool]) -> None:
        if summary.predecessor in self.handoffs:
            self._join(summary.predecessor, summary.id)
        elif summary.predecessor:
            self.unresolved[summary.id] = [UnresolvedLink("predecessor", summary.predecessor)]
        for kind, written in json.loads(summary.links) if summary.links else ():
            possible = links.candidates(written, summary.path)
            other = next((path for path in possible if path in self.handoffs or is_file(path)), "")
            if not other:
                self.unresolved.setdefault(summary.id, []).append(UnresolvedLink(kind, written))
            elif kind == SUPERSEDES:
                self._join(other, summary.id)
            else:
                self._join(summary.id, other)

    def _join(self, earlier: str, later: str) -> None:
        if earlier != later and earlier not in self.earlier.setdefault(later, []):
            self.earlier[later].append(earlier)
            self.later.setdefault(earlier, []).append(later)

    def review_state(self, summary: HandoffSummary) -> str:
        """The newest verdict that was given for the handoff's current text."""
        reviews = reversed(self.reviews.get(summary.id, ()))
        return next((one.verdict for one in reviews if one.digest == summary.digest), UNREVIEWED)

    def select(self, selection: HandoffFilter) -> list[HandoffSummary]:
        found: Iterable[HandoffSummary] = self.handoffs.values()
        if (topic := selection.topic) is not None:
            found = [one for one in found if is_same(one.topic, topic)]
        if (status := selection.status) is not None:
            found = [one for one in found if is_same(one.status, status)]
        if selection.unreviewed:
            found = [one for one in found if self.review_state(one) == UNREVIEWED]
        return list(found)

    def of_topic(self, topic: str) -> list[HandoffSummary]:
        return self.select(HandoffFilter(topic))

    def open_ends(self, topic: str) -> list[HandoffSummary]:
        """The topic's handoffs that none of its others follows, newest first.

        Links count before dates, since another machine's clock may be wrong.
        """
        own = {summary.id: summary for summary in self.of_topic(topic)}
        ends = [own[one] for one in own if not own.keys() & self.later.get(one, ())]
        return ends or list(own.values())[:1]

    def named(self, name: str) -> HandoffSummary:
        """By id, a prefix of one, or path."""
        if name in self.handoffs:
            return self.handoffs[name]
        prefix = name.lower() if len(name) >= SHORT_ID_LENGTH else None
        found = [
            one
            for one in self.handoffs.values()
            if name in (one.path, one.short_id)
            or (prefix and one.id != one.path and one.id.startswith(prefix))
        ]
        if len(found) > 1:
            raise BadInput(f"{name!r} matches {len(found)} handoffs; give more of the id")
        if not found:
            raise NotFound(f"no handoff has the id {name!r}; `ktw handoff list` lists them")
        return found[0]

    def chain(self, start: str) -> list[str]:
        """Every step joined to this one: each branch to its end, and then the next branch."""
        joined = list(
            _walk([start], lambda one: [*self.earlier.get(one, ()), *self.later.get(one, ())])
        )
        roots = sorted((one for one in joined if not self.earlier.get(one)), key=self._order)
        return list(_walk([*roots, *sorted(joined)], lambda one: self.later.get(one, [])))

    def step(self, start: str, direction: int) -> str:
        """Back to the predecessor; forward through every fork in turn. Empty at either end."""
        if direction < 0 and self.earlier.get(start):
            return self.earlier[start][0]
        chain = self.chain(start)
        at = chain.index(start) + direction
        return chain[at] if 0 <= at < len(chain) else ""

    def previous_handoff(self, start: str) -> str:
        before = _walk([start], lambda one: self.earlier.get(one, []))
        return next((one for one in before if one != start and one in self.handoffs), "")

    def _order(self, step: str) -> tuple[str, str]:
        return self.handoffs[step].created_at if step in self.handoffs else "", step

    @property
    def problems(self) -> list[Problem]:
        return [
            Problem(self.handoffs[holder].path, 0, f"{kind} {written!r} was not found")
            for holder, missing in self.unresolved.items()
            for kind, written in missing
            if not written.startswith(("http://", "https://"))
        ]


def is_same(first: str, second: str) -> bool:
    return folded(first) == folded(second)


def _walk(starts: list[str], onward: Callable[[str], list[str]]) -> Iterator[str]:
    """Depth first, each step once."""
    seen = set()
    pending = starts[::-1]
    while pending:
        if (step := pending.pop()) not in seen:
            seen.add(step)
            yield step
            pending += reversed(onward(step))
