"""What waits for a person, and where."""

from collections.abc import Sequence
from typing import NamedTuple

from ...core.index.query import REVIEW_QUERY
from ...core.system.text import counted
from ..common.places import Place, target
from .profiles import ProfileSnapshot
from .project import ProjectState

UNREVIEWED = target("unreviewed")


class Queue(NamedTuple):
    size: int
    told: str
    stops: Sequence[Place]


def queues(project_state: ProjectState, snapshot: ProfileSnapshot) -> list[Queue]:
    """The most pressing first: an agent may be at work meanwhile."""
    stuck = [s for s in snapshot.statuses if s.topic.proposal or s.topic.parked or s.topic.notice]
    pins = [
        Place("profiles", name) for name in {s.topic.name: 0 for s in [*snapshot.asking, *stuck]}
    ]
    handoffs = project_state.handoffs.unreviewed
    entries = project_state.indexed.waiting if project_state.indexed else 0
    found = [
        Queue(len(pins), counted(len(pins), "pin"), pins),
        Queue(handoffs, counted(handoffs, "handoff"), [Place("handoffs", filters=(UNREVIEWED,))]),
        Queue(
            entries,
            counted(entries, "entry", "entries"),
            [Place("search", f"{REVIEW_QUERY} ")],
        ),
    ]
    return [queue for queue in found if queue.size]


def next_stop(waiting: Sequence[Queue], here: Place) -> Place | None:
    """The first, or from one of them the next."""
    stops = [stop for queue in waiting for stop in queue.stops]
    any_subject = here._replace(subject="")  # A stop that is a filter covers all that it lists.
    is_here = [stop.holds_at(any_subject if stop.filters else here) for stop in stops]
    at = is_here.index(True) if any(is_here) else -1
    return stops[(at + 1) % len(stops)] if stops else None
