"""Gathering changes to several records, in any files, into one plan."""

import re
import uuid
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...index.workspace import Workspace
from ...model.entry import STATUSES, Detail, Hit, Record
from ...project import layout
from ...project.edits import Stale
from ...project.project_file import ProjectFile
from ...sources.ktw.reading import parse_topic
from ...system.errors import BadInput
from ...system.line_edits import as_read, lines_of, with_paragraphs
from . import adr_edits, lint_check
from .fields import with_field
from .plan import RecordPlan, in_a_clone, member_named, read
from .topic_part import TopicPart, part_with

_RULE = re.compile(r"\s*(?:[-*_]{3,}\s*)?")


class OpenRecord(NamedTuple):
    """A record as it was before the editor changed it."""

    hit: Hit
    record: Record
    position: int | None
    """Among the entries of its topic file, since their lines move. None for an ADR."""

    @property
    def is_adr(self) -> bool:
        return self.position is None


def is_adr(detail: Detail) -> bool:
    return detail.reader in (layout.ADR, layout.MAYBE_ADR)


def statuses_for(detail: Detail) -> Sequence[str]:
    if detail.reader == layout.CLONED_TOPIC:
        raise in_a_clone(detail.hit.path)
    if not is_adr(detail) and detail.reader not in (layout.TOPIC, layout.MAYBE_TOPIC):
        kind = f"a {detail.hit.kind}"
        raise BadInput(f"{detail.hit.short_id} is {kind}; only a record has a status or links")
    return tuple(adr_edits.WORDS) if is_adr(detail) else STATUSES


def new_id(hit: Hit) -> str:
    """It starts with the short id that the entry had, so whatever cites that still finds it."""
    return hit.short_id[:8] + str(uuid.uuid4())[8:]


class RecordEditor:
    """The texts of the files that a change has read, as they will be afterwards."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.project = workspace, workspace.project
        self.texts: dict[str, str] = {}
        self.notes: list[str] = []
        self._parts: dict[str, TopicPart] = {}
        self._members: dict[str, None] = {}

    def file(self, path: str, member: str | None = None) -> ProjectFile:
        """As it is on disk. `member` is the sub-project whose linter checks it, if any."""
        if path not in self._parts:
            self._parts[path] = TopicPart(read(self.project, path))
        if member is not None:
            self._members[member] = None
        return self._parts[path].file

    def text(self, path: str) -> str:
        return self.texts.get(path, self.file(path).text or "")

    def open(self, name: str) -> OpenRecord:
        return self._opened(self.workspace.entry(name))

    def open_alone(self, detail: Detail) -> OpenRecord:
        """For a change that cannot affect another entry: only this one is parsed and linted.

        It must leave the title, the Id and the links as they are, and open nothing else.
        """
        if detail.reader in (layout.TOPIC, layout.MAYBE_TOPIC):
            self._parts[detail.hit.path] = part_with(self.file(detail.hit.path), detail.hit)
        return self._opened(detail)

    def _opened(self, detail: Detail) -> OpenRecord:
        if detail.reader == layout.CLONED_TOPIC:  # It can be linked to, but not changed.
            return OpenRecord(detail.hit, parse_topic(detail.text, detail.hit.path).records[0], 0)
        statuses_for(detail)
        hit, position = detail.hit, None
        text = self.file(hit.path, None if is_adr(detail) else hit.member).text or ""
        if is_adr(detail):
            record = adr_edits.record_in(text, hit.path)
        else:
            records = parse_topic(as_read(text), hit.path).records
            line = hit.line - self._parts[hit.path].first_line + 1
            position = next((at for at, one in enumerate(records) if one.line == line), None)
            record = None if position is None else records[position]
        if record is None or record.text != detail.text:
            raise Stale(f"{hit.path} changed after it was read, so nothing was written; try again")
        return OpenRecord(hit, record, position)

    def added(self, record: Record, path: str, member: str, position: int | None) -> OpenRecord:
        """A new record, which is in `texts` but not yet in the index."""
        own, lines = record.uuid or path, (record.line, record.end_line)
        hit = Hit(own, own, record.title, (), record.status, "", member, "", path, *lines, "")
        return OpenRecord(hit, record, position)

    def now(self, entry: OpenRecord) -> Record:
        """With the changes so far."""
        path = entry.hit.path
        if entry.position is None:
            return adr_edits.record_in(self.text(path), path) or entry.record
        return parse_topic(as_read(self.text(path)), path).records[entry.position]

    def set(self, entry: OpenRecord, fields: Mapping[str, str | None]) -> None:
        path, heading = entry.hit.path, self.now(entry).line
        first_line = self._parts[path].first_line
        for name, value in fields.items():
            self.texts[path] = with_field(self.text(path), path, heading, name, value, first_line)

    def id_of(self, entry: OpenRecord) -> str:
        """An entry without an Id gets one."""
        hit = entry.hit
        if entry.record.uuid not in ("", hit.id):
            raise BadInput(f"{hit.path}:{hit.line}: its Id is used twice; run `ktw entry ids`")
        if not (found := entry.record.uuid or self.now(entry).uuid):
            self.set(entry, {"Id": (found := new_id(hit))})
        return found

    def append(self, entry: OpenRecord, lines: Sequence[str]) -> None:
        """Ends the record with these lines, unless it has them."""
        path, before = entry.hit.path, self.now(entry)
        if "\n".join(lines) in before.text:
            return
        written = lines_of(self.text(path))
        end = len(written) if entry.is_adr else before.end_line
        while not entry.is_adr and _RULE.fullmatch(written[end - 1]):
            end -= 1
        self.texts[path] = with_paragraphs(self.text(path), end, lines)
        if entry.is_adr and self.now(entry).status != before.status:
            raise BadInput(f"at the end of {path}, that text would be read as its status")

    def plan(self, summary: str, entry_id: str) -> RecordPlan:
        """Raises Refused if the changes add a lint finding."""
        parts = [(part, self.texts.get(path, part.file.text)) for path, part in self._parts.items()]
        steps = [part.edited(text) for part, text in parts]
        linted = [part.file.edited(text) for part, text in parts]
        plan = RecordPlan(self.project.root, summary, steps, entry_id, self.notes)
        for member in self._members if plan.edits else ():
            lint_check.check_no_worse(self.project, member_named(self.project, member), linted)
        return plan
