"""Edits to the user's own files: shown as a diff, then made all together or not at all."""

import contextlib
import difflib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from ..system import files, transaction
from ..system.errors import BadInput, Refused
from ..system.line_edits import lines_of


class Stale(Refused):
    """A file is no longer what the edit was planned on."""


@dataclass(frozen=True)
class Edit:
    """The planned creation, change or removal of one file."""

    path: str
    """From the root, after symlinks."""
    before: str | None
    after: str | None
    """In both, None stands for no file. If they are equal, the file must only stay as it is."""

    @property
    def action(self) -> str:
        return "create" if self.before is None else "remove" if self.after is None else "change"

    def diff(self, context: int) -> list[str]:
        """Unified, without the two lines that name the file."""
        before, after = _lines(self.before), _lines(self.after)
        # In a long text difflib is slow, and takes frequent lines such as fields for changed.
        start = max(_shared(before, after) - context, 0)
        before, after = before[start:], after[start:]
        end = -max(_shared(before[context:][::-1], after[context:][::-1]) - context, 0) or None
        lines = list(difflib.unified_diff(before[:end], after[:end], lineterm="", n=context))[2:]
        return [_shifted(line, start) if line.startswith("@@") else line for line in lines]


def _shared(first: list[str], second: list[str]) -> int:
    return len(list(takewhile(bool, map(str.__eq__, first, second))))


def _shifted(hunk_header: str, lines: int) -> str:
    return re.sub(r"(?<=[-+])\d+", lambda number: str(int(number[0]) + lines), hunk_header)


def _lines(text: str | None) -> list[str]:
    return lines_of((text or "").removeprefix("\ufeff"))


def apply(root: str, edits: Sequence[Edit]) -> None:
    """Raises Stale if a file no longer has the content that the edit was planned on."""
    contents = {
        files.relative(str(_target(root, edit)), root): (
            None if edit.after is None else edit.after.encode()
        )
        for edit in edits
        if edit.before != edit.after
    }
    with transaction.writing(root, (os.path.dirname(edit.path) for edit in edits)):
        _check(root, edits)
        # Once more at the last moment: an editor takes no lock, and may have saved meanwhile.
        transaction.commit(root, contents, lambda: _check(root, edits))


def _target(root: str, edit: Edit) -> Path:
    return Path(os.path.normpath(os.path.join(root, edit.path)))


def _check(root: str, edits: Sequence[Edit]) -> None:
    for edit in edits:
        target = _target(root, edit)
        with transaction.naming(edit.path):
            now = target.read_bytes() if target.is_file() else None
        shown = None if edit.before is None else edit.before.encode()
        if now != shown or os.path.realpath(target) != str(target):
            raise Stale(f"{edit.path} changed after it was shown, so nothing was written; retry")
        if now is not None and edit.before != edit.after and not _is_writable(target):
            raise BadInput(f"{edit.path} is read-only, so nothing was written; make it writable")


def _is_writable(target: Path) -> bool:
    # A rename would replace a read-only file, and root may write any.
    return os.access(target, os.W_OK) and bool(target.stat().st_mode & 0o222)


def remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()
