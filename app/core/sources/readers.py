"""Parsing any text with a named reader, such as an earlier version of a file from git."""

from ..model.entry import RECORD, Parsed
from ..project.project import Project
from .file_source import FileSource, file_source_of
from .source import Unit
from .table import kind_of, sources


def parse(reader: str, text: str, path: str) -> Parsed | None:
    """None if the file is declined."""
    return file_source_of(reader).parse_any(reader, text, path)


def record_reader(project: Project, path: str) -> str:
    """The reader of a file of records at this path, whether or not it exists. Else empty."""
    offered = (one for one in sources() if isinstance(one, FileSource))
    claims = (one.claim(project, path) for one in offered if path.lower().endswith(one.SUFFIXES))
    unit = next(filter(None, claims), None)
    return unit.reader if isinstance(unit, Unit) and kind_of(unit.reader) == RECORD else ""
