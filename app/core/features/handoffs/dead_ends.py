"""Dead ends, the approaches that handoffs ruled out."""

from functools import cached_property
from typing import NamedTuple

from ...index.lookup.handoff_tables import HandoffTables
from ...model.labels import folded
from .chains import is_same
from .step_lookup import StepLookup, Worded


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
    """Every dead end that is not retracted."""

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

    @cached_property
    def lookup(self) -> StepLookup[RuledOut]:
        return StepLookup(
            Worded(one, one.approach, one.key, one.terms.split()) for one in self.live
        )
