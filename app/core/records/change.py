"""A planned change to a project's records, and the files and members that plans start from."""

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import BadInput
from ..repo import files, sparse
from ..repo.project import Member, Project
from . import edits, project_file
from .edits import Edit
from .project_file import ProjectFile

CONTEXT_LINES = 3


class Change(NamedTuple):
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


def read(project: Project, path: str) -> ProjectFile:
    file = project_file.read(
        project.root, path, members=project.boundaries, limit=files.MAX_FILE_BYTES
    )
    file.check_merged()
    if file.text is None and sparse.absent_at(project.absolute(path)):
        raise BadInput(f"{path} is outside the sparse checkout; {sparse.CURE}")
    return file


def member_named(project: Project, name: str) -> Member:
    return next((one for one in project.members if one.name == name), project.members[0])
