"""Telling git to merge records with ktw: in `.gitattributes`, and in the clone's own config."""

import os
import posixpath
import re
from typing import NamedTuple

from ...agents import blocks
from ...project import project_file
from ...project.project import Project
from ...system import git
from ...system.errors import BadInput
from .setup import SetupEdit

KEY = "merge.ktw.driver"
ADD, REMOVE = "add", "remove"

_ATTRIBUTES = ".gitattributes"
_PROGRAM = "ktw entry merge-file"
# After a driver fails, git keeps our side alone, with no markers. So on any other exit code, such
# as that of a missing or older ktw, git's own merge runs.
COMMAND = (
    f"{_PROGRAM} --marker-size %L -- %O %A %B %P; case $? in 0) ;; 3) exit 1;; "
    "*) git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1;; esac"
)


class DriverPlan(NamedTuple):
    """What adding or removing the merge driver would change."""

    edits: tuple[SetupEdit, ...] = ()
    config: str | None = None
    """ADD or REMOVE, if git's config changes."""
    notes: tuple[str, ...] = ()


def applies_to(project: Project) -> bool:
    return bool(_contexts(project))


def plan_driver(project: Project, *, undo: bool = False) -> DriverPlan:
    """What stands in its way is a note, so that the rest of setup goes on."""
    if not git.toplevel(project.root) or not (undo or applies_to(project)):
        return DriverPlan()
    try:
        return _planned(project, undo)
    except (BadInput, blocks.CannotEdit) as error:
        cause = f"{_ATTRIBUTES}: {error}" if isinstance(error, blocks.CannotEdit) else error
        return DriverPlan(notes=(f"the merge driver is left as it is: {cause}",))


def _planned(project: Project, undo: bool) -> DriverPlan:
    file = project_file.read(project.root, _ATTRIBUTES)
    file.check_merged()
    if undo:
        text = file.text and blocks.removed(file.text)
    else:
        lines = [f"{_pattern(context)} merge=ktw" for context in _contexts(project)]
        text = blocks.added(file.text, "\n".join(["# ktw:begin", *lines, "# ktw:end"]))
    edits = (SetupEdit(file.path, file.holding(file.text), file.holding(text)),) * (
        text != file.text
    )
    if edits and file.path != _ATTRIBUTES:
        raise BadInput(f"git does not read {_ATTRIBUTES} through a symlink; make it a real file")
    if edits and file.text is not None and not os.stat(project.absolute(file.path)).st_mode & 0o222:
        raise BadInput(f"{_ATTRIBUTES} is read-only; make it writable")
    current = git.ask(project.root, "config", "--local", "--get", KEY)
    if current and not current.startswith(_PROGRAM):
        return DriverPlan(edits, None, (f"git's config has a different {KEY}, which is kept",))
    if undo:
        return DriverPlan(edits, REMOVE if current else None)
    return DriverPlan(edits, None if current == COMMAND else ADD)


def configure(root: str, change: str) -> None:
    arguments = ("--replace-all", KEY, COMMAND) if change == ADD else ("--unset-all", KEY)
    git.run(root, "config", "--local", *arguments)


def _contexts(project: Project) -> list[str]:
    """Those in this repository, and below the root."""
    top = git.toplevel(project.root)
    return [
        member.context
        for member in project.members
        if top and member.configured and member.context
        if member.context.split("/")[0] != ".." and member.context.isprintable()
        if git.toplevel(project.absolute(member.context)) == top
    ]


def _pattern(context: str) -> str:
    escaped = re.sub(r"[\\*?\[]", r"\\\g<0>", context).replace(" ", "[[:space:]]")
    return posixpath.normpath(f"/{escaped}/*.md")
