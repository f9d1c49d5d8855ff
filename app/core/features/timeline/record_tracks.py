"""Following each record through its changes, and picking the events among them. Pure."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ...model.entry import SUPERSEDED
from .changes import RecordChange, RecordState
from .events import DECIDED, PROPOSED, RETIRED, EventOrigin, event_kind


class RecordEvent(NamedTuple):
    """An event of one record, with the record as it was afterwards."""

    kind: str
    origin: EventOrigin
    state: RecordState


@dataclass(eq=False)
class RecordTrack:
    """One record and its events, across renames and moves."""

    state: RecordState
    """Its latest state."""
    events: list[RecordEvent] = field(default_factory=list)
    """Oldest first."""
    deleted: EventOrigin | None = None
    claimed: EventOrigin | None = None
    """When it last began to say that it replaces another record."""

    @property
    def last_kind(self) -> str:
        return self.events[-1].kind if self.events else ""

    def advance(self, state: RecordState, origin: EventOrigin) -> None:
        """Adds the event for a new state. Questioning or confirming a decision is not one."""
        kind = event_kind(state.status)
        if not self.events and kind in (SUPERSEDED, RETIRED):
            self.events.append(RecordEvent(DECIDED, origin, state._replace(status="")))
        if kind != self.last_kind and (kind, self.last_kind) != (PROPOSED, DECIDED):
            self.events.append(RecordEvent(kind, origin, state))


def track_records(changes: Iterable[tuple[EventOrigin, RecordChange]]) -> dict[str, RecordTrack]:
    """The records, by every key that each has had. The changes come oldest first.

    The status that a record has before its first known change gets no author.
    """
    found: dict[str, RecordTrack] = {}
    for origin, (before, after) in changes:
        known = before or after
        assert known
        track = found.setdefault(known.key, RecordTrack(known))
        if before and before.status != track.state.status and not track.deleted:
            _catch_up(track, before)
        elif before and not track.events:
            track.advance(before, EventOrigin())
        if not after:
            # A move may take two commits, of which the one that adds comes first.
            track.deleted = origin if known.path == track.state.path else None
            continue
        if not before or before.status != after.status:
            track.advance(after, origin)
        if after.supersedes > (before.supersedes if before else 0):
            track.claimed = origin
        track.state, track.deleted = after, None
        found[after.key] = track
    return found


def _catch_up(track: RecordTrack, before: RecordState) -> None:
    """For a change that starts from a status that was set unseen, or on another branch."""
    if all(step.kind != event_kind(before.status) for step in track.events):
        track.advance(before, EventOrigin())
