"""A project's values for a shell to complete, each with a few words about it."""

import contextlib
import os
from collections.abc import Callable, Iterable

from ...index.storage.cache import Cache
from ...index.workspace import Workspace
from ...system.errors import KtwError
from ...system.folders import cache_folder
from ...system.text import printable, shorten

Values = Iterable[tuple[str, str]]
Source = Callable[[Workspace], Values]

MAX_OFFERED = 500
_MAX_DESCRIPTION = 60


def offered(source: Source, folder: str, start: str) -> dict[str, str]:
    """The values that begin with `start`, except those like a flag. An error ends the list."""
    found: dict[str, str] = {}
    with contextlib.suppress(KtwError, OSError), contextlib.closing(Workspace(folder)) as workspace:
        for value, description in source(workspace) if _is_known(workspace) else ():
            is_text = value.isprintable() and value[:1] not in ("", "-")
            if is_text and value.startswith(start) and len(found) < MAX_OFFERED:
                found.setdefault(value, shorten(printable(description), _MAX_DESCRIPTION))
    return found


def _is_known(workspace: Workspace) -> bool:
    """A Tab in a home folder must not index all of it."""
    project = workspace.project
    is_indexed = os.path.exists(Cache(cache_folder(project.root)).path)
    return is_indexed or any(member.configured for member in project.members)


def entries(workspace: Workspace) -> Values:
    return workspace.index.short_ids()


def commits(workspace: Workspace) -> Values:
    return [(one.short_id, one.title) for one in workspace.index.commits(limit=MAX_OFFERED)]


def topics(workspace: Workspace) -> Values:
    return [(name, title) for name, title, _ in workspace.index.topics()]


def all_topics(workspace: Workspace) -> Values:
    """Also those that only a handoff or a pin names."""
    from ..profiles.locations import locations_of
    from ..profiles.store.database import ProfileStore

    yield from topics(workspace)
    yield from ((name, "") for name in workspace.index.field_values("topic"))
    places = locations_of(workspace.project.root)
    with ProfileStore(places.database, places.earlier).reading() as stored:
        yield from ((topic.name, "") for topic in stored.topics()[0])


def of_field(field: str) -> Source:
    return lambda workspace: [(value, "") for value in workspace.index.field_values(field)]


def handoffs(workspace: Workspace) -> Values:
    from ..handoffs.store import HandoffStore

    return [(one.short_id, one.title) for one in HandoffStore(workspace).chains.handoffs.values()]


def runs(workspace: Workspace) -> Values:
    from ..evals.runs import RunStore

    listed = RunStore(workspace.project.root).listing().runs
    return [(one.manifest.short_id, one.manifest.title) for one in listed]
