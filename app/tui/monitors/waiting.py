"""The queues of things that need review."""

from collections.abc import Sequence
from typing import NamedTuple

from ...core.index.query import REVIEW_QUERY
from ...core.system.text import counted
from ..common.places import Place, target
from .profiles import ProfileSnapshot
from .project import ProjectState

UNREVIEWED = target("unreviewed")


class Queue(NamedTuple):
    """The things of one kind that need review, and the places where they are handled."""

    size: int
    noun: str
    stops: Sequence[Place]
    task: str
    """What to do with them, such as "to review"."""
    explanation: str

    @property
    def label(self) -> str:
        return counted(self.size, self.noun)

    @property
    def link(self) -> str:
        return target("queue", self.stops[0].pane)


_TOPICS = "A change of agent or model needs your answer, or has failed."
_HANDOFFS = "Nobody has reviewed these handoffs yet."
_RECORDS = "These records are stale or open, await review or have unknown evidence."


def queues(state: ProjectState, profiles: ProfileSnapshot) -> list[Queue]:
    """The most urgent first: an agent may be at work meanwhile."""
    stuck = [s for s in profiles.statuses if s.topic.proposal or s.topic.parked or s.topic.notice]
    names = dict.fromkeys(status.topic.name for status in [*profiles.asking, *stuck])
    topics = [Place("profiles", name) for name in names]
    handoffs = [Place("handoffs", filters=(UNREVIEWED,))]
    records = [Place("search", f"{REVIEW_QUERY} ")]
    undecided = state.indexed.waiting if state.indexed else 0
    found = [
        Queue(len(topics), "topic", topics, "with a question about the agent", _TOPICS),
        Queue(state.handoffs.unreviewed, "handoff", handoffs, "to review", _HANDOFFS),
        Queue(undecided, "record", records, "to confirm or decide", _RECORDS),
    ]
    return [queue for queue in found if queue.size]


def next_stop(waiting: Sequence[Queue], here: Place) -> Place | None:
    """The stop after the one that the user is at, or else the first."""
    stops = [stop for queue in waiting for stop in queue.stops]
    any_subject = here._replace(subject="")  # A stop that is a filter covers all that it lists.
    is_here = [stop.is_reached_at(any_subject if stop.filters else here) for stop in stops]
    at = is_here.index(True) if any(is_here) else -1
    return stops[(at + 1) % len(stops)] if stops else None
