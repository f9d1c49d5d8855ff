"""A planned change to a project's records, and helpers for reading the files to change."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from ...model.entry import Hit
from ...project import edits, layout, project_file
from ...project.edits import Edit
from ...project.project import Member, Project
from ...project.project_file import ProjectFile
from ...system import files, transaction
from ...system.errors import BadInput
from ...system.git.merging import mark_resolved

CONTEXT_LINES = 3
DEFAULT_CONTEXTS = ("context", "why")


class Similar(NamedTuple):
    """The records and topics that the author of a draft should see before it is written."""

    entries: tuple[Hit, ...] = ()
    topics: tuple[str, ...] = ()
    """Existing ones, if the draft would start a new topic."""

    @property
    def notes(self) -> list[str]:
        meant = [f"this starts a new topic; did you mean {' or '.join(self.topics)}?"]
        return meant * bool(self.topics) + [
            f"similar record: {hit.short_id} “{hit.title}” "
            f"({hit.stale_label or hit.status or 'no status'})"
            for hit in self.entries
        ]


class RecordPlan(NamedTuple):
    """The edits that a change to the records would make. Nothing is written until `write`."""

    root: str
    summary: str
    """What it does or, without edits, why there is nothing to do."""
    steps: Sequence[Edit] = ()
    """The edits, and the files that must stay as they are for them to be right."""
    entry: str = ""
    """The id that the entry has afterwards."""
    notes: Sequence[str] = ()
    resolved: Sequence[str] = ()
    """The files that git is then told are merged."""
    similar: Similar = Similar()

    @property
    def edits(self) -> list[Edit]:
        return [step for step in self.steps if step.before != step.after]

    def write(self) -> None:
        edits.apply(self.root, self.steps)
        mark_resolved([os.path.join(self.root, path) for path in self.resolved])


def finish_interrupted(project: Project) -> None:
    """Completes a write that was killed. Call it before planning a change to be written."""
    transaction.recover(project.root, contexts_of(project))


def contexts_of(project: Project) -> Sequence[str]:
    """The folders of records, or before `ktw init` those that it would choose from."""
    return [member.context for member in project.members if member.context] or DEFAULT_CONTEXTS


def in_a_clone(path: str) -> BadInput:
    return BadInput(f"{path} is in another repository; run ktw there to change it")


def read(project: Project, path: str) -> ProjectFile:
    if layout.is_cloned(project, path):
        raise in_a_clone(path)
    file = project_file.read(
        project.root, path, members=project.boundaries, limit=files.MAX_FILE_BYTES
    )
    file.check_merged()
    return file


def member_named(project: Project, name: str) -> Member:
    members = (*project.members, *project.clones)
    return next((one for one in members if one.name == name), project.members[0])
