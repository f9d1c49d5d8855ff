"""A timeline's events, and which kind of event each status of a record stands for."""

import re
from datetime import datetime
from typing import NamedTuple

from ...model.entry import ACTIVE, COMMIT, RECORD, REVERTED, SUPERSEDED

DECIDED, PROPOSED, RETIRED, REJECTED = "decided", "proposed", "retired", "rejected"
DELETED = "deleted"
EVENTS = (DECIDED, PROPOSED, SUPERSEDED, RETIRED, REJECTED, REVERTED)
SOURCES = (RECORD, COMMIT)

# A decision record's status is free text, unless it is one of ours.
_ENDED = {
    REJECTED: re.compile(r"\b(?:rejected|declined|refused|withdrawn|abandoned|cancell?ed)\b"),
    RETIRED: re.compile(
        r"\b(?:deprecated|obsoleted?|retired|reverted|reversed|revoked|rescinded|dropped|replaced"
        r"|overruled|overturned|expired|outdated|discontinued|archived|rolled back|no longer)\b"
    ),
}
_ACCEPTED = re.compile(r"\W*(?:accepted|approved|adopted|agreed|decided|implemented|final|done)\b")


class EventSubject(NamedTuple):
    """The entry or commit that an event is about."""

    id: str
    """Empty for one that the project does not have."""
    short_id: str
    title: str


class EventOrigin(NamedTuple):
    """The commit, author and date of an event. They are empty if that is not known."""

    commit: str = ""
    author: str = ""
    date: str = ""
    """In ISO 8601, with the author's time zone."""
    is_uncommitted: bool = False

    @property
    def moment(self) -> datetime | None:
        try:
            return datetime.fromisoformat(self.date)
        except ValueError:
            return None

    @property
    def time(self) -> float:
        """For ordering: what is uncommitted is newest, and what has no date oldest."""
        if moment := self.moment:
            return moment.timestamp()
        return float("inf" if self.is_uncommitted else "-inf")

    @property
    def day(self) -> str:
        return self.date[:10] or ("uncommitted" if self.is_uncommitted else "undated")


class TimelineEvent(NamedTuple):
    """One thing that happened to a record or in a commit."""

    kind: str
    source: str
    subject: EventSubject
    origin: EventOrigin
    topic: str = ""
    path: str = ""
    status: str = ""
    """The record's status right after the event, or `deleted`."""
    by: EventSubject | None = None
    """The successor, or the revert."""
    stale: str = ""
    """If the record is stale today: stale, or contradicted."""


class Timeline(NamedTuple):
    """A project's events, newest first."""

    events: list[TimelineEvent]
    hints: list[str]
    """Sentences on what is missing from it."""


def event_kind(status: str) -> str:
    """The kind of event that a status stands for. No status counts as decided."""
    words = status.lower()
    if words in ("", ACTIVE, SUPERSEDED):
        return SUPERSEDED if words == SUPERSEDED else DECIDED
    ended = next((kind for kind, pattern in _ENDED.items() if pattern.search(words)), "")
    return ended or (DECIDED if _ACCEPTED.match(words) else PROPOSED)
