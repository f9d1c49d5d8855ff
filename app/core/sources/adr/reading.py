"""Architecture decision records (Nygard, MADR, log4brains and others), one entry a file."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from ...model.entry import (
    ACTIVE,
    NEEDS_REVIEW,
    PENDING,
    SEE,
    STATUSES,
    SUPERSEDED,
    SUPERSEDED_BY,
    Parsed,
    Record,
    Reference,
)
from ...model.record_numbers import RecordNumber
from ...project import layout
from ...project.linter import unique_anchors
from ...system.markdown.blocks import PARAGRAPH, ROW, InlineText, MarkdownBlock
from ...system.markdown.html_comments import shown_lines, without_comments
from . import links as adr_links
from . import vocabulary as words
from .dates import date_in
from .documents import IMAGE, RecordDocument, status_in
from .english import in_english
from .fields import BADGE, CELL, REMARK, RecordField, field_name, fields_of, key_fields
from .headings import headings_of
from .naming import number_of
from .status import is_notice, status_of

_MAY_STATE_A_LINK = re.compile(
    words.pattern(words.REPLACED, words.REPLACED_BY, words.REPLACES, words.ENDED) + "|[置取替]",
    re.I,
)
_OPENING = 200
_NOT_IN_A_TITLE = re.compile(r"\{#[\w:.-]++\}|</?(?:su[bp]|small|center|mark)>")


def parse_adr(
    text: str,
    path: str,
    *,
    must_look_like_one: bool = False,
    side_file: Mapping[str, Sequence[str]] | None = None,
) -> Parsed | None:
    """`side_file` has the keys of a file beside it, such as `kep.yaml`."""
    reader = _Reader(without_comments(text), path, side_file or {})
    if must_look_like_one and not reader.looks_like_a_record():
        return None
    if not any(line.strip() for line in reader.document.lines):
        cause = "is all inside <!-- -->" if text.strip() else "is empty"
        return Parsed("", [], [(0, f"skipped: the file {cause}")])
    record = Record(
        title=reader.title,
        anchor=unique_anchors([reader.title])[0],
        line=1,
        end_line=len(text.splitlines()),
        text="\n".join(shown_lines(text)).rstrip(),
        metadata_lines=sorted(reader.metadata_lines),
        alias=reader.number.alias(layout.record_folder(path)) if reader.number else "",
        types=["decision"],
        status=reader.status,
        facts=reader.facts(),
        references=reader.references(),
        date=reader.date(),
    )
    problems = [
        (1, f"`{key}` in front matter is not valid YAML, so it is not read; put it in quotes")
        for key in reader.document.unread_keys
        if field_name(key)
    ]
    return Parsed("Decision records", [record], [*reader.document.problems, *problems])


class _Reader:
    def __init__(self, text: str, path: str, side_file: Mapping[str, Sequence[str]]) -> None:
        self.path = path
        self.document = document = RecordDocument(text, path)
        self.headings = headings_of(document)
        fields = [*key_fields(side_file, range(0)), *fields_of(document, self.headings)]
        self.fields = [field for field in fields if not _is_placeholder(field)]
        self.title = self._title()
        self.number = number_of(path, self.title)
        self._place = adr_links.CitingRecord(
            path, (self.number or RecordNumber.of("adr", "0")).prefix
        )
        self.metadata_lines = {*range(document.body_start), *document.markup_lines}
        for block in self.headings.title:
            self.metadata_lines.update(range(block.start, block.end))
        self.metadata_lines.update(at for field in fields for at in self._lines(field))
        # Authors often add a successor or a banner, and leave the status as it was.
        stated = [document.runs(field.source) for field in self._named(words.STATUS)]
        self._notices = dict(self._find_notices())
        self._without_successors = status_of([*stated, *self._notices.values()])
        self.status = self._without_successors
        if successors := [self._runs(field) for field in self._named(words.REPLACED_BY)]:
            self.status = status_of([*stated, *self._notices.values(), *successors])

    def _named(self, name: str) -> list[RecordField]:
        return [field for field in self.fields if field.name == name]

    def _lines(self, field: RecordField) -> range:
        """Without one of its rows, a table in Markdown would fall apart."""
        is_row = field.form == CELL and not layout.is_markdown(self.path)
        return field.lines or (field.place if is_row else range(0))

    def _runs(self, field: RecordField) -> list[InlineText]:
        return self.document.runs(f"{field.name}: {field.source}")

    def _title(self) -> str:
        sources = (
            *(block.source for block in self.headings.title),
            *(field.source for field in self._named(words.TITLE)),
        )
        titles = (self.document.plain(_NOT_IN_A_TITLE.sub("", IMAGE.sub("", s))) for s in sources)
        return next(filter(None, titles), layout.record_slug(self.path))

    def _find_notices(self) -> Iterator[tuple[MarkdownBlock, list[InlineText]]]:
        """A banner, or a paragraph further down that also names the successor."""
        stated = {*self.metadata_lines, *(at for field in self.fields for at in field.place)}
        sections = self.headings.sections
        for block in self.document.blocks:
            if block.kind != PARAGRAPH or block.start in stated or not _may_state_a_link(block):
                continue
            english = in_english(runs := self.document.runs(IMAGE.sub("", block.source)))
            if is_notice(english):
                links = self._links(english, is_metadata=False, wants_successor=True)
                is_banner = not sections or block.start < sections[0].start
                if is_banner or any(_is_successor(one) and _may_be_a_record(one) for one in links):
                    yield block, runs

    def _links(self, english: Sequence[InlineText], **how: bool) -> list[Reference]:
        return list(adr_links.references(english, self._place, **how))

    def looks_like_a_record(self) -> bool:
        """The less its name says, the more of a record's parts it must have."""
        has = self.headings.has
        is_known = self.status in STATUSES or bool(status_in(self.status[:20]))
        has_status = is_known and bool(self._named(words.STATUS))
        has_context = has(words.CONTEXT) or has(words.CONSEQUENCES)
        if self.number is None:
            return has_status and has_context and has(words.DECISION)
        if layout.is_named_as_record(self.path, self.title) and (has_status or has_context):
            return True
        sections = "\n".join(one.source.lower() for one in self.headings.sections)
        if "motivation" in sections and "drawbacks" in sections:  # An RFC in Rust's form.
            return True
        is_madr = "decision outcome" in sections
        has_decision = has(words.DECISION) and (has_context or bool(self.status) or is_madr)
        return has_decision or (has_status and has(words.CONTEXT) and has(words.CONSEQUENCES))

    def facts(self) -> list[tuple[str, str]]:
        shown = (one for one in self.fields if one.name not in (words.TITLE, words.HISTORY))
        return [
            (field.name.capitalize(), value)
            for field in shown
            if (self._lines(field) or not field.place)
            and (value := self.document.plain(field.source))
        ]

    def date(self) -> str:
        """Its date field, or else the date beside its status, or that in its file's name."""
        for field in self._named(words.DATE):
            is_day_first = words.language_of(field.label, words.DATE) not in ("", words.ENGLISH)
            if day := date_in(self.document.plain(field.source), is_day_first=is_day_first):
                return day
        stated = [one for one in self._named(words.STATUS) if one.form not in (REMARK, BADGE)]
        steps = (one for one in (*self._named(words.HISTORY), *stated) if one.form == words.HISTORY)
        days = [date_in(" ".join(self.document.lines[at] for at in one.place)) for one in steps]
        if self.status in (ACTIVE, PENDING):
            days += [date_in(re.split(r"[\[;]", one.source)[0]) for one in stated]
        name = re.match(r"[\d-]*", layout.record_slug(self.path))
        return max(days, default="") or date_in(name[0] if name else "")

    def references(self) -> list[Reference]:
        found = list(self._stated_links())
        if self.status == SUPERSEDED and not any(map(_is_successor, found)):
            found += self._successors_beside_the_status()
        is_open = self.status in (SUPERSEDED, NEEDS_REVIEW) and not any(map(_is_successor, found))
        stated = {at for field in self._named(words.STATUS) for at in field.place}
        for block in self.document.prose_blocks:
            if block.start in stated or self.metadata_lines.issuperset(
                range(block.start, block.end)
            ):
                continue
            runs = self.document.runs(IMAGE.sub("", block.source))
            # In the middle of prose, "replaced by" is seldom about records.
            if _may_state_a_link(block) or (is_open and re.search("(?i)super[sc]e", block.source)):
                english = in_english(runs)
                is_wanted = block in self._notices or (is_open and "uper" in block.source)
                found += self._links(english, is_metadata=False, wants_successor=is_wanted)
            elif any(run.href for run in runs):
                found += self._links(runs, is_metadata=False, wants_successor=False)
        if self.status in (ACTIVE, PENDING):
            found = [one._replace(kind=SEE) if _is_successor(one) else one for one in found]
            found = [one for one in found if one.kind != SEE or one.backwards or not one.url]
        # A mention adds nothing to a supersede link, and a link to itself is only navigation.
        linked = {self.path, *(one.target for one in found if one.kind != SEE)}
        return list(dict.fromkeys(r for r in found if r.kind != SEE or r.target not in linked))

    def _successors_beside_the_status(self) -> Iterator[Reference]:
        """In the rest of its row, or in a remark that says "See"."""
        rows = {one.start: one.source for one in self.document.blocks if one.kind == ROW}
        for field in self._named(words.STATUS):
            rest = rows.get(field.place.start, "").partition(field.source or "\n")[2]
            if field.form == REMARK and field.source.lower().startswith("see "):
                rest = field.source[4:]
            english = in_english(self.document.runs(f"superseded by {rest}"))
            yield from filter(
                _is_successor, self._links(english, is_metadata=True, wants_successor=True)
            )

    def _stated_links(self) -> Iterator[Reference]:
        for field in self.fields:
            runs = self._runs(field)
            for link in self._links(in_english(runs), is_metadata=True, wants_successor=False):
                if not _is_successor(link):
                    yield link
                elif field.name == words.REPLACED_BY and self._without_successors in (
                    ACTIVE,
                    PENDING,
                ):
                    yield link._replace(status=self._without_successors)
                elif field.name != words.HISTORY:
                    yield link


def _is_placeholder(field: RecordField) -> bool:
    is_link = field.name in (words.REPLACED_BY, words.REPLACES)
    return is_link and adr_links.is_placeholder(field.source)


def _may_state_a_link(block: MarkdownBlock) -> bool:
    return _MAY_STATE_A_LINK.search(block.source, 0, _OPENING) is not None


def _is_successor(reference: Reference) -> bool:
    return reference.kind == SUPERSEDED_BY and not reference.backwards


def _may_be_a_record(link: Reference) -> bool:
    name = posixpath.basename(link.url.partition("#")[0])
    return not link.url or (layout.record_number(name) is not None and "-" in name)
