"""Linking a changed file to records, with the changed lines that each link is to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...model.entry import Detail
from ...system.text import shorten
from ..why.history.hunks import LineEdit
from ..why.history.tracing import LineTrace
from ..why.links.commits import earlier_names, link_edited, traced, writers
from ..why.links.linker import Linker
from ..why.links.notes import link_notes
from ..why.reasons import COMMIT, FILE, QUOTE, CodeLink, EntryName
from .findings import Spot
from .hunks import EditedFile
from .relevance import is_version_bump, quotations, removes

_FOLLOWED = 3
_FEW_LINES = 40
_FOCUSED_FILES = 3
_MAX_QUOTED = 80


class Touch(NamedTuple):
    """A link from an entry to changed lines."""

    entry: EntryName
    link: CodeLink
    spots: list[Spot]
    is_close: bool
    """It is to the lines or their symbol, and says more than the name of their file."""
    if_about: Sequence[LineEdit] | None = None
    """If given, it is close only if the record echoes what these edits remove."""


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
            spots = spots_in(first, last)
            real = [one for one in spots if one not in file.layout]
            found.append(Touch(EntryName(entry), link, real or spots, bool(real)))
    if trace:
        link_edited(linker, file.old.path, trace)
        written = writers(trace)
        facts = linker.index.commit_facts(written)
        for name, link in _taken(linker):
            commit = link.detail.partition(" ")[0]
            spots = file.spots_of_old_lines(written.get(commit, [link.line]))
            edits = [file.edits[one] for one in spots if one not in file.layout]
            if file.is_document:
                edits = [one for one in edits if not is_version_bump(one)]
            # A commit often updates documents and versions beside a record on something else.
            is_wide = commit in facts and len(facts[commit].files) > _FOCUSED_FILES
            is_aside = file.is_document or all(map(is_version_bump, edits))
            is_doubtful = link.kind == COMMIT and is_wide and is_aside
            found.append(Touch(name, link, spots, bool(edits), edits if is_doubtful else None))
    earlier = set()
    if file.old.path and not file.change.submodule:
        earlier = {file.old.path, *earlier_names(linker, file.old, trace)}
    linker.link_file(file.path, earlier)
    if linker.index.lists_notes:
        for code in [code for code, _ in sides] or [file.new._replace(path=file.path, data=b"")]:
            link_notes(linker, code, earlier, limit=None)
    whole = list(file.edits)
    return found + [Touch(name, link, whole, link.kind != FILE) for name, link in _taken(linker)]


def quoting(
    found: Iterable[Touch], entries: Mapping[EntryName, Detail], code: Sequence[EditedFile]
) -> Iterator[Touch]:
    """Of the records that name a file, those that quote what the change removes from it."""
    files = {one.path: one for one in code if not one.is_document}
    for entry, link, *_ in found:
        if link.kind == FILE and entry in entries and (file := files.get(link.path)):
            for text in sorted(quotations(entries[entry].prose)):
                real = (one for one in file.edits if one not in file.layout)
                if spots := [one for one in real if removes(file.edits[one], text)]:
                    words = f"quotes the removed {shorten(text, _MAX_QUOTED)}"
                    yield Touch(
                        entry, CodeLink(QUOTE, link.path, spots[0].first, words), spots, True
                    )


def _taken(linker: Linker) -> Iterable[tuple[EntryName, CodeLink]]:
    links, linker.links = linker.links, defaultdict(list)
    return [(name, link) for name, found in links.items() for link in found]
