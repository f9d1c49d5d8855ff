"""Handoffs, stored or written in Markdown, and their reviews."""

from typing import ClassVar

from ..model.entry import HANDOFF, Parsed
from ..repo.listing import MARKDOWN_SUFFIXES, STORES
from ..repo.project import Project
from . import layout
from .file_source import TEMPLATE, FileSource, file_unit
from .source import LeftOut, Unit


class Handoffs(FileSource):
    """A review gives no entry, only a row beside its handoff."""

    READERS: ClassVar = {layout.HANDOFF: HANDOFF, layout.REVIEW: HANDOFF}
    SUFFIXES = (".json", *MARKDOWN_SUFFIXES)

    def claim(self, project: Project, path: str) -> Unit | LeftOut | None:
        if not layout.is_markdown(path):
            if not path.startswith(STORES):
                return None
            return Unit(
                path, layout.HANDOFF if path.startswith(layout.HANDOFF_STORE) else layout.REVIEW
            )
        if not layout.is_markdown_handoff(path):
            return None
        if layout.is_left_out_of_adrs(path):
            return LeftOut(path, TEMPLATE, path)
        return file_unit(project, path, layout.HANDOFF, layout.owner(project, path))

    def parse(self, reader: str, text: str, path: str) -> Parsed:
        from ..handoffs.indexing import index_handoff, index_review

        return index_handoff(text, path) if reader == layout.HANDOFF else index_review(text)
