"""Dead ends, the approaches that handoffs ruled out, and looking a step up among them."""

import heapq
from collections import Counter
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ...index.lookup.handoff_tables import HandoffTables
from ...model.labels import folded
from ...sources.handoffs.steps import content_terms, nearness, step_key
from .chains import is_same

_MAX_NEAR = 5


class RuledOut(NamedTuple):
    """A dead end as the index has it, with the handoff that first named it."""

    approach: str
    reason: str
    handoff: str
    short_id: str
    topic: str
    key: str
    terms: str
    created_at: str
    number: int
    """Its place in the handoff, from 1."""
    disputed: str
    """The id of a handoff that names it and to which a reviewer requested changes, or empty."""


class DeadEnds:
    """Every dead end that is not retracted, searchable by exact wording or by shared words."""

    def __init__(self, tables: HandoffTables) -> None:
        # Handoffs often repeat what their predecessors ruled out. The first to say it is kept.
        first: dict[tuple[str, str, str], RuledOut] = {}
        for one in tables.dead_ends(RuledOut):
            identity = folded(one.topic), one.key or one.approach, one.reason
            if first.setdefault(identity, one) is not one and one.disputed:
                first[identity] = first[identity]._replace(disputed=one.disputed)
        self.live = [one for one in first.values() if one.approach or one.reason]

    def of_topic(self, topic: str) -> list[RuledOut]:
        """Oldest first."""
        return [one for one in self.live if is_same(one.topic, topic)]

    def matching(self, step: str, topic: str | None) -> list[RuledOut]:
        key = step_key(step)
        return [one for one in self.live if key and one.key == key and _within(one, topic)]

    def near(self, step: str, topic: str | None) -> list[RuledOut]:
        key, terms = step_key(step), content_terms(step)
        shared = Counter(chain.from_iterable(self._with_term.get(term, ()) for term in terms))
        scored = (
            (nearness(count, len(terms), self._lengths[at]), at) for at, count in shared.items()
        )
        near = (pair for pair in scored if pair[0] and self.live[pair[1]].key != key)
        best = heapq.nlargest(_MAX_NEAR, (p for p in near if _within(self.live[p[1]], topic)))
        return [self.live[at] for _, at in best]

    @cached_property
    def _lengths(self) -> list[int]:
        return [one.terms.count(" ") + 1 for one in self.live]

    @cached_property
    def _with_term(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for at, one in enumerate(self.live):
            for term in one.terms.split():
                found.setdefault(term, []).append(at)
        return found


def _within(one: RuledOut, topic: str | None) -> bool:
    return topic is None or is_same(one.topic, topic)
