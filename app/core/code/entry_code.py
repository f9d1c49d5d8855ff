"""From an entry to the code that it explains: the same grounds, looked for the other way."""

from collections.abc import Callable
from itertools import islice

from ..model.entry import Hit
from ..repo.listing import MARKDOWN_SUFFIXES
from ..workspace import Workspace
from .commits import Repository
from .entries import reasons_from
from .linker import Code, Linker, with_linker
from .reasons import COMMENT, COMMIT, FILE, SYMBOL, Ground

_MAX_COMMITS = 100
_MAX_BLAMED_FILES = 40
_MAX_NAMESAKES = 50


def code_of(
    workspace: Workspace, hit: Hit, warn: Callable[[str], object] = lambda _: None
) -> tuple[Ground, ...]:
    """`warn` is told why commits could not be looked at."""

    if hit.kind in (COMMENT, COMMIT):
        return ()

    def answer(linker: Linker) -> tuple[Ground, ...]:
        index = workspace.index
        for ref in (one.ref for one in index.texts(hit.path) if one.id == hit.id):
            _link_names(linker, hit, ref)
            _link_comments(linker, [hit.id[:8] if hit.id != ref else "", hit.path])
            if repository := linker.repository(hit.path):
                with linker.noting_failure(repository):
                    _link_commits(linker, repository, hit, ref)
        if linker.git_failures:
            warn(linker.git_failures[0])
        found = reasons_from(index, linker.grounds)
        return next((reason.grounds for reason in found if reason.hit.id == hit.id), ())

    return with_linker(workspace, answer)


def _link_names(linker: Linker, hit: Hit, ref: str) -> None:
    for named in linker.index.named_by(hit.path, ref):
        if named.kind == FILE:
            path = linker.names.file_meant(named)
            if path and path not in linker.readers:
                linker.add(ref, Ground(FILE, path, 0, named.written))
        else:
            for path, symbols in islice(linker.names.definitions(named.written), _MAX_NAMESAKES):
                if linker.names.means(named, path, symbols[0]):
                    linker.add(ref, Ground(SYMBOL, path, symbols[0].line, named.written))


def _link_comments(linker: Linker, names: list[str]) -> None:
    paths = {path for name in names if name for path in linker.index.holding(name)}
    for path in sorted(paths - linker.readers.keys()):
        for name, line, _, _ in linker.index.current_outline(path).citations:
            linker.add(name, Ground(COMMENT, path, line, name))


def _link_commits(linker: Linker, repository: Repository, hit: Hit, ref: str) -> None:
    """Only where a line that the commit wrote is still there."""
    edits = map(repository.edit, repository.last_commits(hit.path, _MAX_COMMITS))
    paths = dict.fromkeys(
        path
        for edit in edits
        if any(name in (hit.id, ref) or title == hit.title for name, title in edit.entries)
        for path in edit.other_files
        if path in linker.tree.stamps and not path.lower().endswith(MARKDOWN_SUFFIXES)
    )
    for path in islice(paths, _MAX_BLAMED_FILES):
        linker.link_commits(Code(path, b""))
