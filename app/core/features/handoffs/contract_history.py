"""Which of the contract's rows were ever committed, and should therefore still be there."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from ...system import files, git
from ...system.git import clone, history, objects
from ...system.git import folders as git_folders

_REVERT = re.compile(r'^(?:Revert "|revert(?:\(.*\))?!?: |This reverts commit [0-9a-f]{7})', re.M)


class Committed(NamedTuple):
    """Paths are from the project's root."""

    seals: dict[str, str]
    """Each with the commit that added it. One that a revert took out again is not among them."""
    unread: str = ""
    """Why this clone shows only a part of the history, and how to get the rest."""


def committed_seals(root: str, folders: Sequence[str]) -> Committed:
    """Only seals count: a stray file that was committed may be removed again. Raises GitError."""
    if (head := git.head(root)) is None:
        return Committed({})
    try:
        log = history.log(
            root,
            paths=folders,
            with_body=True,
            name_status=True,
            diff_filter="AD",
            no_renames=True,
            full_history=True,
            topo_order=True,
        )
    except git.GitError as error:
        if not (error.code and (cure := clone.partial_fix(root))):
            raise
        options = ("-r", "-z", "--name-only", "--full-name", head)
        listed = git.run(root, "ls-tree", *options, "--", *folders, variables=objects.LITERAL)
        seals = dict.fromkeys(filter(None, listed.split("\0")), head)
        return Committed(_from_root(root, seals), f"this is a partial clone, so {cure}")
    is_shallow = git_folders.shallow_edge(git.toplevel(root) or root)
    unread = f"this is a shallow clone, so {clone.UNSHALLOW}" if is_shallow else ""
    return Committed(_from_root(root, _standing(log)), unread)


def _standing(log: Sequence[history.CommitInfo]) -> dict[str, str]:
    """The log has the newest commit first."""
    seals: dict[str, str] = {}
    reverted = set()
    for one in log:
        for status, path in re.findall(r"([AD])\0([^\0]+)\0", one.changes):
            if path in seals or path in reverted:
                continue
            if status == "A":
                seals[path] = one.commit
            elif _REVERT.search(f"{one.subject}\n{one.body}"):
                reverted.add(path)
    return seals


def _from_root(root: str, by_path: dict[str, str]) -> dict[str, str]:
    top = git.toplevel(root) or root
    return {files.relative(os.path.join(top, path), root): one for path, one in by_path.items()}
