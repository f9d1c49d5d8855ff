"""What a commit changed, as git's own diff, within bounds."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, cast

from .. import git
from ..errors import BadInput
from . import clone
from .folders import shallow_edge

if TYPE_CHECKING:
    from git import Diff

MAX_LINES, MAX_LINES_A_FILE = 2_000, 400
_MAX_BYTES = 1_000_000
_SECONDS = 10.0
# Git takes a larger file for binary, and does not compare its lines.
_SETTINGS = ("-c", "core.bigFileThreshold=2m", "-c", "core.quotePath=false")
_OPTIONS = {"l": 400, "no_commit_id": True, "no_textconv": True, "submodule": "short"}


class FileDiff(NamedTuple):
    """The changes to one file, whose path is from the top of the repository."""

    path: str
    notes: Sequence[str]
    """Such as "new", or "renamed from a.py"."""
    lines: Sequence[str]
    """Its hunks. Each line starts with git's sign, or with `@@`."""
    unshown: int


class CommitDiff(NamedTuple):
    """The files that a commit changed, compared with its first parent."""

    files: Sequence[FileDiff]
    is_cut: bool
    is_merge: bool


def commit_diff(folder: str, commit: str) -> CommitDiff:
    """By its full hash. Raises BadInput, which names the cause and any fix."""
    from .gitpython import GitCommands, diffs

    top = git.toplevel(folder) or folder
    if commit in shallow_edge(top):
        raise BadInput(f"this shallow clone lacks the commit before it; {clone.UNSHALLOW}")
    commands = GitCommands(top, _SETTINGS, seconds=_SECONDS, limit=_MAX_BYTES)
    try:
        parents = commands.rev_list(commit, "--", parents=True, max_count=1).split()[1:]
        changed = diffs(commands, next(iter(parents), None), commit, **_OPTIONS)
    except git.GitError as error:
        raise BadInput(clone.explained(top, error)) from error
    found: list[FileDiff] = []
    room = MAX_LINES
    for diff in changed:
        if room > 0:
            found.append(_file_diff(diff, min(room, MAX_LINES_A_FILE)))
            room -= len(found[-1].lines) + 1
    return CommitDiff(found, len(found) < len(changed) or commands.is_cut, len(parents) > 1)


def _file_diff(diff: "Diff", room: int) -> FileDiff:
    patch = cast(bytes, diff.diff).decode(errors="replace")
    notes = {
        "new": diff.new_file,
        "deleted": diff.deleted_file,
        "mode changed": diff.a_mode and diff.b_mode and diff.a_mode != diff.b_mode,
        f"renamed from {diff.rename_from}": diff.renamed_file,
        "binary or very large": patch.startswith("Binary files "),
    }
    lines = patch.removesuffix("\n").split("\n") if patch.startswith("@@") else []
    shown = [line.removesuffix("\r") for line in lines[:room]]
    path = diff.b_path or diff.a_path or ""
    return FileDiff(path, [note for note in notes if notes[note]], shown, len(lines) - len(shown))
