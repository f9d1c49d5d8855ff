"""Splitting a file into the parts that merge separately, and finding a part in another version."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ....sources.ktw.reading import parse_topic
from ....system.line_edits import as_read, with_ends
from ..fields import FIELD_LINE
from ..topic_files import ROW

ENTRY, FIELD, LISTED, LETTER, TEXT = "entry", "field", "listed", "letter", "text"
Lines = tuple[str, ...]
"""Each has its line ending."""

_TOP = "the top of the file"


class FilePart(NamedTuple):
    """An entry, one of its fields, a topic or a letter in the index, or other text."""

    kind: str
    name: str
    lines: Lines
    gap: Lines
    """The blank lines after it."""
    id: str = ""


def topic_parts(text: str) -> list[FilePart]:
    lines, records = with_ends(text), parse_topic(as_read(text), "").records
    entries = {record.line - 1: record for record in records}
    starts = sorted({*entries, *(record.end_line for record in records), len(lines)})
    parts = [_part(TEXT, _TOP, lines[: starts[0]])]
    for start, end in pairwise(starts):
        if record := entries.get(start):
            parts.append(_part(ENTRY, record.title, lines[start:end], record.uuid))
        else:
            parts.append(_part(TEXT, lines[start].strip(), lines[start:end]))
    return parts


def index_parts(text: str) -> list[FilePart]:
    lines = with_ends(text)
    starts = [
        at
        for at, line in enumerate(lines)
        if ROW.match(line)
        or line.startswith("#")
        or not (line[0].isspace() or (at and lines[at - 1].strip()))
    ]
    starts.append(len(lines))
    parts = [_part(TEXT, _TOP, lines[: starts[0]])]
    for start, end in pairwise(starts):
        row, heading = ROW.match(lines[start]), re.match(r"#+(.*)", lines[start])
        name = row[1] if row else heading[1].strip() if heading else ""
        kind = LISTED if row else LETTER if len(name) == 1 else TEXT
        parts.append(_part(kind, name, lines[start:end]))
    return parts


def entry_parts(lines: Lines) -> tuple[Lines, list[FilePart], Lines]:
    """An entry's heading, the fields right below it, and its prose."""
    end = next((at for at in range(1, len(lines)) if lines[at].strip()), len(lines))
    if end == len(lines) or not FIELD_LINE.match(lines[end]):
        return lines[:1], [], lines[1:]
    heading, starts = lines[:end], []
    while end < len(lines) and lines[end].strip():
        if field := FIELD_LINE.match(lines[end]):
            # An entry may have any number of links, so each is a field of its own.
            name = field[2].lower()
            starts.append((end, lines[end].strip() if name == "see" else name))
        elif lines[end].startswith("**"):
            break
        end += 1
    bounds = pairwise([*starts, (end, "")])
    fields = [_part(FIELD, name, lines[start:stop]) for (start, name), (stop, _) in bounds]
    return heading, fields, lines[end:]


def _part(kind: str, name: str, lines: Sequence[str], id: str = "") -> FilePart:
    end = len(lines)
    while end and not lines[end - 1].strip():
        end -= 1
    return FilePart(kind, name, tuple(lines[:end]), tuple(lines[end:]), id)


def paired(old: dict[int, FilePart], new: dict[int, FilePart], *, renames: bool) -> dict[int, int]:
    """For each new part that is an old one, that one's key. A doubtful pair is left unpaired."""
    pairs: dict[int, int] = {}
    old, new = dict(old), dict(new)

    def alike(key: Callable[[FilePart], Hashable]) -> Iterator[tuple[list[int], list[int]]]:
        groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, parts in enumerate((old, new)):
            for at, part in parts.items():
                if value := key(part):
                    groups[part.kind, value][side].append(at)
        return iter(groups.values())

    def pair(first: int, second: int) -> None:
        pairs[second] = first
        del old[first], new[second]

    for firsts, seconds in alike(lambda part: part.lines):
        for first, second in zip(firsts, seconds, strict=False):
            pair(first, second)
    for key in (*_IDENTITIES, *[_prose] * renames):
        for firsts, seconds in alike(key):
            if len(firsts) == len(seconds) == 1:
                ids = {old[firsts[0]].id, new[seconds[0]].id}
                if len(ids - {""}) < 2:
                    pair(firsts[0], seconds[0])
    return pairs


def _prose(part: FilePart) -> Lines:
    return entry_parts(part.lines)[2] if part.kind == ENTRY else ()


_IDENTITIES: tuple[Callable[[FilePart], Hashable], ...] = (
    lambda part: part.id,
    lambda part: (part.id, part.name),
    lambda part: (part.name,),
)
