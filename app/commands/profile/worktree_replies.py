"""A topic's change, and a removed worktree, as text and as JSON."""

import shlex
from collections.abc import Iterator

from ...core.features.profiles.worktrees.changes import FileOfChange, TopicReview
from ...core.features.profiles.worktrees.removal import Removed
from ...core.features.review import wording
from ...core.features.review.text import review_lines
from ...core.system.text import counted
from ..reply import Line
from ..review_reply import review_json

_MAX_LISTED = 200
_MAX_KEPT_NAMES = 5


def change_lines(name: str, found: TopicReview, width: int) -> Iterator[Line]:
    change = found.changes
    scope = f"not in {change.target}" if change.target else f"since {change.base[:8]}"
    if not (change.files or change.commits):
        yield f"{name} has no changes {scope}"
        return
    sizes = f"{counted(len(change.files), 'file')} ({change.lines})"
    yield [(name, "title"), (f": {sizes} and {counted(len(change.commits), 'commit')} {scope}", "")]
    for commit, subject in change.commits[-_MAX_LISTED:]:
        yield [(f"  {commit[:8]} ", "id"), (subject, "")]
    yield from map(_file_line, change.files[:_MAX_LISTED])
    if more := len(change.files[_MAX_LISTED:]):
        yield [(f"  and {counted(more, 'more file')}", "muted")]
    if found.review:
        yield ""
        yield from [*review_lines(found.review, str, width)] or [[(wording.CLEAN, "")]]


def _file_line(file: FileOfChange) -> Line:
    path = f"{file.old_path} → {file.path}" if file.old_path else file.path
    uncommitted = (" · uncommitted" * (not file.is_committed), "warn")
    return [(f"  {path}", ""), (f" · {file.lines or 'binary'}", "muted"), uncommitted]


def change_notes(found: TopicReview) -> list[str]:
    if found.fault:
        return [f"the reasons could not be looked up: {found.fault}"]
    if not (review := found.review):
        return []
    base, folder = found.changes.base[:12], shlex.quote(found.changes.folder)
    listing = f"to list them, run `ktw why --diff {base} --all -C {folder}`"
    return [*review.hints, *[f"{wording.others(review)}; {listing}"] * bool(review.others)]


def change_json(found: TopicReview) -> dict[str, object]:
    change = found.changes
    return {
        "target": change.target or None,
        "base": change.base,
        **change.lines._asdict(),
        "commits": [{"id": commit, "subject": subject} for commit, subject in change.commits],
        "files": [
            {
                "path": one.path,
                "old_path": one.old_path,
                "added": one.lines and one.lines.added,
                "removed": one.lines and one.lines.removed,
                "committed": one.is_committed,
            }
            for one in change.files
        ],
        "review": found.review and review_json(found.review),
    }


def removed_lines(removed: Removed | None) -> Iterator[str]:
    if removed:
        yield f"removed the worktree {removed.path}"
        if removed.kept_folder:
            names = removed.kept_names[:_MAX_KEPT_NAMES] + ["…"] * bool(
                removed.kept_names[_MAX_KEPT_NAMES:]
            )
            yield f"what git does not track ({', '.join(names)}) is kept in {removed.kept_folder}"


def removed_json(removed: Removed | None) -> dict[str, object]:
    return {
        "removed_worktree": removed and {"path": removed.path, "branch": removed.branch},
        "kept_folder": removed and removed.kept_folder,
    }
