"""What waits for a person, and where."""

from collections.abc import Sequence
from typing import NamedTuple

from ..core.index.query import REVIEW_QUERY
from ..core.system.text import counted
from .monitor import Condition
from .places import Place, target
from .profile_monitor import ProfileSnapshot

UNREVIEWED = target("unreviewed")


class Queue(NamedTuple):
    size: int
    told: str
    stops: Sequence[Place]


def queues(condition: Condition, board: ProfileSnapshot) -> list[Queue]:
    """The most pressing first: an agent may be at work meanwhile."""
    stuck = [s for s in board.statuses if s.topic.proposal or s.topic.parked or s.topic.notice]
    pins = [Place("profiles", name) for name in {s.topic.name: 0 for s in [*board.asking, *stuck]}]
    handoffs = condition.handoffs.unreviewed
    entries = condition.indexed.waiting if condition.indexed else 0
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
    anywhere_in_it = here._replace(subject="") if here.pane == "handoffs" else here
    at = next((at for at, stop in enumerate(stops) if stop.holds_at(anywhere_in_it)), -1)
    return stops[(at + 1) % len(stops)] if stops else None
