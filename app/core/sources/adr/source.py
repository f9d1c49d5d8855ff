"""Architecture decision records."""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from ...model.entry import RECORD, Parsed
from ...project import layout
from ...project.project import Project
from ...system import files
from ..docs import formats
from ..file_source import TEMPLATE, FileSource, file_unit
from ..source import LeftOut, SourceScan, Task, Unit, UnitContent
from . import side_files
from . import vocabulary as words

NOT_A_RECORD = "not read as a decision record"
_OTHER_FORMATS = (".txt", ".org", ".html", ".tex", ".typ", ".pdf", ".doc", ".docx", ".odt")
_OTHER_FORMAT = f"{NOT_A_RECORD}: save it as Markdown, reStructuredText or AsciiDoc"
_DESIGN_FOLDER = re.compile(r"(?i)(?:^|/)(?:architecture|designs?|proposals|rfcs)/")


class AdrSource(FileSource):
    """The files of an ADR folder, and those elsewhere that have a record's name and sections."""

    READERS: ClassVar = {layout.ADR: RECORD, layout.MAYBE_ADR: RECORD}
    SUFFIXES = (*formats.SUFFIXES, *_OTHER_FORMATS)

    def __init__(self, side_file: Mapping[str, Sequence[str]] | None = None) -> None:
        self._side_file = side_file

    def claim(self, project: Project, path: str) -> Unit | LeftOut | None:
        is_in_folder = layout.is_in_adr_folder(project, path)
        if not path.lower().endswith(formats.SUFFIXES):
            is_one = is_in_folder and layout.record_number(path) is not None
            return LeftOut(path, _OTHER_FORMAT, path) if is_one else None
        if is_in_folder:
            if layout.is_left_out_of_adrs(path):
                return LeftOut(path, TEMPLATE, path)
            reader = layout.ADR
        elif _may_be_a_record(path):
            reader = layout.MAYBE_ADR
        else:
            return None
        topic = layout.record_folder(path) or "decisions"
        return file_unit(project, path, reader, layout.owner(project, path), topic)

    def units(self, scan: SourceScan) -> dict[Unit, str]:
        stamps = scan.listing.stamps
        for changed in scan.scope or ():
            records = side_files.records_beside(changed)
            if any(one in stamps and self.claim(scan.project, one) for one in records):
                scan.scope = None
        return {
            unit: side_files.stamped(unit.key, stamp, stamps)
            for unit, stamp in super().units(scan).items()
        }

    def read(self, project: Project, tasks: Sequence[Task], listed_at: float) -> list[UnitContent]:
        alone = [task for task in tasks if not side_files.in_stamp(task.stamp)[1]]
        contents = dict(zip(alone, super().read(project, alone, listed_at), strict=True))
        return [contents.get(task) or _with_side_file(project, task, listed_at) for task in tasks]

    def parse(self, reader: str, text: str, path: str) -> Parsed | None:
        is_unproven = reader == layout.MAYBE_ADR
        if is_unproven and not _is_worth_parsing(text, path):
            return None
        from .reading import parse_adr

        return parse_adr(text, path, must_look_like_one=is_unproven, side_file=self._side_file)


def _with_side_file(project: Project, task: Task, listed_at: float) -> UnitContent:
    own_stamp, path = side_files.in_stamp(task.stamp)
    side = side_files.read(project, path, listed_at)
    (content,) = AdrSource(side.keys).read(project, [Task(task.unit, own_stamp)], listed_at)
    if content.parsed and content.read_as != layout.NOTES and side.problem:
        problems = [*content.parsed.problems, (0, side.problem)]
        content = content._replace(parsed=content.parsed._replace(problems=problems))
    is_settled = side.is_settled and content.stamp == own_stamp
    digest = files.blob_id(ascii((content.digest, side.keys, side.problem)).encode())
    return content._replace(stamp=task.stamp if is_settled else "", digest=digest)


def _may_be_a_record(path: str) -> bool:
    if not _DESIGN_FOLDER.search(path) and layout.record_number(path) is None:
        return False
    return not (layout.is_markdown_handoff(path) or layout.is_left_out_of_adrs(path))


def _is_worth_parsing(text: str, path: str) -> bool:
    """Release notes and posts are numbered too, and the full parse is slow."""
    if layout.is_named_as_record(path) or re.search(r"(?:ADR|RF[CD]|EP)\W+[A-Z-]*\d", text[:500]):
        return True
    decision, consequences = words.pattern(words.DECISION), words.pattern(words.CONSEQUENCES)
    heading = rf"\n[#=*\d. ]*+(?:{decision}[^\w\n]*+(?:\n|$)|{consequences}|drawbacks)"
    return re.search(heading, text, re.I) is not None
