"""Edits to the user's own files: shown as a diff, then made all together or not at all."""

import contextlib
import difflib
import os
import re
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from ..errors import BadInput, Refused
from ..repo.store import folder_locked


class Stale(Refused):
    """A file is no longer what the edit was planned on."""


@dataclass(frozen=True)
class Edit:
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
    lines = re.split(r"\r\n|\r|\n", (text or "").removeprefix("\ufeff"))
    return lines if lines[-1] else lines[:-1]


def apply(root: str, edits: Sequence[Edit]) -> None:
    """Only onto the very content that was shown.

    The new content and the old are both on disk before the first rename, so neither going on
    nor going back needs any more space.
    """
    with folder_locked(root), contextlib.ExitStack() as cleanup:
        _check(root, edits)
        steps = []
        for edit in (edit for edit in edits if edit.before != edit.after):
            target = _target(root, edit)
            with _naming(edit):
                _make_folder(target.parent, cleanup)
                new, old = (_staged(target, text, cleanup) for text in (edit.after, edit.before))
            steps.append((edit, target, new, old))
        _check(root, edits)  # An editor takes no lock, and may have saved meanwhile.
        with contextlib.ExitStack() as undo:
            for edit, target, new, old in steps:
                undo.callback(_put_back, target, old)
                with _naming(edit):
                    _put(target, new)
            undo.pop_all()


def _target(root: str, edit: Edit) -> Path:
    return Path(os.path.normpath(os.path.join(root, edit.path)))


def _check(root: str, edits: Sequence[Edit]) -> None:
    for edit in edits:
        target = _target(root, edit)
        with _naming(edit):
            now = target.read_bytes() if target.is_file() else None
        shown = None if edit.before is None else edit.before.encode()
        if now != shown or os.path.realpath(target) != str(target):
            raise Stale(f"{edit.path} changed after it was shown, so nothing was written; redo it")
        if now is not None and edit.before != edit.after and not _is_writable(target):
            raise BadInput(f"{edit.path} is read-only, so nothing was written; make it writable")


def _is_writable(target: Path) -> bool:
    # A rename would replace a read-only file, and root may write any.
    return os.access(target, os.W_OK) and bool(target.stat().st_mode & 0o222)


@contextlib.contextmanager
def _naming(edit: Edit) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(
            f"{edit.path} could not be written ({error.strerror}), so nothing was; "
            "mend that and redo it"
        ) from None


def _make_folder(folder: Path, cleanup: contextlib.ExitStack) -> None:
    """It goes again if it stays empty."""
    if not folder.is_dir():
        _make_folder(folder.parent, cleanup)
        folder.mkdir()
        cleanup.callback(remove_if_empty, folder)


def remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()


def _staged(target: Path, text: str | None, cleanup: contextlib.ExitStack) -> Path | None:
    if text is None:
        return None
    staged = target.with_name(f".ktw-{os.urandom(6).hex()}.tmp")
    with staged.open("xb") as file:
        cleanup.callback(staged.unlink, missing_ok=True)
        if target.exists():
            status = target.stat()
            with contextlib.suppress(PermissionError):
                os.fchown(file.fileno(), status.st_uid, status.st_gid)
            os.fchmod(file.fileno(), stat.S_IMODE(status.st_mode))
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())
    return staged


def _put(target: Path, staged: Path | None) -> None:
    if staged:
        staged.replace(target)
    else:
        target.unlink()


def _put_back(target: Path, old: Path | None) -> None:
    # It fails for the file that could not be replaced, which needs no undoing.
    with contextlib.suppress(OSError):
        _put(target, old)
