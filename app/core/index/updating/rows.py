"""Reading units, and turning their entries into rows of the cache. It needs no database."""

import json
import re
import zlib
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from ...model.entry import (
    COMMENT,
    COMMIT,
    HANDOFF,
    RECORD,
    Parsed,
    Record,
    prose_of,
    searched_fields,
)
from ...project import layout
from ...project.project import Project
from ...sources.source import Task, Unit, UnitContent
from ...sources.table import kind_of, source_of
from ...system.git import GitError
from ...system.tokens import BulkTokeniser
from ..lookup.identity import SHORT_ID_LENGTH, ref_hash
from ..search.duplicates import SHORT_TEXT
from ..search.priors import CAUSES

_OPENING_WORDS = 30
_CAMEL_CASE_GAP = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")

Row = tuple[object, ...]
EntryRows = tuple[Row, Row, Row | None, list[Row], str]
"""One entry's values for entries, texts, postings, refs and field_postings, without its row number.

It is not a named tuple, which takes several times as long to pass between processes.
"""


class UnitRows(NamedTuple):
    """The rows of one unit. `entries` is None if the cache already has its content."""

    unit: Unit
    content: UnitContent
    """Without its records."""
    entries: list[EntryRows] | None


class UnitBatch(NamedTuple):
    """Some units, with the words that were first seen in them."""

    units: list[UnitRows]
    vocabulary: dict[str, str]


Outcome = UnitBatch | str
"""A text says why the units could not be read this time."""


def read_batch(
    project: Project, tasks: Sequence[Task], listed_at: float, tokeniser: BulkTokeniser
) -> Outcome:
    """The tasks are of one source."""
    try:
        contents = source_of(tasks[0].unit.reader).read(project, tasks, listed_at)
    except GitError as error:
        return str(error)
    except ImportError as error:
        return f"a parser is missing ({error}); install ktw-tui again"
    return as_batch([task.unit for task in tasks], contents, tokeniser)


def as_batch(
    units: Sequence[Unit], contents: Sequence[UnitContent], tokeniser: BulkTokeniser
) -> UnitBatch:
    found = []
    for unit, content in zip(units, contents, strict=True):
        if (parsed := content.parsed) is None:
            found.append(UnitRows(unit, content, None))
            continue
        if unit.reader != layout.NOTES == content.read_as:
            own = unit._replace(topic=unit.key.rpartition(".")[0])
        else:
            own = unit
        entries = [_rows(own, content.read_as, record, tokeniser) for record in parsed.records]
        rest = Parsed(parsed.title, (), parsed.problems, parsed.rows)
        found.append(UnitRows(unit, content._replace(parsed=rest), entries))
    vocabulary, tokeniser.vocabulary = tokeniser.vocabulary, {}
    return UnitBatch(found, vocabulary)


def posting(title: str, topic_terms: str, prose: str, tokeniser: BulkTokeniser) -> tuple[str, ...]:
    prose_terms = tokeniser.terms(prose)
    opening = " ".join(prose_terms.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS])
    return tokeniser.terms(title), topic_terms, prose_terms, opening


def field_terms(facts: Sequence[Sequence[str]], tokeniser: BulkTokeniser) -> str:
    fields = searched_fields(facts)
    return tokeniser.terms("\n".join(value for _, value in fields)) if fields else ""


def _rows(unit: Unit, reader: str, record: Record, tokeniser: BulkTokeniser) -> EntryRows:
    kind = kind_of(reader)
    path = "" if kind == COMMIT else unit.key
    ref = unit.key if record.anchor is None else f"{path}#{record.anchor}"
    topic = unit.topic if record.topic is None else record.topic
    context = tokeniser.terms(_context(unit, reader, kind, record))
    topic_terms = " ".join(dict.fromkeys(context.split()))
    prose = prose_of(record.text, record.metadata_lines)
    terms = posting(record.title, topic_terms, prose, tokeniser)
    entry = (
        *(kind, record.is_reason, record.uuid or ref),
        (record.uuid or ref_hash(ref))[:SHORT_ID_LENGTH],
        *(record.uuid or None, ref, record.alias or None),
        *(record.title, "\n".join(record.types), record.status, record.evidence),
        *(unit.member, topic, path, record.line, record.end_line, *record.covers),
        *(
            record.author,
            record.email,
            *_date_and_time(record.date),
            *_measures(kind, terms),
            False,
            False,
            record.status,
        ),
    )
    offsets = " ".join(map(str, record.metadata_lines))
    facts = json.dumps(record.facts) if record.facts else "[]"
    text = (offsets, facts, topic_terms, record.text, "\n".join(record.files))
    fields = field_terms(record.facts, tokeniser) if record.facts and record.is_reason else ""
    return entry, text, terms if record.is_reason else None, [*record.references], fields


def _context(unit: Unit, reader: str, kind: str, record: Record) -> str:
    """Words that say what the entry is about, without being its own."""
    if kind == COMMENT:
        name = unit.key.rpartition("/")[2].partition(".")[0]
        return f"{record.heading_trail} {_CAMEL_CASE_GAP.sub(' ', f'{name} {record.title}')}"
    return f"{record.heading_trail} {unit.topic.rpartition('/')[2] * (reader != layout.ADR)}"


def _measures(kind: str, terms: Sequence[str]) -> tuple[int, int, int]:
    """The number of its words, of different ones that give a cause, and a hash of them all."""
    title, _, prose_terms, _ = terms
    if kind in (RECORD, HANDOFF):
        count, causes = prose_terms.count(" ") + 1, 0
    else:
        words = prose_terms.split()
        count, causes = len(words), len(CAUSES.intersection(words))
    data = (prose_terms if count >= SHORT_TEXT else f"{title} {prose_terms}").encode()
    return count, causes, zlib.crc32(data) << 20 | zlib.adler32(data) & 0xFFFFF


def _date_and_time(date: str) -> tuple[str, int]:
    """Git passes on whatever a commit holds, also a year or a time zone that cannot be."""
    try:
        return date, int(datetime.fromisoformat(date).timestamp()) if date else 0
    except ValueError:
        return "", 0
