"""Splitting a changed file into hunks."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import NamedTuple

from ...sources.comments.languages import LANGUAGES
from ...sources.comments.outline import suffix_of
from ...sources.docs import formats
from ...system import files
from ..why.code import Code
from ..why.history.diffs import ChangedFile, Diff
from ..why.history.hunks import Hunk, LineEdit
from ..why.links.linker import Linker
from .findings import ChangeHunk, DiffLine, Spot
from .layout import only_layout
from .relevance import is_version_bump

_CONTEXT = 3


class EditedFile(NamedTuple):
    """A changed file with both of its versions. One that is missing or too large is empty."""

    change: ChangedFile
    old: Code
    new: Code
    edits: dict[Spot, LineEdit]
    layout: set[Spot]
    """The edits that only reformat code."""

    @property
    def path(self) -> str:
        return self.change.new_path or self.change.old_path

    @property
    def is_source_code(self) -> bool:
        return suffix_of(self.path) in LANGUAGES

    @property
    def is_document(self) -> bool:
        return self.path.lower().endswith((*formats.SUFFIXES, ".txt", ".html"))

    @property
    def is_only_reformatted(self) -> bool:
        return len(self.layout) == len(self.edits)

    def is_routine(self, spot: Spot) -> bool:
        return spot in self.layout or is_version_bump(self.edits[spot])

    def spots_in_old(self, first: int, last: int) -> list[Spot]:
        return [s for s, e in self.edits.items() if _meets(e.old_first, e.old, first, last)]

    def spots_in_new(self, first: int, last: int) -> list[Spot]:
        return [s for s, e in self.edits.items() if _meets(e.new_first, e.new, first, last)]

    def spots_of_old_lines(self, lines: Iterable[int]) -> list[Spot]:
        wanted = set(lines)
        return [
            spot
            for spot, edit in self.edits.items()
            if not wanted.isdisjoint(range(edit.old_first, edit.old_first + len(edit.old)))
        ]


def _meets(start: int, lines: Sequence[str], first: int, last: int) -> bool:
    return bool(lines) and start <= last and first < start + len(lines)


def read_file(
    linker: Linker, diff: Diff, change: ChangedFile, hunks: list[ChangeHunk]
) -> EditedFile:
    """Adds the file's hunks to `hunks`."""
    old, new = _versions(linker, diff, change)
    path, lines = change.new_path or change.old_path, _lines(new)
    edits = [LineEdit(1, [], 1, lines)] if change.new_lines is None else change.edits
    placed: dict[Spot, LineEdit] = {}
    compared: dict[int, Hunk] = {}
    for group in _grouped(edits or [LineEdit(1, [], 1, [])]):
        spots = [_spot(len(hunks), edit) for edit in group]
        placed |= dict(zip(spots, group, strict=True))
        shown = _diff_lines(group, lines) if edits else []
        was, now = ([one.text for one in shown if one.mark != other] for other in "+-")
        compared[len(hunks)] = Hunk(LineEdit(1, was, 1, now), group)
        hunks.append(ChangeHunk(path, spots[0].first, shown))
    is_layout = only_layout([*compared.values()], old, new, suffix_of(path)) if edits else []
    reformatted = set(compress(compared, is_layout))
    return EditedFile(
        change,
        Code(change.old_path, old, change.old_lines, diff.base),
        Code(change.new_path, new, change.new_lines),
        placed,
        {spot for spot in placed if spot.hunk in reformatted},
    )


def _versions(linker: Linker, diff: Diff, change: ChangedFile) -> tuple[bytes, bytes]:
    repository = linker.repository(change.old_path or change.new_path)
    if repository is None or change.submodule or change.is_binary:
        return b"", b""
    old = repository.content(change.old_blob) if change.old_lines else b""
    if change.new_path and diff.is_working_tree:
        new = linker.tree.read(change.new_path)
    else:
        new = repository.content(change.new_blob)
    return old * (len(old) <= files.MAX_CODE_BYTES), new * (len(new) <= files.MAX_CODE_BYTES)


def _lines(data: bytes) -> list[str]:
    return data.decode(errors="replace").removesuffix("\n").split("\n") if data else []


def _spot(hunk: int, edit: LineEdit) -> Spot:
    last = max(edit.new_first + len(edit.new) - 1, 1)
    return Spot(hunk, min(edit.new_first, last), last, edit.old_first)


def _grouped(edits: Sequence[LineEdit]) -> list[list[LineEdit]]:
    groups: list[list[LineEdit]] = []
    end = 0
    for edit in edits:
        if not groups or edit.new_first - end > 2 * _CONTEXT:
            groups.append([])
        groups[-1].append(edit)
        end = edit.new_first + len(edit.new)
    return groups


def _diff_lines(edits: Sequence[LineEdit], lines: Sequence[str]) -> list[DiffLine]:
    def marked(mark: str, first: int, texts: Sequence[str]) -> list[DiffLine]:
        return [DiffLine(mark, at, one.removesuffix("\r")) for at, one in enumerate(texts, first)]

    found, at = [], max(edits[0].new_first - _CONTEXT, 1)
    for edit in edits:
        found += marked(" ", at, lines[at - 1 : edit.new_first - 1])
        found += marked("-", edit.old_first, edit.old) + marked("+", edit.new_first, edit.new)
        at = edit.new_first + len(edit.new)
    return found + marked(" ", at, lines[at - 1 : at - 1 + _CONTEXT])
