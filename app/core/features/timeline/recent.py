"""The records that had an event most recently, for the workbench's first screen."""

import json
import sys
import threading
from typing import NamedTuple

from ...index.workspace import Workspace
from ...model.entry import RECORD
from ...system import processes
from .timeline import timeline

_MAX_EVENTS = 6
# Following more takes so long that, in a thread, it would slow every keystroke.
_MAX_RECORDS_IN_A_THREAD = 1_000


class LastEvent(NamedTuple):
    """What last happened to a record, and on which day."""

    entry: str
    day: str
    kind: str


def last_events(workspace: Workspace, stop: threading.Event) -> list[LastEvent]:
    """Newest first. Once `stop` is set there may be none."""
    if workspace.index.count(RECORD) <= _MAX_RECORDS_IN_A_THREAD:
        return _last_events(workspace)
    output = processes.output_of(__name__, workspace.project.root, stop)
    return [LastEvent(*one) for one in json.loads(output or "[]")]


def _last_events(workspace: Workspace) -> list[LastEvent]:
    last: dict[str, LastEvent] = {}
    for one in timeline(workspace, with_commits=False).events:
        if (entry := one.subject.id) and (one.origin.date or one.origin.is_uncommitted):
            last.setdefault(entry, LastEvent(entry, one.origin.day, one.kind))
    return list(last.values())[:_MAX_EVENTS]


if __name__ == "__main__":
    print(json.dumps(_last_events(Workspace(sys.argv[1], watched=True))))
