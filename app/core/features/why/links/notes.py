"""The documents that name a file, a folder or a symbol. The search index finds candidates."""

import posixpath
from collections.abc import Collection, Iterable, Iterator

from ..code import Code
from ..lookup.cache import CodeMention
from ..lookup.mentions import mentions
from ..reasons import FILE, SYMBOL, CodeLink
from .linker import Linker

_MAX_NOTES = 30
"""How many sections are read for each spelling, best match first."""
_MAX_SYMBOLS = 200
_FENCES = ("```", "~~~")


def link_notes(
    linker: Linker, code: Code, earlier: Iterable[str] = (), limit: int | None = _MAX_NOTES
) -> None:
    path, names = code.path, linker.names
    paths = linker.names_of(path, earlier)
    own_names = set(map(posixpath.basename, paths))
    symbols = linker.symbols_in(code) if code.data else {}
    sought = [name for name in symbols if names.is_worth_searching(name, path)]
    spellings = [own_names, sought[: limit and _MAX_SYMBOLS]]
    if len(linker.tree.ending_in(posixpath.basename(path))) > 1:
        spellings.insert(0, {tail_of(one) for one in paths})
    notes = list(named_in_notes(linker, spellings, own_names, limit))
    if names.is_small:
        names.search({one.name for found in notes for one in found}.intersection(sought))
    for rank, found in enumerate(notes):
        for named in (one for one in found if one.source != path):
            if named.kind == FILE and named.name in own_names:
                if names.file_meant(named, paths) in paths:
                    linker.add(named.entry, CodeLink(FILE, path, 0, named.written), rank)
            elif named.kind == SYMBOL:
                for symbol in symbols.get(named.name, ()):
                    if names.note_means(named, path, symbol, found):
                        link = CodeLink(SYMBOL, path, symbol.line, named.written)
                        linker.add(named.entry, link, rank)
                        break


def named_in_notes(
    linker: Linker,
    spellings: Iterable[Collection[str]],
    beside: Collection[str] = (),
    limit: int | None = _MAX_NOTES,
) -> Iterator[list[CodeMention]]:
    """For each section that may contain one of the names, the mentions on those lines."""
    spellings = list(spellings)
    notes = {one.ref: one for names in spellings for one in linker.index.notes_with(names, limit)}
    wanted = {*beside, *(posixpath.basename(one) for names in spellings for one in names)}
    for ref, path, text in notes.values():
        if present := [name for name in wanted if name in text.replace("%20", " ")]:
            marks = [*present, *_FENCES, "%20"]
            lines = (line for line in text.split("\n") if any(mark in line for mark in marks))
            yield [CodeMention(path, ref, *one) for one in sorted(mentions("\n".join(lines)))]


def tail_of(path: str) -> str:
    return "/".join(path.split("/")[-2:])
