"""Keeping what git ignores out of the files that are meant to be committed."""

import os
from collections.abc import Iterable

from .. import files, git
from ..errors import Refused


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
            from ..walk import is_ignored

            ignored |= {path} if is_ignored(root, files.relative(real, root)) else set()
        while top:
            asked.setdefault(top, {}).setdefault(f".{real[len(top) :]}", set()).add(path)
            is_nested = own and top != own and files.is_within(top, own)
            real, top = top, git.toplevel(os.path.dirname(top)) if is_nested else None
    for top, names in asked.items():
        stdin = os.fsencode("".join(f"{name}\0" for name in names))
        found = git.GitCall(top, ("check-ignore", "-z", "--stdin"), stdin=stdin).output(ok=(0, 1))
        ignored.update(*(names[name] for name in os.fsdecode(found).split("\0")[:-1]))
    return ignored


def may_be_committed(root: str, path: str) -> bool:
    """It is in the project or in some repository, and is not ignored there."""
    real = os.path.realpath(os.path.join(root, path))
    is_inside = files.is_within(real, root) or git.toplevel(os.path.dirname(real)) is not None
    return is_inside and not ignored_among(root, [real])


def check_copy(root: str, source: str, target: str, cure: str) -> None:
    """Refuses to take text from an ignored file into one that may be committed."""
    if source and ignored_among(root, [source]) and may_be_committed(root, target):
        raise Refused(f"git ignores {source}, so its text is not copied into {target}; {cure}")
