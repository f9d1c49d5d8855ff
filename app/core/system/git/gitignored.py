"""Keeping what git ignores out of the files that are meant to be committed."""

import os
from collections.abc import Iterable

from .. import files, git
from ..errors import Refused
from ..walk import is_ignored


def ignored_among(root: str, paths: Iterable[str]) -> set[str]:
    """Paths are absolute or from the root, and need not exist. Raises GitError.

    A nested repository answers for its own files, and the root's for that repository's folder.
    """
    own = git.toplevel(root)
    asked: dict[str, dict[str, set[str]]] = {}
    ignored = set()
    for path in paths:
        real = os.path.realpath(os.path.join(root, path))
        top = git.toplevel(os.path.dirname(real))
        if top is None and files.is_within(real, root):
            ignored |= {path} if is_ignored(root, files.relative(real, root)) else set()
        while top:
            asked.setdefault(top, {}).setdefault(real, set()).add(path)
            is_nested = own and top != own and files.is_within(top, own)
            real, top = top, git.toplevel(os.path.dirname(top)) if is_nested else None
    for top, names in asked.items():
        ignored.update(*(names[name] for name in check_ignore(top, names)))
    return ignored


def check_ignore(top: str, paths: Iterable[str]) -> list[str]:
    """Those of these absolute paths in one repository that git ignores. Raises GitError."""
    # With `./`, a name that starts with a colon is still a name.
    stdin = os.fsencode("".join(f".{path[len(top) :]}\0" for path in paths))
    found = git.GitCall(top, ("check-ignore", "-z", "--stdin"), stdin=stdin).output(ok=(0, 1))
    return [top + name[1:] for name in os.fsdecode(found).split("\0")[:-1]]


def may_be_committed(root: str, path: str) -> bool:
    """It is in the project or in some repository, and is not ignored there."""
    real = os.path.realpath(os.path.join(root, path))
    is_inside = files.is_within(real, root) or git.toplevel(os.path.dirname(real)) is not None
    return is_inside and not ignored_among(root, [real])


def check_copy(root: str, source: str, target: str, fix: str) -> None:
    """Refuses to take text from an ignored file into one that may be committed."""
    if source and ignored_among(root, [source]) and may_be_committed(root, target):
        raise Refused(f"git ignores {source}, so its text is not copied into {target}; {fix}")
