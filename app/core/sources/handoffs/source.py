"""Handoffs, stored or written in Markdown, with their reviews and retractions."""

from collections.abc import Sequence
from typing import ClassVar

from ...model.entry import HANDOFF, Parsed
from ...project import data_roots, layout
from ...project.project import MARKDOWN_SUFFIXES, Project
from ..file_source import TEMPLATE, FileSource, file_unit
from ..source import LeftOut, Task, Unit, UnitContent

_READER_OF_STORE = {
    layout.HANDOFF_STORE: layout.HANDOFF,
    layout.REVIEW_STORE: layout.REVIEW,
    layout.RETRACTION_STORE: layout.RETRACTION,
}


class HandoffSource(FileSource):
    """Handoffs in JSON or Markdown. Their reviews and retractions are stored, but not entries."""

    READERS: ClassVar = dict.fromkeys(layout.WORK_LOG, HANDOFF)
    SUFFIXES = (".json", *MARKDOWN_SUFFIXES)

    def claim(self, project: Project, path: str) -> Unit | LeftOut | None:
        if not layout.is_markdown(path):
            store = layout.store_of(path)
            if not (store and (home := data_roots.data_root_of(project, store[0]))):
                return None
            return Unit(path, _READER_OF_STORE[store[1]], home.member)
        if not layout.is_markdown_handoff(path):
            return None
        if layout.is_left_out_of_adrs(path):
            return LeftOut(path, TEMPLATE, path)
        return file_unit(project, path, layout.HANDOFF, layout.owner(project, path))

    def read(self, project: Project, tasks: Sequence[Task], listed_at: float) -> list[UnitContent]:
        contents = super().read(project, tasks, listed_at)
        return [
            _renamed(project, task.unit, one) for task, one in zip(tasks, contents, strict=True)
        ]

    def parse(self, reader: str, text: str, path: str) -> Parsed:
        from .indexing import index_handoff, index_retraction, index_review

        if reader == layout.RETRACTION:
            return index_retraction(text)
        return index_handoff(text, path) if reader == layout.HANDOFF else index_review(text)


def _renamed(project: Project, unit: Unit, content: UnitContent) -> UnitContent:
    """A handoff that was stored for another root gets the topic that it has in this project."""
    store, parsed = layout.store_of(unit.key), content.parsed
    if layout.is_markdown(unit.key) or not (
        store and store[0] != "." and parsed and parsed.records
    ):
        return content
    home, record = data_roots.data_root_of(project, store[0]), parsed.records[0]
    if not (home and (topic := home.topic(record.topic or ""))):
        return content._replace(parsed=Parsed("", []), read_as="")
    record = record._replace(topic=topic, heading_trail=topic)
    return content._replace(parsed=parsed._replace(records=[record]))
