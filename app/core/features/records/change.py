"""A planned change to a project's records, and the files and members that plans start from."""

from collections.abc import Sequence
from typing import NamedTuple

from ...project import edits, project_file
from ...project.edits import Edit
from ...project.project import Member, Project
from ...project.project_file import ProjectFile
from ...system import files, transaction

CONTEXT_LINES = 3
DEFAULT_CONTEXTS = ("context", "why")


class RecordPlan(NamedTuple):
    root: str
    summary: str
    """What it does or, without edits, why there is nothing to do."""
    steps: Sequence[Edit] = ()
    """The edits, and the files that must stay as they are for them to be right."""
    entry: str = ""
    """The id that the entry has afterwards."""
    notes: Sequence[str] = ()

    @property
    def edits(self) -> list[Edit]:
        return [step for step in self.steps if step.before != step.after]

    def write(self) -> None:
        edits.apply(self.root, self.steps)


def finish_interrupted(project: Project) -> None:
    """Call it before planning a change that may be written."""
    transaction.recover(project.root, contexts_of(project))


def contexts_of(project: Project) -> Sequence[str]:
    """Before `ktw init`, the folders that it would choose from."""
    return [member.context for member in project.members if member.context] or DEFAULT_CONTEXTS


def read(project: Project, path: str) -> ProjectFile:
    file = project_file.read(
        project.root, path, members=project.boundaries, limit=files.MAX_FILE_BYTES
    )
    file.check_merged()
    return file


def member_named(project: Project, name: str) -> Member:
    return next((one for one in project.members if one.name == name), project.members[0])
