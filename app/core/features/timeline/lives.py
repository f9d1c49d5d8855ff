"""Following each record through the changes to it, and the events among those. Pure."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...model.entry import SUPERSEDED
from .changes import RecordChange, State
from .events import DECIDED, PROPOSED, RETIRED, Credit, outcome


class RecordEvent(NamedTuple):
    """An event of one record, with the record as it was afterwards."""

    kind: str
    credit: Credit
    state: State


@dataclass(eq=False)
class Life:
    """One record under all of its names."""

    state: State
    """The latest."""
    turns: list[RecordEvent] = field(default_factory=list)
    """Oldest first."""
    deleted: Credit | None = None
    claimed: Credit | None = None
    """When it last came to say that it replaces another."""

    @property
    def standing(self) -> str:
        return self.turns[-1].kind if self.turns else ""

    def reach(self, state: State, credit: Credit) -> None:
        """Doubting a decision, and confirming it again, are no events."""
        kind = outcome(state.status)
        if not self.turns and kind in (SUPERSEDED, RETIRED):
            self.turns.append(RecordEvent(DECIDED, credit, state._replace(status="")))
        if kind != self.standing and (kind, self.standing) != (PROPOSED, DECIDED):
            self.turns.append(RecordEvent(kind, credit, state))


def lives(changes: Iterable[tuple[Credit, RecordChange]]) -> dict[str, Life]:
    """By every key that a record has had. The changes come oldest first.

    What a record already was when it is first seen to change is credited to nobody.
    """
    found: dict[str, Life] = {}
    for credit, (before, after) in changes:
        known = before or after
        assert known
        life = found.setdefault(known.key, Life(known))
        if before and before.status != life.state.status and not life.deleted:
            _catch_up(life, before)
        elif before and not life.turns:
            life.reach(before, Credit())
        if not after:
            # A move may take two commits, of which the one that adds comes first.
            life.deleted = credit if known.path == life.state.path else None
            continue
        if not before or before.status != after.status:
            life.reach(after, credit)
        if after.supersedes > (before.supersedes if before else 0):
            life.claimed = credit
        life.state, life.deleted = after, None
        found[after.key] = life
    return found


def _catch_up(life: Life, before: State) -> None:
    """The change starts from a status that no commit was seen to set, or from another branch's."""
    if all(turn.kind != outcome(before.status) for turn in life.turns):
        life.reach(before, Credit())
