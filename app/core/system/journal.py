"""The journal of a transaction, and recovery after its writer was killed."""

import contextlib
import glob
import json
import os
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from . import atomic, files, git, notices

TEMPORARY = ".ktw-*.tmp"
POINTER = "elsewhere"
"""In a temporary folder at the root: the folder that holds the draft of the same name."""
_JOURNAL, _IGNORE = "journal.json", ".gitignore"
_ABANDONED_SECONDS = 60


class JournalStep(NamedTuple):
    """One rename out of a draft folder, or one removal."""

    path: str
    name: str
    """In the draft folder."""
    before: str
    """The `state_of` what it replaces."""
    is_removal: bool

    def make(self, root: str, draft: Path) -> None:
        if self.is_removal:
            Path(root, self.path).unlink()
        else:
            atomic.move(draft / self.name, Path(root, self.path))

    def is_made(self, root: str, draft: Path) -> bool:
        return not os.path.lexists(Path(root, self.path) if self.is_removal else draft / self.name)


def state_of(path: Path) -> str:
    """A digest of what is at the path, or "" if nothing is."""
    if path.is_file():
        return files.blob_id(path.read_bytes())
    return "no file" if os.path.lexists(path) else ""


def temporary_name() -> str:
    return TEMPORARY.replace("*", os.urandom(6).hex())


def make_ignored(folder: Path) -> None:
    """Creates a folder that git ignores."""
    folder.mkdir()
    with open(folder / _IGNORE, "xb", buffering=0) as file:
        file.write(b"*\n")


def write(draft: Path, steps: Sequence[JournalStep]) -> None:
    with open(draft / _JOURNAL, "x", encoding="ascii") as file:
        json.dump([_journal_key(draft), steps], file)
    atomic.sync(draft / _JOURNAL)


def remove(leftover: Path) -> None:
    """The journal goes first, and what hides the rest from git goes last."""
    with contextlib.suppress(OSError):
        if leftover.is_dir() and not leftover.is_symlink():
            (leftover / _JOURNAL).unlink(missing_ok=True)
            for inner in leftover.iterdir():
                if inner.name != _IGNORE:
                    atomic.remove(inner)
        atomic.remove(leftover)


def leftovers(root: str, folders: Iterable[str] = ()) -> list[Path]:
    """The temporary files and folders in the root and `folders`, and those they point to."""
    at_root, found = _temporary_in(root), []
    for one in at_root:
        with contextlib.suppress(files.Unreadable, ValueError):
            place = files.read(str(one / POINTER), [root], files.MAX_CONFIG_BYTES).data
            found.append(Path(root, os.fsdecode(place), one.name))
    found += [one for folder in folders for one in _temporary_in(os.path.join(root, folder))]
    return [
        one
        for one in dict.fromkeys([*found, *at_root])
        if os.path.lexists(one) and files.is_within(os.path.realpath(one.parent), _outermost(root))
    ]


def recover(root: str, folders: Iterable[str], *, is_locked: bool) -> None:
    """Finishes or removes each leftover. Without locks, only its age shows that it is abandoned."""
    for leftover in leftovers(root, folders):
        with contextlib.suppress(FileNotFoundError):
            if is_locked or time.time() - leftover.lstat().st_mtime > _ABANDONED_SECONDS:
                _finish(root, leftover)
                remove(leftover)


def _finish(root: str, draft: Path) -> None:
    """Completes a change that had begun, except in files that were changed since."""
    steps = _steps_in(draft)
    pending = [step for step in steps if not step.is_made(root, draft)]
    made = [step for step in steps if step not in pending]
    # Without any of these, it had not begun, or has been taken back.
    if not (pending and any(state_of(Path(root, one.path)) != one.before for one in made)):
        return
    changed = []
    for step in pending:
        target = Path(root, step.path)
        if target.parent.is_dir() and state_of(target) == step.before:
            step.make(root, draft)
        else:
            changed.append(step.path)
    paths = ", ".join(step.path for step in steps if step.path not in changed)
    rest = f"; it skipped {', '.join(changed)}, which had changed since" * bool(changed)
    notices.tell(f"finished an interrupted change to {paths}{rest}")


def _steps_in(draft: Path) -> list[JournalStep]:
    try:
        key, steps = json.loads(files.read(str(draft / _JOURNAL), [os.path.realpath(draft)]).data)
        return [JournalStep(*step) for step in steps] if key == _journal_key(draft) else []
    except (files.Unreadable, OSError, ValueError, TypeError, RecursionError):
        return []


def _journal_key(draft: Path) -> int:
    """Nobody can set a ctime, so a journal that arrives with a clone writes nothing."""
    return (draft / _IGNORE).lstat().st_ctime_ns


def _outermost(root: str) -> str:
    """A sub-project may lie beside its root."""
    return git.toplevel(root) or root


def _temporary_in(folder: str) -> list[Path]:
    return [Path(folder, name) for name in sorted(glob.glob(TEMPORARY, root_dir=folder))]
