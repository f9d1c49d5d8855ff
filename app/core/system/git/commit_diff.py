"""What a commit changed, as git's own diff, within bounds."""

from collections.abc import Sequence
from typing import NamedTuple

from .. import git
from ..errors import BadInput
from . import clone
from .folders import shallow_edge

MAX_LINES, MAX_LINES_A_FILE = 2_000, 400
_MAX_BYTES = 1_000_000
_SECONDS = 10.0
# Git takes a larger file for binary, and does not compare its lines.
_SETTINGS = ("-c", "core.bigFileThreshold=2m", "-c", "core.quotePath=false")
_DIFF = (
    *("diff-tree", "-r", "--root", "--patch", "--no-commit-id", "--no-prefix", "-M", "-l400"),
    *("--no-ext-diff", "--no-textconv", "--no-color", "--submodule=short"),
)
_NOTES = {"new file": "new", "deleted file": "deleted", "new mode": "mode changed"}


class FileDiff(NamedTuple):
    """The path is from the top of the repository."""

    path: str
    notes: Sequence[str]
    """Such as "new", or "renamed from a.py"."""
    lines: Sequence[str]
    """Its hunks. Each line starts with git's sign, or with `@@`."""
    unshown: int


class CommitDiff(NamedTuple):
    """Against the first parent."""

    files: Sequence[FileDiff]
    is_cut: bool
    is_merge: bool


def commit_diff(folder: str, commit: str) -> CommitDiff:
    """By its full hash. Raises BadInput, which names the cause and any cure."""
    top = git.toplevel(folder) or folder
    if commit in shallow_edge(top):
        raise BadInput(f"this shallow clone lacks the commit before it; {clone.UNSHALLOW}")
    try:
        parents = git.run(top, "rev-list", "--parents", "-1", commit, "--").split()[1:]
        call = git.GitCall(top, [*_SETTINGS, *_DIFF, *parents[:1], commit, "--"], seconds=_SECONDS)
        patch = call.output(limit=_MAX_BYTES)
    except git.GitError as error:
        raise BadInput(clone.explained(top, error)) from error
    parts = f"\n{patch.decode(errors='replace')}".removesuffix("\n").split("\ndiff --git ")[1:]
    found: list[FileDiff] = []
    room = MAX_LINES
    for part in parts:
        if room > 0:
            found.append(_file_diff(part, min(room, MAX_LINES_A_FILE)))
            room -= len(found[-1].lines) + 1
    return CommitDiff(found, len(found) < len(parts) or len(patch) >= _MAX_BYTES, len(parents) > 1)


def _file_diff(part: str, room: int) -> FileDiff:
    header, sign, hunks = part.partition("\n@@")
    names, *fields = header.split("\n")
    path, notes = names[len(names) // 2 + 1 :], []  # Both names are the same, but in a rename.
    for field in fields:
        notes += [note for start, note in _NOTES.items() if field.startswith(start)]
        if field.startswith("rename from "):
            notes.append(field.replace("rename", "renamed", 1))
        elif field.startswith("rename to "):
            path = field.removeprefix("rename to ")
        elif field.startswith("Binary files "):
            notes.append("binary or very large")
    lines = (sign[1:] + hunks).split("\n") if sign else []
    shown = [line.removesuffix("\r") for line in lines[:room]]
    return FileDiff(path, notes, shown, len(lines) - len(shown))
