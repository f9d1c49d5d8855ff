"""Checking every record against the code and its history."""

import contextlib
import functools
import os
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...index.index import Index
from ...index.lookup.staleness import IN_FORCE, Staleness
from ...index.workspace import Workspace
from ...model.entry import CONTRADICTED, REVERTED, Hit, StaleReason
from ...project import layout
from ...system import files, git
from ...system.git import clone
from ...system.lock import Lock
from ..why.lookup.cache import CodeCache, with_cache
from ..why.lookup.mentions import SHORT_HASH, Mention, is_symbol
from ..why.lookup.working_tree import WorkingTree, prefix_of
from ..why.reasons import FILE, SYMBOL
from .claims import Claims, claims_of
from .lost_paths import LostPaths
from .lost_symbols import LostSymbols
from .removals import Removal, is_ancestor, removal_log
from .wording_history import first_said

_SECONDS_IN_A_SEARCH = 0.4
_UNFINISHED = "older commits are still being read; `ktw stale` waits for them"


class StaleRecords(NamedTuple):
    """The records in force that are stale, and what could not be checked."""

    hits: list[Hit]
    gaps: list[str]


class _Record(NamedTuple):
    id: str
    path: str
    digest: str
    claims: Claims


def stale_records(workspace: Workspace) -> StaleRecords:
    """Takes as long as the history needs. The workspace is a MarkedWorkspace."""
    index = workspace.index
    if index.stale_gaps():
        _check(workspace, index, None)
        workspace.refresh()  # That may have taken long. The second time, the commits are cached.
        index.mark_stale(_check(workspace, index, None))
    return StaleRecords(index.stale_hits(), index.stale_gaps())


def mark(workspace: Workspace, index: Index, state: str) -> None:
    """Leaves the older part of a long history to a background process."""
    found = _check(workspace, index, time.monotonic() + _SECONDS_IN_A_SEARCH)
    index.mark_stale(found, state)
    if _gap(_UNFINISHED) in found.gaps and not workspace.memory_reason:
        from ...system import processes

        lock = Lock(os.path.join(workspace.cache_folder, "stale.lock"))
        with contextlib.suppress(OSError), lock.held(wait=False) as is_free:
            if is_free:
                processes.detach(f"{__package__}.background", workspace.project.root, lock, os.sep)


def _gap(cause: str) -> str:
    return f"some stale records may be missing: {cause}"


def _check(workspace: Workspace, index: Index, deadline: float | None) -> Staleness:
    listing, live = index.listing, index.live_records()
    if not (listing and live):
        return Staleness({}, [])

    def check(cache: CodeCache) -> Staleness:
        by_tree = defaultdict[str, list[_Record]](list)
        trees = {prefix_of(files.relative(one, listing.project.root)): one for one in listing.trees}
        prefixes = sorted(trees, key=len, reverse=True)
        for record in _records(cache, index, live):
            prefix = next((one for one in prefixes if record.path.startswith(one)), "")
            is_outside = not prefix and record.path.startswith("../")
            by_tree["" if is_outside else trees.get(prefix, "")].append(record)
        reasons, gaps = defaultdict[str, list[StaleReason]](list), list[str]()
        for folder, records in by_tree.items():
            tree = _TreeCheck(cache, index, folder)
            for entry, reason in tree.reasons(records, deadline):
                reasons[entry].append(reason)
            gaps += map(_gap, tree.gaps)
        return Staleness(reasons, list(dict.fromkeys(gaps)))

    return with_cache(workspace.cache_folder, WorkingTree(listing), check)


def _records(cache: CodeCache, index: Index, live: dict[str, tuple[str, str]]) -> Iterator[_Record]:
    """Those that rely on anything. One that is in question already can only be contradicted."""
    facts = functools.cache(index.facts)

    def read(path: str) -> dict[str, Claims]:
        found = {e.ref: claims_of(e.text, facts().get(e.id, ())) for e in index.texts(path)}
        return {ref: claims for ref, claims in found.items() if claims != ([], [], None)}

    for file in index.files(*layout.RECORDS):
        stored = cache.latest(
            ascii(("claims", file.path)), file.digest, functools.partial(read, file.path)
        )
        for ref in (ref for ref in stored if ref in live):
            (entry, status), (names, commits, contradiction) = live[ref], stored[ref]
            if status not in IN_FORCE:
                names = commits = []
            claims = Claims([Mention(*one) for one in names], commits, contradiction)
            yield _Record(entry, file.path, file.digest, claims)


