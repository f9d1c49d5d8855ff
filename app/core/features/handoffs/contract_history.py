"""Which of the contract's fields were ever committed, and should therefore still be there."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from ...system import files, git
from ...system.git import clone, history, objects
from ...system.git import folders as git_folders

_REVERT = re.compile(r'^(?:Revert "|revert(?:\(.*\))?!?: |This reverts commit [0-9a-f]{7})', re.M)


class CommittedMarkers(NamedTuple):
    """The marker files in git's history, by their paths from the project's root."""

    markers: dict[str, str]
    """Each with the commit that added it. One that a revert took out again is not among them."""
    unread: str = ""
    """Why this clone shows only a part of the history, and how to get the rest."""


def committed_markers(root: str, folders: Sequence[str]) -> CommittedMarkers:
    """Only marker files count, since a stray file may be removed again. Raises GitError."""
    if (head := git.head(root)) is None:
        return CommittedMarkers({})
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
        if not (error.code and (fix := clone.partial_fix(root))):
            raise
        options = ("-r", "-z", "--name-only", "--full-name", head)
        listed = git.run(root, "ls-tree", *options, "--", *folders, variables=objects.LITERAL)
        markers = dict.fromkeys(filter(None, listed.split("\0")), head)
        return CommittedMarkers(_from_root(root, markers), f"this is a partial clone, so {fix}")
    is_shallow = git_folders.shallow_edge(git.toplevel(root) or root)
    unread = f"this is a shallow clone, so {clone.UNSHALLOW}" if is_shallow else ""
    return CommittedMarkers(_from_root(root, _not_reverted(log)), unread)


def _not_reverted(log: Sequence[history.CommitInfo]) -> dict[str, str]:
    """The log has the newest commit first."""
    markers: dict[str, str] = {}
    reverted = set()
    for one in log:
        for status, path in re.findall(r"([AD])\0([^\0]+)\0", one.changes):
            if path in markers or path in reverted:
                continue
            if status == "A":
                markers[path] = one.commit
            elif _REVERT.search(f"{one.subject}\n{one.body}"):
                reverted.add(path)
    return markers


def _from_root(root: str, by_path: dict[str, str]) -> dict[str, str]:
    top = git.toplevel(root) or root
    return {files.relative(os.path.join(top, path), root): one for path, one in by_path.items()}
