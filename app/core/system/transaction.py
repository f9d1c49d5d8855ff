"""Changing several files of the working tree: all or none, even if the writer is killed.

The new files are made in a temporary folder that git ignores, and then moved into place.
"""

import contextlib
import errno
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from . import atomic, files, journal
from .errors import BadInput
from .journal import JournalStep
from .lock import folder_locked


@contextlib.contextmanager
def writing(root: str, folders: Iterable[str] = ()) -> Iterator[None]:
    """Locks the root, and first recovers what killed writers left there and in `folders`."""
    with folder_locked(root) as is_locked:
        journal.recover(root, folders, is_locked=is_locked)
        yield


def recover(root: str, folders: Iterable[str] = ()) -> None:
    """Call it before planning a write, so that the plan does not start from half of another."""
    if journal.leftovers(root, folders := list(folders)):
        with writing(root, folders):
            pass


def commit(
    root: str, contents: Mapping[str, bytes | None], check: Callable[[], None] = lambda: None
) -> None:
    """Call it while `writing`. Paths are from the root, and None removes a file.

    The new content and the old are both on disk before `check` and the first rename, so neither
    finishing nor undoing needs any more space.
    """
    if not contents:
        return
    with contextlib.ExitStack() as cleanup:
        with naming(first := next(iter(contents))):
            draft = _draft_folder(root, [Path(root, path) for path in contents], cleanup)
        steps: dict[str, JournalStep] = {}
        for path, content in contents.items():
            with naming(path):
                _stage(root, path, content, draft, steps)
        if len(steps) > 1:
            with naming(first):
                journal.write(draft, list(steps.values()))
        check()
        with contextlib.ExitStack() as undo:
            for step in steps.values():
                undo.callback(_undo, root, draft, step)
                with naming(step.path):
                    step.make(root, draft)
                    atomic.sync(Path(root, step.path).parent)
            undo.pop_all()


@contextlib.contextmanager
def naming(path: str) -> Iterator[None]:
    """Turns an OSError into an error that names the path."""
    try:
        yield
    except OSError as error:
        raise BadInput(
            f"{path} could not be written: {error.strerror}; nothing was changed"
        ) from None


def _draft_folder(root: str, targets: list[Path], cleanup: contextlib.ExitStack) -> Path:
    """As near to the targets as can be, since a rename stays within one mount."""
    parent = Path(os.path.commonpath([target.parent for target in targets]))
    while not parent.is_dir():
        parent = parent.parent
    draft = parent / journal.temporary_name()
    if parent != Path(root):
        # The next writer looks in the root, wherever it is going to write itself.
        with contextlib.suppress(OSError):
            cleanup.callback(journal.remove, pointer := Path(root, draft.name))
            journal.make_ignored(pointer)
            (pointer / journal.POINTER).write_bytes(os.fsencode(files.relative(str(parent), root)))
    cleanup.callback(journal.remove, draft)
    journal.make_ignored(draft)
    return draft


def _stage(
    root: str, path: str, content: bytes | None, draft: Path, steps: dict[str, JournalStep]
) -> None:
    """A folder that is new is renamed whole, with all its files."""
    target = moved = Path(root, path)
    while not os.path.lexists(moved.parent):
        moved = moved.parent
    if not moved.parent.is_dir():
        raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR))
    key = files.relative(str(moved), root)
    step = JournalStep(key, str(len(steps)), journal.state_of(moved), is_removal=content is None)
    step = steps.setdefault(key, step)
    if target.is_file():
        _write(draft / f"{step.name}.old", target.read_bytes(), target)
    if content is not None:
        staged = draft / step.name / target.relative_to(moved)
        staged.parent.mkdir(parents=True, exist_ok=True)
        _write(staged, content, target)
        for folder in staged.parents[: len(target.parts) - len(moved.parts)]:
            atomic.sync(folder)


def _write(path: Path, content: bytes, like: Path) -> None:
    with path.open("xb") as file:
        if like.is_file():
            status = like.stat()
            # Some file systems have neither owners nor modes.
            with contextlib.suppress(OSError):
                os.fchown(file.fileno(), status.st_uid, status.st_gid)
            with contextlib.suppress(PermissionError):
                os.fchmod(file.fileno(), stat.S_IMODE(status.st_mode))
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _undo(root: str, draft: Path, step: JournalStep) -> None:
    target = Path(root, step.path)
    with contextlib.suppress(OSError):
        if not step.is_made(root, draft):
            return
        if step.before:
            atomic.move(draft / f"{step.name}.old", target)
        else:
            atomic.move(target, draft / step.name)
