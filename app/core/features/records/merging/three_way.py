"""The three-way merge of a topic file or an index. Lines never cross from one entry to another."""

import heapq
import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from ....system import conflicts
from ....system.git.merging import MARKER_SIZE, merge_lines
from ....system.line_edits import as_read, with_ends
from ..topic_files import INDEX
from .parts import (
    ENTRY,
    FIELD,
    LETTER,
    LISTED,
    FilePart,
    Lines,
    entry_parts,
    index_parts,
    paired,
    topic_parts,
)

_T = TypeVar("_T")
_Version = dict[int, FilePart]
"""Its parts in order. A part has the same key in every version."""
_BOM = "\ufeff"
_START, _END = -1, -2
_BREAK = re.compile(r"\r\n|\r|\n")
_LINK_AND_ABOUT = re.compile(r"([^)]*\))(?:\s+[—–:-]\s|:)?(.*)", re.S)


class MergedText(NamedTuple):
    """A merged file, with conflict markers wherever the sides could not be joined."""

    text: str
    conflicts: list[str]
    """The titles of the entries that have them."""


def merged(path: str, base: str, ours: str, theirs: str, size: int = MARKER_SIZE) -> MergedText:
    """`base` is empty if the sides have no common version. `size` is that of the markers."""
    texts = (base, ours, theirs)
    if base in (ours, theirs) or ours == theirs:
        return MergedText(_changed(*texts), [])
    newline = _changed(*map(newline_of, (base or theirs, ours, theirs)))
    bom = _changed(*(_BOM * text.startswith(_BOM) for text in texts))
    is_open = _changed(*(text[-1:] not in "\r\n" for text in texts))
    texts = (_closed(base, newline), _closed(ours, newline), _closed(theirs, newline))
    split = index_parts if posixpath.basename(path) == INDEX else topic_parts
    merge = _Merge(newline, size)
    text = "".join(merge.parts(*map(split, texts)))
    # A code fence or a comment that one side left open would hide the other's entries.
    if not merge.conflicts and sum(one.kind == ENTRY for one in split(text)) != merge.entries:
        whole = merge.conflict(*(tuple(with_ends(one)) for one in texts[1:]))
        return MergedText(bom + "".join(whole), ["the whole file"])
    if is_open and not merge.conflicts:
        text = text.removesuffix(newline)
    return MergedText(bom + text, merge.conflicts)


def newline_of(text: str) -> str:
    return found[0] if (found := _BREAK.search(text)) else "\n"


def with_newline(text: str, newline: str) -> str:
    """A text that starts with that line ending stays as it is, even if it has others too."""
    return text if newline_of(text) == newline else _BREAK.sub(newline, text)


def _closed(text: str, newline: str) -> str:
    text = with_newline(text.removeprefix(_BOM), newline)
    return text + newline * (text[-1:] not in "\r\n")


def _changed(base: _T, ours: _T, theirs: _T) -> _T:
    return theirs if ours == base else ours


