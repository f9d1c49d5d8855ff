"""What was decided, superseded and reverted in a project, when and by whom."""

from ...index.workspace import Workspace
from ...model.entry import COMMIT, RECORD
from ...project import layout
from ...system import git
from ...system.git import clone
from ...system.git.folders import shallow_edge
from .commit_events import commit_events
from .events import Timeline, TimelineEvent
from .record_events import record_events


def timeline(workspace: Workspace) -> Timeline:
    """Every event. Only the first call for a commit reads the records that it changed."""
    index, project = workspace.index, workspace.project
    indexed, records, commits, links = index.at_once(
        lambda: (
            index.files(*layout.RECORDS),
            index.summaries(RECORD),
            index.summaries(COMMIT),
            index.links(),
        )
    )
    events, caveats = record_events(project, workspace.cache_folder, indexed, records, links)
    events.reverse()
    events += commit_events(commits, links, {one.credit.commit for one in events})
    places = _places(project.root)
    events.sort(key=lambda one: (-one.credit.time, places.get(one.credit.commit, 0)))
    if (top := git.toplevel(project.root)) is None:
        caveats.append("this is not a git repository, so nothing says when or by whom")
    elif shallow_edge(top):
        caveats.append(f"this is a shallow clone, so earlier history is missing; {clone.UNSHALLOW}")
    return Timeline(events, caveats)


def recent(workspace: Workspace, limit: int) -> list[TimelineEvent]:
    """The newest events. One may lack a date, as all do without git."""
    return timeline(workspace).events[:limit]


def _places(root: str) -> dict[str, int]:
    """Children before their parents, which orders the commits of one second."""
    try:
        listed = git.run(root, "rev-list", "--date-order", "HEAD", "--") if git.head(root) else ""
    except git.GitError:  # The index has reported it.
        return {}
    return {commit: at for at, commit in enumerate(listed.split())}
