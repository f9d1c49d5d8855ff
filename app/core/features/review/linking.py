"""Linking a changed file to records, with the changed lines that each link is to."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ..why.history.tracing import LineTrace
from ..why.links.commits import earlier_names, link_edited, traced, writers
from ..why.links.linker import Linker
from ..why.links.notes import link_notes
from ..why.reasons import FILE, CodeLink, EntryName
from .findings import Spot
from .hunks import EditedFile

_FOLLOWED = 3
_FEW_LINES = 40


class Touch(NamedTuple):
    """A link from an entry to changed lines."""

    entry: EntryName
    link: CodeLink
    spots: list[Spot]
    is_close: bool
    """It is to the lines or their symbol, and says more than the name of their file."""


def trace_removed(linker: Linker, file: EditedFile, *, follows: bool) -> LineTrace | None:
    """Looking past reformatting and moves can take git seconds, so only a few lines get it."""
    count = sum(len(one.old) for one in file.edits.values())
    budget = _FOLLOWED * (follows and file.is_source_code and count <= _FEW_LINES)
    return traced(linker, file.old, budget) if count else None


def touches(linker: Linker, file: EditedFile, trace: LineTrace | None) -> list[Touch]:
    """The old side shows what is removed or rewritten, the new side where lines are added."""
    found: list[Touch] = []
    sides = [
        (code, spots_in)
        for code, spots_in in (
            (file.new, file.spots_in_new),
            (file.old._replace(path=file.path), file.spots_in_old),
        )
        if code.data and code.lines != []
    ]
    for code, spots_in in sides:
        for entry, link, (first, last) in linker.content_links(code):
            found.append(Touch(EntryName(entry), link, spots_in(first, last), True))
    if trace:
        link_edited(linker, file.old.path, trace)
        written = writers(trace)
        for name, link in _taken(linker):
            lines = written.get(link.detail.partition(" ")[0], [link.line])
            found.append(Touch(name, link, file.spots_of_old_lines(lines), True))
    earlier = set()
    if file.old.path and not file.change.submodule:
        earlier = {file.old.path, *earlier_names(linker, file.old, trace)}
    linker.link_file(file.path, earlier)
    if linker.index.lists_notes:
        for code in [code for code, _ in sides] or [file.new._replace(path=file.path, data=b"")]:
            link_notes(linker, code, earlier, limit=None)
    whole = list(file.edits)
    return found + [Touch(name, link, whole, link.kind != FILE) for name, link in _taken(linker)]


def _taken(linker: Linker) -> Iterable[tuple[EntryName, CodeLink]]:
    links, linker.links = linker.links, defaultdict(list)
    return [(name, link) for name, found in links.items() for link in found]