class _Merge:
    def __init__(self, newline: str, size: int) -> None:
        self._newline, self._size = newline, size
        self.conflicts: list[str] = []
        self.entries = 0
        self._marked = 0

    def parts(self, *versions: Sequence[FilePart]) -> Lines:
        base, ours, theirs = _keyed(*versions)
        kept: _Version = {}
        for key in _order(base, ours, theirs):
            part, marked = ours.get(key) or theirs[key], self._marked
            if lines := self._part(part.kind, base.get(key), ours.get(key), theirs.get(key)):
                kept[key] = part._replace(lines=lines)
                self.entries += part.kind == ENTRY
            if self._marked > marked and part.kind != FIELD:
                self.conflicts.append(part.name or "the text between the topics")
        old, own, other = (_gaps(version) for version in (base, ours, theirs))
        gaps = other | own | {pair: gap for pair, gap in other.items() if old.get(pair, gap) != gap}
        merged: list[str] = []
        for key, following in pairwise([*kept, _END]):
            kind = kept[key].kind
            is_tight = following == _END or kind == kept[following].kind in (FIELD, LISTED)
            merged += kept[key].lines
            merged += gaps.get((key, following), () if is_tight else (self._newline,))
        return tuple(merged)

    def _part(self, kind: str, *versions: FilePart | None) -> Lines:
        base, ours, theirs = (part.lines if part else () for part in versions)
        if base in (ours, theirs) or ours == theirs:
            return _changed(base, ours, theirs)
        if kind == FIELD or not (ours and theirs):
            return self.conflict(ours, theirs)
        if kind == LISTED and not base and len(ours) == len(theirs) == 1:
            return (_described_by_both(ours[0], theirs[0]) + self._newline,)
        if kind == ENTRY and base:
            headings, fields, prose = zip(*map(entry_parts, (base, ours, theirs)), strict=True)
            return (*self._lines(*headings), *self.parts(*fields), *self._lines(*prose))
        return self._lines(base, ours, theirs)

    def _lines(self, base: Lines, ours: Lines, theirs: Lines) -> Lines:
        if base in (ours, theirs) or ours == theirs:
            return _changed(base, ours, theirs)
        versions = ("".join(lines).encode() for lines in (base, ours, theirs))
        data, is_clean = merge_lines(*versions, size=self._size)
        if not is_clean and not conflicts.find(as_read(data.decode())):
            return self.conflict(ours, theirs)  # Inside a code fence they look like an example.
        self._marked += not is_clean
        return tuple(with_ends(data.decode()))

    def conflict(self, ours: Lines, theirs: Lines) -> Lines:
        self._marked += 1
        start, middle, end = (
            sign * self._size + label + self._newline
            for sign, label in (("<", " ours"), ("=", ""), (">", " theirs"))
        )
        return (start, *ours, middle, *theirs, end)


def _keyed(*versions: Sequence[FilePart]) -> tuple[_Version, _Version, _Version]:
    step = max(map(len, versions))
    base, ours, theirs = (dict(enumerate(one, at * step)) for at, one in enumerate(versions))
    keys = paired(base, ours, renames=True) | paired(base, theirs, renames=True)
    own, other = ({at: one[at] for at in one if at not in keys} for one in (ours, theirs))
    keys |= paired(own, other, renames=False)
    ours, theirs = ({keys.get(at, at): one[at] for at in one} for one in (ours, theirs))
    return base, ours, theirs


def _order(base: _Version, ours: _Version, theirs: _Version) -> list[int]:
    """That of the side which moved parts, if one did. A side's own parts follow what they did."""
    old, own, other = (
        [key for key in one if key in base and key in ours and key in theirs]
        for one in (base, ours, theirs)
    )
    shared, parts = ours.keys() & theirs.keys(), theirs | ours
    runs: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, version in enumerate((ours, theirs)):
        last = _START
        for key in version:
            if key in shared:
                last = key
            else:
                runs[last][side].append(key)

    def place(key: int) -> str:
        """The index is sorted. Entries are not: ours come first."""
        return parts[key].name.lower() if parts[key].kind in (LISTED, LETTER) else ""

    order = [*heapq.merge(*runs[_START], key=place)]
    for key in theirs if old == own != other else ours:
        if key in shared:
            order += [key, *heapq.merge(*runs[key], key=place)]
    return order


def _gaps(version: _Version) -> dict[tuple[int, int], Lines]:
    return {pair: version[pair[0]].gap for pair in pairwise([*version, _END])}


def _described_by_both(ours: str, theirs: str) -> str:
    """The index line of a topic that both sides started."""
    own, other = (_LINK_AND_ABOUT.sub(r"\2", line).strip() for line in (ours, theirs))
    if other in own or own in other:
        return (ours if other in own else theirs).rstrip()
    return f"{ours.rstrip()}; {other}"