def _is_all_there(record: _Record, paths: LostPaths, symbols: LostSymbols) -> bool:
    """Then it needs no history. `cart.total` may be a file or a symbol, and either will do."""
    names = record.claims.names
    missing = {one.written for one in names}
    missing -= {o.written for o in names if o.kind != SYMBOL and paths.is_there(o, record.path)}
    return all(is_symbol(one) and symbols.is_defined(one) for one in sorted(missing))


class _TreeCheck:
    """The check of one repository's records. Its folder is empty where there is no git."""

    def __init__(self, cache: CodeCache, index: Index, folder: str) -> None:
        self._cache, self._index, self._folder = cache, index, folder
        root = cache.tree.project.root
        self._prefix = prefix_of(files.relative(folder or root, root))
        self._has_commits = bool(cache.tree.listing.head if folder == root else folder)
        self._edge = sorted(cache.tree.listing.shallow_edge)
        self.gaps: list[str] = []

    def reasons(
        self, records: list[_Record], deadline: float | None
    ) -> Iterator[tuple[str, StaleReason]]:
        for record in records:
            if (contradiction := record.claims.contradiction) is not None:
                commit = ""
                with contextlib.suppress(git.GitError):
                    commit = self._first_said(record, CONTRADICTED) if self._has_commits else ""
                yield record.id, StaleReason(CONTRADICTED, contradiction, commit)
        try:
            yield from self._reverts(records)
            if naming := [one for one in records if one.claims.names]:
                yield from self._lost(naming, deadline)
        except git.GitError as error:
            self.gaps.append(clone.explained(self._folder, error))

    def _reverts(self, records: list[_Record]) -> Iterator[tuple[str, StaleReason]]:
        cited = {name for record in records for name in record.claims.commits}
        commits = self._index.named(cited)
        if cited - commits.keys() and self._edge:
            self.gaps.append(f"this is a shallow clone; {clone.UNSHALLOW}")
        for record in records:
            for name in record.claims.commits:
                if not ((hit := commits.get(name)) and hit.status == REVERTED and hit.successor):
                    continue
                revert, text = hit.successor.id, self._index.get(record.id).text
                # A record of an attempt that failed cites the attempt.
                is_known = revert[:SHORT_HASH] in text or (
                    "revert" in text.lower() and not self._predates(record, name, revert)
                )
                if not is_known:
                    yield record.id, StaleReason(REVERTED, name, revert)

    def _lost(
        self, records: list[_Record], deadline: float | None
    ) -> Iterator[tuple[str, StaleReason]]:
        removals: list[Removal] = []
        gaps = [] if self._folder else ["this folder has no git history"]
        if self._has_commits:
            places = {one.path.removeprefix(self._prefix) for one in records}
            removals, gaps, is_unfinished = removal_log(self._cache, self._folder, places, deadline)
            self.gaps += [_UNFINISHED] * is_unfinished
        if at := self._prefix:
            removals = [
                one._replace(path=at + one.path, new_path=one.new_path and at + one.new_path)
                for one in removals
            ]
        paths = LostPaths(self._cache.tree, removals)
        symbols = LostSymbols(self._cache, self._folder, removals)
        if gaps and not all(_is_all_there(one, paths, symbols) for one in records):
            self.gaps += gaps
        for record in records:
            names = record.claims.names
            for named in (one for one in names if one.kind != SYMBOL):
                reason = paths.reason(named, record.path)
                if reason and self._predates(record, named.name, reason.commit):
                    yield record.id, reason
            file_names = {one.name for one in names if one.kind == FILE}
            for named in (one for one in names if one.kind == SYMBOL):
                removal = symbols.removal(named, file_names)
                if not (removal and self._predates(record, named.name, removal.commit)):
                    continue
                if reason := symbols.reason(named, removal, self._index.get(record.id).text):
                    yield record.id, reason

    def _predates(self, record: _Record, words: str, commit: str) -> bool:
        """Whoever names a thing after it went is telling its history."""

        def look() -> bool:
            said = self._first_said(record, words)
            return bool(said) and not is_ancestor(self._folder, commit, said)

        key = ascii(("predates", record.id, record.digest, words, commit, self._edge))
        return not commit or bool(self._cache.memo(key, look))

    def _first_said(self, record: _Record, words: str) -> str:
        key = ascii(("said", record.id, record.digest, words, self._edge))
        said: str = self._cache.memos([key]).get(key, "")
        if not (said and is_ancestor(self._folder, said, "HEAD")):
            path = record.path.removeprefix(self._prefix)
            said = first_said(self._folder, path, self._index.get(record.id), words)
            self._cache.remember(key, said)
        return said
