"""What a topic changed, committed or not, and the reasons that this touches."""

import contextlib
import os
from typing import NamedTuple

from ....system import files, git
from ....system.errors import KtwError, NotFound
from ...review.findings import Change, ChangeReview
from ...review.review import review_change
from ...stale.marks import MarkedWorkspace
from ..checkouts import (
    ProjectRepository,
    branch_in,
    folder_of,
    linked_git_folder,
    need_repository,
    tip_of,
    top_of,
)
from ..stored_topic import StoredTopic
from . import snapshot

MAX_PATCH_BYTES = 2_000_000
_MAX_COUNTED_FILES, _MAX_COUNTED_BYTES = 500, 1_000_000


class LineCount(NamedTuple):
    """Lines of text that were added and removed."""

    added: int
    removed: int

    def __str__(self) -> str:
        return f"+{self.added:,} −{self.removed:,}"


class FileOfChange(NamedTuple):
    """One file of a topic's change. Its path is from the top of the checkout."""

    path: str
    old_path: str | None
    """If it was renamed."""
    lines: LineCount | None
    """None for a binary file."""
    is_committed: bool


class TopicChanges(NamedTuple):
    """Everything in a topic's checkout that its target branch does not have."""

    folder: str
    """The project's root in that checkout."""
    target: str
    """Empty in the main checkout, where the change is all since the topic first started there."""
    base: str
    commits: list[tuple[str, str]]
    """Each one's hash and subject, oldest first."""
    files: list[FileOfChange]
    patch: str
    is_patch_whole: bool

    @property
    def lines(self) -> LineCount:
        return _sum([one.lines for one in self.files if one.lines])


class TopicReview(NamedTuple):
    """A topic's change beside its reasons."""

    changes: TopicChanges
    review: ChangeReview | None
    """None if no file has changed, or there is a fault."""
    fault: str = ""
    """Why the reasons could not be looked up."""


def placed_folder(root: str, topic: StoredTopic) -> str:
    if folder := folder_of(root, topic):
        return folder
    raise NotFound(f"{topic.name} has no work in progress; `ktw profile list` shows the topics")


def target_of(repository: ProjectRepository, topic: StoredTopic) -> str:
    """The branch that its worktree was made from, or else the main checkout's."""
    own = topic.checkout and topic.checkout.own
    return own.target if own and tip_of(repository.top, own.target) else branch_in(repository.main)


def _base(root: str, topic: StoredTopic, top: str, into: str) -> tuple[str, str]:
    """The target branch, and the last commit that is not the topic's work."""
    target = (into or target_of(need_repository(root), topic)) if linked_git_folder(top) else ""
    first = topic.checkout.base if topic.checkout else ""
    start = tip_of(top, target) or (first and git.commit_named(top, first)) or "HEAD"
    return target, git.ask(top, "merge-base", start, "HEAD") or git.head(top) or "HEAD"


def changes_of(root: str, topic: StoredTopic, into: str = "") -> TopicChanges:
    """It writes nothing into the repository."""
    need_repository(root)
    top = top_of(folder := placed_folder(root, topic))
    with snapshot.taken(top) as now:
        target, base = _base(root, topic, top, into)
        loose = set(now.names(now.head, now.tree))
        counts = _counts(now.run("diff-tree", "-r", "-z", "-M", "--numstat", base, now.tree))
        call = now.call("-c", "core.quotePath=false", "diff-tree", "-r", "-p", "-M", base, now.tree)
        patch = call.output(limit=MAX_PATCH_BYTES)
    log = git.run(top, "log", "-z", "--reverse", "--format=%H %s", f"{base}..{now.head}", "--")
    commits = [one.partition(" ")[::2] for one in log.split("\0")[:-1]]
    changed = [FileOfChange(new, old, n, loose.isdisjoint((new, old))) for new, old, n in counts]
    text, is_whole = patch.decode(errors="replace"), len(patch) < MAX_PATCH_BYTES
    return TopicChanges(folder, target, base, commits, changed, text, is_whole)


def review_of(root: str, topic: StoredTopic, into: str = "") -> TopicReview:
    changes = changes_of(root, topic, into)
    if not changes.files:
        return TopicReview(changes, None)
    try:
        with contextlib.closing(MarkedWorkspace(changes.folder)) as workspace:
            return TopicReview(changes, review_change(workspace, Change(changes.base)))
    except KtwError as error:
        return TopicReview(changes, None, str(error))


def lines_changed(root: str, topic: StoredTopic) -> LineCount | None:
    """For a row of a list, so it stores no snapshot. None if there is nothing to count in."""
    try:
        top = top_of(placed_folder(root, topic))
        _, base = _base(root, topic, top, "")
        counts = _counts(git.run(top, "diff-index", "-z", "-M", "--numstat", base, "--"))
        new = snapshot.untracked(top)[:_MAX_COUNTED_FILES]
    except KtwError:
        return None
    return _sum([*(n for *_, n in counts if n), *(_new_lines(top, path) for path in new)])


def _new_lines(top: str, path: str) -> LineCount:
    try:
        data = files.read(os.path.join(top, path), [top], _MAX_COUNTED_BYTES).data
    except files.Unreadable:
        data = b""
    lines = data.count(b"\n") + (data[-1:] not in (b"", b"\n"))
    return LineCount(0 if b"\0" in data else lines, 0)


def _counts(numstat: str) -> list[tuple[str, str | None, LineCount | None]]:
    """Each file's path, its old path and its lines."""
    fields, found = iter(numstat.split("\0")[:-1]), []
    for field in fields:
        added, removed, path = field.split("\t", 2)
        old, path = (None, path) if path else (next(fields), next(fields))
        found.append((path, old, None if added == "-" else LineCount(int(added), int(removed))))
    return found


def _sum(counts: list[LineCount]) -> LineCount:
    return LineCount(sum(one.added for one in counts), sum(one.removed for one in counts))
