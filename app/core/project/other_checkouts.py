"""The handoffs that topics wrote in other checkouts of this repository, and have not merged.

Every search lists them, so this reads git's files and starts no process.
"""

import contextlib
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..system import files, git
from ..system.git.folders import git_folders, linked_checkout

WORKTREES = ".ktw-worktrees"
"""In the main checkout, the folder of the worktrees that ktw makes."""
MARK = "ktw-topic"
"""In git's folder for a worktree that a topic works in. Older files came with the checkout."""
KEPT_HANDOFFS = os.path.join("ktw", "kept-handoffs")
"""In git's common folder. It is laid out like a checkout, with those of removed worktrees."""


class OtherCheckout(NamedTuple):
    """A checkout's top folder, and the time from which its files are its own work."""

    top: str
    since_ns: int = 0


def of(root: str) -> list[OtherCheckout]:
    if (top := git.toplevel(root)) is None:
        return []
    own, common = git_folders(top)
    found: list[OtherCheckout] = []
    with contextlib.suppress(OSError):
        for name in sorted(os.listdir(linked := os.path.join(common, "worktrees"))):
            with contextlib.suppress(OSError):
                since = os.stat(f"{linked}/{name}/{MARK}").st_mtime_ns
                if f"{linked}/{name}" == own and os.path.basename(common) == ".git":
                    found.insert(0, OtherCheckout(os.path.dirname(common)))
                elif (other := linked_checkout(f"{linked}/{name}")) not in ("", top):
                    found.append(OtherCheckout(other, since))
    if os.path.isdir(kept := os.path.join(common, KEPT_HANDOFFS)):
        found.append(OtherCheckout(kept))
    return found


def unmerged(root: str, others: list[OtherCheckout], store: str) -> Iterator[tuple[str, str]]:
    """The path and stamp of each file that this store has only in one of the others."""
    inside = files.relative(store, git.toplevel(root) or root)
    known: dict[str, set[str]] = {}
    for top, since in others if not inside.startswith("..") else ():
        for month in _entries(f"{top}/{inside}"):
            with contextlib.suppress(OSError):
                if month.is_symlink() or month.stat().st_mtime_ns < since:
                    continue
                if month.name not in known:
                    known[month.name] = {one.name for one in _entries(f"{store}/{month.name}")}
                folder = files.relative(month.path, root)
                for name in sorted(set(os.listdir(month)) - known[month.name]):
                    status = os.lstat(f"{month.path}/{name}")
                    if name.endswith(".json") and status.st_mtime_ns >= since:
                        known[month.name].add(name)
                        yield f"{folder}/{name}", files.stat_stamp(status)


def same_folders(root: str, folders: Iterable[str]) -> list[str]:
    """These folders of this checkout, in each of the others."""
    top, others = git.toplevel(root) or root, of(root)
    inside = [os.path.relpath(one, top) for one in folders if files.is_within(one, top)]
    return [os.path.join(other.top, one) for other in others for one in inside]


def counterpart(root: str, folder: str) -> str:
    """For a folder of another checkout, the same one in this checkout. Both are from the root."""
    path = os.path.normpath(os.path.join(root, folder))
    around = [one.top for one in of(root) if files.is_within(path, one.top)]
    own, top = git.toplevel(root) or root, max(around, key=len, default="")
    if not top or (files.is_within(path, own) and len(own) > len(top)):
        return folder
    return files.relative(os.path.join(own, os.path.relpath(path, top)), root)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return []
