"""Choosing the project of an MCP call, from the server's start folder and the client's roots."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from ..system import files, git
from ..system.errors import BadInput
from ..system.git.folders import git_folders
from .project import NO_PROJECT, is_project, locate


class RootChoice(NamedTuple):
    """The folder that an MCP call is about."""

    folder: str
    others: Sequence[str] = ()
    """The client's other projects, which are not read."""


def choose(start: str, roots: Sequence[str], *, is_named: bool) -> RootChoice:
    """A folder that was named with -C gives way only to another worktree of its repository."""
    folders = [os.path.dirname(one) if os.path.isfile(one) else one for one in roots]
    folders = [os.path.realpath(one) for one in folders]
    followed = [found for one in folders if (found := _counterpart(start, one))]
    projects = [one for one in folders if is_project(one)]
    if followed:
        folder = followed[0]
    elif is_named or not roots or (not projects and _is_inside(start, folders)):
        folder = start
    else:
        folder = (projects or folders)[0]
    if not is_project(folder):
        fix = "start the agent in one, or the server with `ktw mcp -C DIR`"
        raise BadInput(f"{folder} {NO_PROJECT}; {fix}")
    top = git.toplevel(folder)
    others = {locate(one): None for one in projects if not top or git.toplevel(one) != top}
    return RootChoice(folder, [] if is_named else [one for one in others if one != locate(folder)])


def _is_inside(start: str, folders: Sequence[str]) -> bool:
    return any(files.is_within(start, folder) for folder in folders)


def _counterpart(start: str, root: str) -> str:
    """The start's own place in the root's checkout, if that is of the same repository."""
    ours, theirs = git.toplevel(start), git.toplevel(root)
    if not (ours and theirs and os.path.isdir(root)):
        return ""
    if os.path.realpath(git_folders(ours).common) != os.path.realpath(git_folders(theirs).common):
        return ""
    same = os.path.normpath(os.path.join(theirs, os.path.relpath(start, ours)))
    return same if files.is_within(same, root) and os.path.isdir(same) else root
