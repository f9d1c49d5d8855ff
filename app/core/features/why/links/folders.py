"""The reasons behind a folder. Only a small one is blamed, so that a large one is quick."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ....sources.comments.languages import has_comments
from ....system.text import counted
from ..history.repository import Repository
from ..lookup.cache import CodeMention
from ..lookup.mentions import is_plain_word
from ..lookup.working_tree import ends_in, prefix_of
from ..reasons import CHANGED, FILE, FOLDER, INSIDE, SYMBOL, WROTE, CodeLink
from .commits import NO_GIT, link_edited, traced, version_of, writers
from .files import link_comments
from .linker import Linker
from .notes import named_in_notes, tail_of
from .related_commits import CommitLinks

_MAX_READ = 2_000
_MAX_FOR_PLAIN_WORDS = 200
_MAX_PARSED_BYTES = 2_000_000
MAX_BLAMED = 16
_MAX_BLAMED_BYTES = 400_000
_MAX_FOLLOWED = 16
_MAX_COMMITS = 20
_MAX_HEADERS = 10
_MAIN_FILE = re.compile(r"(?:__init__|mod|lib|main|index|doc|package-info)\.\w+")


def link_folder(linker: Linker, folder: str) -> None:
    linker.places.append((folder, 0))
    paths = linker.tree.under(folder)
    left_out = [p for p in linker.tree.listing.outside_checkout if p.startswith(prefix_of(folder))]
    if left_out:
        count = counted(len(left_out), "file")
        linker.hints.append(
            f"a sparse checkout leaves out {count} of {folder}, which were not read"
        )
    code = sorted(
        (path for path in paths if has_comments(path) and path not in linker.readers),
        key=lambda path: _prominence(path, folder),
    )
    _link_records(linker, folder, code)
    for at, path in enumerate(code[:_MAX_HEADERS]):
        link_comments(linker, linker.code(path), header_only=True, first_rank=at)
    _link_notes(linker, folder, paths, code)
    _link_commits(linker, folder, [*paths, *left_out], code)


def _prominence(path: str, folder: str) -> tuple[int, bool, str]:
    name = posixpath.basename(path)
    is_main = _MAIN_FILE.fullmatch(name) or name.partition(".")[0] == posixpath.basename(folder)
    return path.replace("/src/", "/").count("/"), not is_main, path


def _link_records(linker: Linker, folder: str, code: Sequence[str]) -> None:
    cache = linker.cache
    _link_names(linker, folder, [*cache.all_named(FILE), *cache.all_named(FOLDER)])
    if not linker.record_readers:
        return
    words = {one.name for one in cache.all_named(SYMBOL)}
    if len(code) > _MAX_FOR_PLAIN_WORDS:  # Nearly every file has them.
        words = {word for word in words if not (is_plain_word(word) and word.islower())}
    words.update(name[:8] for name, _ in linker.index.short_ids())
    words.update(linker.record_readers)
    containing = linker.tree.files_with_any(words, code[:_MAX_READ])
    parsed, room = [], _MAX_PARSED_BYTES
    for path in containing:
        if (room := room - os.path.getsize(linker.tree.project.absolute(path))) > 0:
            parsed.append(path)
    defined = {symbol.name for path in parsed for symbol in cache.outline(path).symbols}
    linker.names.search(defined & words)
    for path in parsed:
        linker.link_content(linker.code(path))
    if len(code) > _MAX_READ or len(containing) > len(parsed):
        linker.hints.append(
            f"{folder} is large, so not every file was searched for the symbols and ids of "
            "records; ask about a subfolder"
        )


def _link_names(linker: Linker, folder: str, found: Iterable[CodeMention], rank: int = 0) -> None:
    prefix = prefix_of(folder)
    for named in found:
        if named.kind == FILE and (path := linker.names.file_meant(named)):
            if path.startswith(prefix) and path != named.source and path not in linker.readers:
                linker.add(named.entry, CodeLink(FILE, path, 0, named.written), rank)
        elif named.kind != SYMBOL:
            written = posixpath.normpath(named.written).lstrip("/")
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(named.source), written))
            if folder in (written, beside) or ("/" in written and ends_in(folder, written)):
                linker.add(named.entry, CodeLink(FOLDER, folder, 0, named.written), rank)


def _link_notes(linker: Linker, folder: str, paths: Sequence[str], code: Sequence[str]) -> None:
    for path in paths:
        if path.removeprefix(prefix_of(folder)).lower().startswith("readme."):
            for note in linker.index.texts(path)[:1]:
                linker.add(note.id, CodeLink(INSIDE, folder, 0, "is this folder's README"))
    names = {posixpath.basename(path) for path in code[:_MAX_HEADERS]}
    spellings = [[tail_of(folder)] * (folder != "."), names]
    for rank, found in enumerate(named_in_notes(linker, spellings)):
        _link_names(linker, folder, found, rank)


def _link_commits(linker: Linker, folder: str, paths: Sequence[str], code: Sequence[str]) -> None:
    if (repository := linker.repository(folder)) is None:
        linker.hints.append(NO_GIT)
        return
    links = CommitLinks(linker, repository, folder)
    for commit, count in _written(linker, repository, code).most_common(_MAX_COMMITS):
        links.add(commit, WROTE, f"wrote {counted(count, 'line')} in this folder")
    changes = {} if links.commits else linker.index.commits_at(prefix_of(folder))
    there = set(paths)
    for commit in _most_relevant(changes, there)[:_MAX_COMMITS]:
        count = len(there.intersection(changes[commit]))
        links.add(commit, CHANGED, f"changed {counted(count, 'file')} in this folder")
    links.add_merges(list(links.commits), "some of it")
    links.add_reverted(prefix_of(folder), "this folder")
    links.add_reverts()
    if repository.shallow_edge:
        linker.hints.append(
            "a shallow clone lacks older commits; `git fetch --unshallow` gets them"
        )
    elif not links.commits:
        with linker.noting_failure(repository):
            for commit in repository.last_commits(folder, _MAX_COMMITS):
                links.add(commit, CHANGED, "changed this folder")


def _written(linker: Linker, repository: Repository, paths: Sequence[str]) -> Counter[str]:
    """How many lines each commit wrote. Empty for a large folder."""
    counts: Counter[str] = Counter()
    if len(paths) > MAX_BLAMED:
        return counts
    pieces = [linker.code(path) for path in paths]
    if sum(len(one.data) for one in pieces) > _MAX_BLAMED_BYTES:
        return counts
    with linker.noting_failure(repository):
        for code in pieces:
            repository.start_blame(version_of(repository, code), None)
    for code in pieces:
        if trace := traced(linker, code, budget=_MAX_FOLLOWED // len(pieces)):
            link_edited(linker, code.path, trace)
            counts.update({commit: len(lines) for commit, lines in writers(trace).items()})
    return counts


def _most_relevant(changes: Mapping[str, Sequence[str]], paths: set[str]) -> list[str]:
    """Ranks commits, given newest first: those that added the files, or changed little else."""
    adders = {path: commit for commit, changed in changes.items() for path in changed}
    added = Counter(commit for path, commit in adders.items() if path in paths)
    scores = {}
    for commit, changed in changes.items():
        if count := len(paths.intersection(changed)):
            scores[commit] = (added[commit] + count**0.5) * (count / len(changed)) ** 0.5
    return sorted(scores, key=lambda commit: -scores[commit])
