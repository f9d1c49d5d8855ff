"""Parsing any text with a named reader, such as an earlier version of a file from git."""

from functools import partial

from ..model.entry import RECORD, Parsed
from ..project import layout
from ..project.project import Project
from ..system import conflicts
from .conflicted import parse_conflicted
from .file_source import FileSource
from .source import Unit
from .table import kind_of, source_of, sources


def parse(reader: str, text: str, path: str) -> Parsed | None:
    """None if the file is declined."""
    source = source_of(reader)
    assert isinstance(source, FileSource)
    parse_side = partial(source.parse, reader, path=path)
    if not layout.is_markdown(path) or not (conflict := conflicts.find(text)):
        return parse_side(text)
    is_one_entry = reader in (layout.ADR, layout.MAYBE_ADR, layout.HANDOFF)
    return parse_conflicted(text, conflict, parse_side, is_one_entry=is_one_entry)


def record_reader(project: Project, path: str) -> str:
    """The reader of a file of records at this path, whether or not it exists. Else empty."""
    offered = (one for one in sources() if isinstance(one, FileSource))
    claims = (one.claim(project, path) for one in offered if path.lower().endswith(one.SUFFIXES))
    unit = next(filter(None, claims), None)
    return unit.reader if isinstance(unit, Unit) and kind_of(unit.reader) == RECORD else ""
