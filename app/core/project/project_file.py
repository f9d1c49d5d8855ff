"""One of the user's files as it is on disk, with its line ends and its byte order mark."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from ..system import conflicts, files
from ..system.errors import BadInput
from ..system.git import sparse
from ..system.line_edits import as_read
from .edits import Edit

_MAX_BYTES = 1_000_000
_BOM = "\ufeff"


class Outside(BadInput):
    """A path leads out of the project, or into `.git`."""


class NotCheckedOut(BadInput):
    """A sparse checkout leaves the file out, so writing it would lose its text."""


class ProjectFile(NamedTuple):
    """A file that is about to be edited, exactly as it is on disk."""

    path: str
    """From the root, after symlinks."""
    bom: str
    text: str | None
    """None if there is no such file."""

    def holding(self, text: str | None) -> str | None:
        return None if text is None else self.bom + text

    def edited(self, text: str | None) -> Edit:
        return Edit(self.path, self.holding(self.text), self.holding(text))

    def check_merged(self) -> None:
        if found := conflicts.find(as_read(self.text or "")):
            place = f"{self.path}:{found.lines[0]}"
            raise BadInput(f"{place}: {conflicts.UNRESOLVED}; resolve it first")


def real_path(root: str, name: str) -> str:
    return files.relative(os.path.realpath(os.path.join(root, name)), root)


def read(
    root: str, name: str, *, members: Sequence[str] = (), limit: int = _MAX_BYTES
) -> ProjectFile:
    """`members` are the sub-projects' folders, in which it may also lie."""
    path, folders = real_path(root, name), [root, *members]
    target = os.path.normpath(os.path.join(root, path))
    is_inside = any(files.is_within(target, folder) for folder in folders)
    if not is_inside or ".git" in path.casefold().split("/"):
        raise Outside(f"{name} leads out of the project through a symlink; make it a real file")
    try:
        data = files.read(target, folders).data
        if len(data) > limit:
            raise files.Unreadable(f"over {limit:,} bytes; shorten it")
        files.decode(data)
    except files.Missing:
        if sparse.absent_at(target):
            raise NotCheckedOut(f"{name} is outside the sparse checkout; {sparse.FIX}") from None
        return ProjectFile(path, "", None)
    except files.Unreadable as error:
        raise BadInput(f"{name}: {error}") from None
    text = data.decode()
    return ProjectFile(path, _BOM * text.startswith(_BOM), text.removeprefix(_BOM))


def check_spelling(root: str, name: str) -> None:
    """Two names that differ only in case cannot both be checked out on macOS."""
    folder = root
    for part in name.split("/"):
        if not os.path.lexists(os.path.join(folder, part)):
            for other in os.listdir(folder) if os.path.isdir(folder) else ():
                if other.casefold() == part.casefold():
                    found = files.relative(os.path.join(folder, other), root)
                    cause = f"agents do not read {found} with that letter case"
                    raise BadInput(f"{cause}; rename it to {part}")
        folder = os.path.join(folder, part)
