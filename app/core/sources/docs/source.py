"""Documents in Markdown, MDX, reStructuredText and AsciiDoc."""

from typing import ClassVar

from ...model.entry import NOTE, Parsed, Problem
from ...project import layout
from ...project.project import Project
from ..file_source import FileSource
from ..source import LeftOut, SourceScan, Unit
from .formats import SUFFIXES

_MISPLACED = "topic files lie directly in the context folder; move it up, or name it in `notes`"


class DocumentSource(FileSource):
    """Every document that is no record, unless `notes` in config names fewer."""

    READERS: ClassVar = {layout.NOTES: NOTE}
    SUFFIXES = SUFFIXES
    IS_QUIET = True

    def units(self, scan: SourceScan) -> dict[Unit, str]:
        project = scan.project
        contexts = tuple(f"{member.context}/" for member in project.members if member.context)
        scan.problems += [
            Problem(path, 0, f"not read as a topic: {_MISPLACED}")
            for path in scan.unclaimed
            if path.startswith(contexts)
            and layout.is_markdown(path)
            and not layout.context_owner(project, path)
            and not layout.matches(path, [*(project.config.notes or ()), *project.config.exclude])
        ]
        return super().units(scan)

    def claim(self, project: Project, path: str) -> Unit | LeftOut | None:
        if (notes := project.config.notes) is not None and not layout.matches(path, notes):
            return None
        if path.endswith(layout.GUARD_FILES) and layout.context_owner(project, path):
            return None  # They say how to write entries, or list them again.
        return super().claim(project, path)

    def parse(self, reader: str, text: str, path: str) -> Parsed:
        from .reading import parse_notes

        return parse_notes(text, path)
