"""Where git keeps a checkout's state. It is read from git's files, since every search needs it."""

import contextlib
import os
from collections.abc import Callable
from typing import NamedTuple


class GitFolders(NamedTuple):
    """A checkout's own git folder, and the common one. They differ only in a linked worktree."""

    own: str
    common: str


def git_folders(top: str) -> GitFolders:
    own = _pointed_to(os.path.join(top, ".git")) or os.path.join(top, ".git")
    return GitFolders(own, _pointed_to(os.path.join(own, "commondir")) or own)


def worktrees(top: str) -> list[str]:
    """Every checkout of this repository that git knows of."""
    common = git_folders(top).common
    links = [common]
    with contextlib.suppress(OSError):
        for entry in os.scandir(os.path.join(common, "worktrees")):
            links.append(_pointed_to(os.path.join(entry.path, "gitdir")))
    return [os.path.dirname(link) for link in links if os.path.basename(link) == ".git"]


def linked_checkout(git_folder: str) -> str:
    """The top of the worktree that this folder of git's is for. Empty unless it points back."""
    link = git_folder and _pointed_to(f"{git_folder}/gitdir", os.path.normpath)
    # Resolving symlinks is slow, and git has usually done it.
    is_mutual = link and (
        _pointed_to(link, os.path.normpath) == git_folder or _pointed_to(link) == git_folder
    )
    return os.path.dirname(link) if is_mutual else ""


def shallow_edge(top: str) -> frozenset[str]:
    """A shallow clone's oldest commits, which seem to have written everything."""
    return frozenset(git_text(os.path.join(git_folders(top).common, "shallow")).split())


def _pointed_to(path: str, resolve: Callable[[str], str] = os.path.realpath) -> str:
    target = git_text(path).removeprefix("gitdir: ").rstrip("\r\n")
    return target and resolve(os.path.join(os.path.dirname(path), target))


def git_text(path: str) -> str:
    """One of git's small files. Empty if it cannot be read."""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""
