"""Checking the records of one repository against its code and its history."""

import contextlib
import functools
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...index.index import Index
from ...index.lookup.staleness import LiveRecord
from ...model.entry import CONTRADICTED, REVERTED, StaleReason
from ...system import files, git
from ...system.git import clone
from ..why.lookup.cache import CodeCache
from ..why.lookup.mentions import SHORT_HASH, Mention, is_symbol
from ..why.lookup.working_tree import prefix_of
from ..why.reasons import FILE, SYMBOL
from . import claims
from .lost_paths import LostPaths
from .lost_symbols import LostSymbols
from .removals import Removal, cpu_seconds, is_ancestor, removal_log
from .wording_history import first_said, is_written_before, versions_of

UNFINISHED = "the history is still being read; `ktw stale` waits for it"
_NO_GIT = "this folder has no git history"
_Found = Iterator[tuple[str, StaleReason]]


class Deadlines(NamedTuple):
    """The CPU times after which the rest is left for later."""

    commits: float
    records: float


class RepositoryCheck:
    """One check. Its folder is empty where there is no git."""

    def __init__(
        self, cache: CodeCache, index: Index, folder: str, deadlines: Deadlines | None
    ) -> None:
        self._cache, self._index, self._folder, self._deadlines = cache, index, folder, deadlines
        root = cache.tree.project.root
        self._prefix = prefix_of(files.relative(folder or root, root))
        self._has_commits = bool(cache.tree.listing.head if folder == root else folder)
        self._edge = sorted(cache.tree.listing.shallow_edge)
        self._versions = functools.cache(functools.partial(versions_of, folder))
        self.gaps: list[str] = []

    def reasons(
        self, paths: set[str], records: list[LiveRecord], facts: Mapping[str, list[tuple[str, str]]]
    ) -> _Found:
        """`paths` have records in force, and `records` have `facts` that may make them stale.

        A record that is in question already can only be contradicted.
        """
        for record in records:
            if record.id in facts and (said := claims.contradiction(facts[record.id])) is not None:
                commit, words = "", claims.verdict_as_written(self._index.get(record.id).text)
                with contextlib.suppress(git.GitError):
                    commit = self._first_said(record, words) if self._has_commits else ""
                yield record.id, StaleReason(CONTRADICTED, said, commit)
        if not paths:
            return
        in_force = [one for one in records if one.is_in_force and one.path in paths]
        cited = {one: claims.source_commits(facts[one.id]) for one in in_force if one.id in facts}
        try:
            yield from self._reverts(cited)
            yield from self._lost(paths)
        except git.GitError as error:
            self.gaps.append(clone.explained(self._folder, error))

    def _reverts(self, cited: Mapping[LiveRecord, list[str]]) -> _Found:
        names = {name for of_record in cited.values() for name in of_record}
        commits = self._index.named(names)
        if names - commits.keys() and self._edge:
            self.gaps.append(f"this is a shallow clone; {clone.UNSHALLOW}")
        elif names and not self._folder:
            self.gaps.append(_NO_GIT)
        for record, of_record in cited.items():
            for name in of_record:
                if not ((hit := commits.get(name)) and hit.status == REVERTED and hit.successor):
                    continue
                revert, text = hit.successor.id, self._index.get(record.id).text
                # A record of an attempt that failed cites the attempt.
                is_known = revert[:SHORT_HASH] in text or (
                    "revert" in text.lower() and not self._predates(record, name, revert)
                )
                if not is_known:
                    yield record.id, StaleReason(REVERTED, name, revert)

    def _lost(self, in_files: set[str]) -> _Found:
        removals, gaps = self._removals(in_files)
        if not (removals or gaps):
            return
        records = [r for r in self._index.live_records() if r.is_in_force and r.path in in_files]
        paths = LostPaths(self._cache.tree, removals)
        symbols = LostSymbols(self._cache, self._folder, removals)
        if gaps and not all(_is_all_there(*one, paths, symbols) for one in self._names(records)):
            self.gaps += gaps
        suspects = []
        for record, names in self._names(records if removals else []):
            for named in (one for one in names if one.kind != SYMBOL):
                reason = paths.reason(named, record.path)
                if reason and self._predates(record, named.name, reason.commit):
                    yield record.id, reason
            file_names = {one.name for one in names if one.kind == FILE}
            for named in (one for one in names if one.kind == SYMBOL and self._has_time()):
                removal = symbols.removal(named, file_names)
                if removal and self._predates(record, named.name, removal.commit):
                    suspects.append((record, named, removal))
            self._cache.save()  # A long check that is interrupted resumes here.
        symbols.expect([named for _, named, _ in suspects])
        for record, named, removal in suspects:
            if reason := symbols.reason(named, removal, self._index.get(record.id).text):
                yield record.id, reason

    def _removals(self, paths: set[str]) -> tuple[list[Removal], list[str]]:
        """With paths from the root, and the reasons why some may be missing."""
        if not self._has_commits:
            return [], [] if self._folder else [_NO_GIT]
        at, deadline = self._prefix, self._deadlines.commits if self._deadlines else None
        places = {path.removeprefix(at) for path in paths}
        removals, gaps, is_unfinished = removal_log(self._cache, self._folder, places, deadline)
        self.gaps += [UNFINISHED] * is_unfinished
        return [
            one._replace(path=at + one.path, new_path=one.new_path and at + one.new_path)
            for one in removals
        ], gaps

    def _has_time(self) -> bool:
        if self._deadlines and cpu_seconds() > self._deadlines.records:
            self.gaps.append(UNFINISHED)
            return False
        return True

    def _names(self, records: list[LiveRecord]) -> Iterator[tuple[LiveRecord, list[Mention]]]:
        def read(path: str) -> dict[str, list[Mention]]:
            return {one.ref: claims.names_relied_on(one.text) for one in self._index.texts(path)}

        by_file = defaultdict[tuple[str, str], list[LiveRecord]](list)
        for record in records:
            by_file[record.path, record.digest].append(record)
        for (path, digest), of_file in by_file.items():
            if not self._has_time():
                return
            names = self._cache.latest(
                ascii(("relied on", path)), digest, functools.partial(read, path)
            )
            for record in of_file:
                yield record, [Mention(*one) for one in names.get(record.ref, ())]

    def _predates(self, record: LiveRecord, words: str, commit: str) -> bool:
        """Whoever names a thing after it went is telling its history."""

        def look() -> bool:
            said = self._first_said(record, words)
            if said == commit:
                return False
            if claims.is_listed_as_code(words, self._index.get(record.id).text):
                return True
            return bool(said) and is_written_before(self._folder, said, commit)

        key = ascii(("predates", record.id, record.digest, words, commit, self._edge))
        return not commit or bool(self._cache.memo(key, look))

    def _first_said(self, record: LiveRecord, words: str) -> str:
        key = ascii(("said", record.id, record.digest, words, self._edge))
        said: str = self._cache.memos([key]).get(key, "")
        if not (said and is_ancestor(self._folder, said, "HEAD")):
            versions = self._versions(record.path.removeprefix(self._prefix))
            said = first_said(self._folder, versions, self._index.get(record.id), words)
            self._cache.remember(key, said)
        return said


def _is_all_there(
    record: LiveRecord, names: list[Mention], paths: LostPaths, symbols: LostSymbols
) -> bool:
    """Then it needs no history. `cart.total` may be a file or a symbol, and either will do."""
    missing = {one.written for one in names}
    missing -= {o.written for o in names if o.kind != SYMBOL and paths.is_there(o, record.path)}
    return all(is_symbol(one) and symbols.is_defined(one) for one in sorted(missing))
