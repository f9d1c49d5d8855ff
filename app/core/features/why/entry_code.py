"""From an entry to the code that it explains: the links of `why`, in reverse."""

import os
from collections.abc import Callable
from itertools import islice

from ...index.workspace import Workspace
from ...model import entry
from ...model.entry import Hit
from ...project.layout import ADR, MAYBE_ADR, is_cloned
from ...project.project import MARKDOWN_SUFFIXES
from .answers import reasons_from
from .history.repository import Repository
from .links.changed_records import edit_of, read_ahead
from .links.citations import spellings
from .links.commits import link_edited, traced
from .links.linker import Linker, with_linker
from .lookup.cache import CodeMention
from .lookup.mentions import mentions, split_symbol
from .reasons import CHANGED, COMMENT, COVERS, FILE, SYMBOL, CodeLink

_MAX_COMMITS = 100
_MAX_BLAMED_FILES = 40
_MAX_DEFINITIONS = 50
_MAX_PARSED_FILES = 20


def code_of(
    workspace: Workspace, hit: Hit, warn: Callable[[str], object] = lambda _: None
) -> tuple[CodeLink, ...]:
    """If commits could not be read, `warn` is called with the cause."""
    if hit.kind == entry.COMMENT:
        first, last = workspace.entry(hit.id).covers
        lines = f"line {first}" if first == last else f"lines {first}-{last}"
        return (CodeLink(COVERS, hit.path, first, f"the comment is over {lines}"),)
    if hit.kind == entry.COMMIT:
        changed = workspace.entry(hit.id).files
        there = (path for path in changed if os.path.isfile(workspace.project.absolute(path)))
        return tuple(CodeLink(CHANGED, path, 0, "changed by this commit") for path in there)
    if is_cloned(workspace.project, hit.path):
        return ()  # The files that it names are those of its own repository.

    def answer(linker: Linker) -> tuple[CodeLink, ...]:
        index = linker.index
        for ref, text in ((one.ref, one.text) for one in index.texts(hit.path) if one.id == hit.id):
            if hit.kind != entry.HANDOFF:
                found = [CodeMention(hit.path, ref, *one) for one in sorted(mentions(text))]
                _link_names(linker, found, is_note=hit.kind == entry.NOTE)
            if hit.kind == entry.NOTE and hit.path not in linker.readers:
                continue
            is_adr = linker.record_readers.get(hit.path) in (ADR, MAYBE_ADR)
            numbers = spellings(hit) if is_adr else []
            _link_comments(linker, [hit.id[:8] if hit.id != ref else "", hit.path, *numbers])
            if repository := linker.repository(hit.path):
                with linker.noting_failure(repository):
                    _link_commits(linker, repository, hit, ref)
        if linker.git_failures:
            warn(linker.git_failures[0])
        reasons = reasons_from(linker)
        return next((reason.links for reason in reasons if reason.hit.id == hit.id), ())

    return with_linker(workspace, answer)


def _link_names(linker: Linker, found: list[CodeMention], *, is_note: bool) -> None:
    paths = {one: linker.names.file_meant(one) for one in found if one.kind == FILE}
    for named, path in paths.items():
        if path and path not in linker.readers:
            linker.add(named.entry, CodeLink(FILE, path, 0, named.written))
    symbols = [one for one in found if one.kind == SYMBOL]
    if is_note and not linker.names.is_small:
        _link_within(linker, symbols, found, [path for path in paths.values() if path])
        return
    linker.names.search({one.name for one in symbols})
    for named in symbols:
        for path, defined in islice(linker.names.definitions(named.written), _MAX_DEFINITIONS):
            if linker.names.means(named, path, defined[0], found):
                linker.add(named.entry, CodeLink(SYMBOL, path, defined[0].line, named.written))


def _link_within(
    linker: Linker, symbols: list[CodeMention], found: list[CodeMention], paths: list[str]
) -> None:
    """Looks for the symbols in the files that are mentioned, or named after a symbol."""
    parts = {part for one in symbols for part in split_symbol(one.written)}
    named_after = (
        p for p in linker.names.code_files if p.rpartition("/")[2].split(".")[0] in parts
    )
    for path in islice(dict.fromkeys([*paths, *named_after]), _MAX_PARSED_FILES):
        defined = linker.cache.outline(path).symbols
        for named in symbols:
            for symbol in (one for one in defined if one.name == named.name):
                if linker.names.note_means(named, path, symbol, found):
                    linker.add(named.entry, CodeLink(SYMBOL, path, symbol.line, named.written))
                    break


def _link_comments(linker: Linker, names: list[str]) -> None:
    among = linker.tree.paths - linker.readers.keys()
    for path in linker.tree.files_with_any([name for name in names if name], among):
        for name, line, _, _ in linker.cache.outline(path).citations:
            linker.add(linker.cited(name, path), CodeLink(COMMENT, path, line, name))


def _link_commits(linker: Linker, repository: Repository, hit: Hit, ref: str) -> None:
    """Links the lines that were written together with the entry and still exist."""
    commits = repository.last_commits(hit.path, _MAX_COMMITS)
    read_ahead(linker, repository, commits)
    edits = (edit_of(linker, repository, commit) for commit in commits)
    paths = dict.fromkeys(
        path
        for edit in edits
        if any(name in (hit.id, ref) or title == hit.title for name, title in edit.entries)
        for path in edit.other_files
        if path in linker.tree.paths and not path.lower().endswith(MARKDOWN_SUFFIXES)
    )
    for path in islice(paths, _MAX_BLAMED_FILES):
        if trace := traced(linker, linker.code(path), budget=0):
            link_edited(linker, path, trace)
