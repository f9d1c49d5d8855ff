"""Architecture decision records."""

import posixpath
import re
from typing import ClassVar

from ...model.entry import RECORD, Parsed
from ...project import layout
from ...project.project import MARKDOWN_SUFFIXES, Project
from ..file_source import TEMPLATE, FileSource, file_unit
from ..source import LeftOut, Unit

_MAY_BE_NUMBERED = re.compile(r"(?i)(?:m?adr|dr)?[-_ ]?\d")


class AdrSource(FileSource):
    """The files of an ADR folder, and numbered ones elsewhere that have a record's sections."""

    READERS: ClassVar = {layout.ADR: RECORD, layout.MAYBE_ADR: RECORD}
    SUFFIXES = MARKDOWN_SUFFIXES

    def claim(self, project: Project, path: str) -> Unit | LeftOut | None:
        name = path.rpartition("/")[2]
        if layout.is_in_adr_folder(project, path):
            if layout.is_left_out_of_adrs(path):
                return LeftOut(path, TEMPLATE, path)
            reader = layout.ADR
        elif _MAY_BE_NUMBERED.match(name) and _is_numbered(path, name):
            reader = layout.MAYBE_ADR
        else:
            return None
        topic = posixpath.dirname(layout.record_place(path)) or "decisions"
        return file_unit(project, path, reader, layout.owner(project, path), topic)

    def parse(self, reader: str, text: str, path: str) -> Parsed | None:
        is_unproven = reader == layout.MAYBE_ADR
        # Release notes and posts are numbered too, and the full parse is slow.
        if is_unproven and "decision" not in text.lower():
            return None
        from .reading import parse_adr

        return parse_adr(text, path, must_look_like_one=is_unproven)


def _is_numbered(path: str, name: str) -> bool:
    is_other = layout.is_markdown_handoff(path) or layout.is_left_out_of_adrs(path)
    return layout.record_number(name) is not None and not is_other
