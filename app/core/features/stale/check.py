"""Checking every record: briefly after a change, or for as long as it takes."""

import contextlib
import os
from collections import defaultdict
from typing import NamedTuple

from ...index.index import Index
from ...index.lookup.staleness import Staleness
from ...index.workspace import Workspace
from ...model.entry import Hit, StaleReason
from ...project.layout import is_cloned
from ...system import files, notices
from ...system.lock import Lock
from ..why.lookup.cache import CodeCache, with_cache
from ..why.lookup.working_tree import WorkingTree, prefix_of
from .removals import cpu_seconds
from .repository_check import UNFINISHED, Deadlines, RepositoryCheck

_SECONDS_FOR_COMMITS, _SECONDS_IN_ALL = 0.3, 1.0
_GAP = "some stale records may be missing: "


class StaleRecords(NamedTuple):
    """The records in force that are stale, and what could not be checked."""

    hits: list[Hit]
    gaps: list[str]


def stale_records(workspace: Workspace) -> StaleRecords:
    """Takes as long as the history needs. The workspace is a MarkedWorkspace."""
    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError):  # So that no background process does the same.
            held.enter_context(_lock(workspace).held(wait=False))
        index = workspace.index
        if _GAP + UNFINISHED in (gaps := index.stale_gaps()):
            notices.tell("reading the history since the first record, which is done only once")
            _check(workspace, index, None)
            workspace.refresh()  # That may have taken long. Now its results are cached.
        if gaps:
            index.mark_stale(_check(workspace, index, None))
    return StaleRecords(index.stale_hits(), index.stale_gaps())


def mark(workspace: Workspace, index: Index, state: str) -> None:
    """What takes longer than a search can wait is left to a background process."""
    now = cpu_seconds()
    found = _check(workspace, index, Deadlines(now + _SECONDS_FOR_COMMITS, now + _SECONDS_IN_ALL))
    if is_unfinished := _GAP + UNFINISHED in found.gaps:
        earlier = {hit.id: hit.stale for hit in index.stale_hits()}
        found = found._replace(reasons={**earlier, **found.reasons})
    index.mark_stale(found, state)
    if is_unfinished and not workspace.memory_reason:
        from ...system import processes

        lock = _lock(workspace)
        with contextlib.suppress(OSError), lock.held(wait=False) as is_free:
            if is_free:
                processes.detach(f"{__package__}.background", workspace.project.root, lock, os.sep)


def _lock(workspace: Workspace) -> Lock:
    return Lock(os.path.join(workspace.cache_folder, "stale.lock"))


def _check(workspace: Workspace, index: Index, deadlines: Deadlines | None) -> Staleness:
    listing, paths = index.listing, index.files_in_force()
    claiming, facts = index.live_records(only_claims=True), index.facts(only_claims=True)
    if not (listing and (paths or claiming)):
        return Staleness({}, [])
    trees = {prefix_of(files.relative(one, listing.project.root)): one for one in listing.trees}
    prefixes = sorted(filter(None, trees), key=len, reverse=True)
    by_tree = defaultdict[str, set[str]](set)
    # The code and the history of a clone are not read.
    in_force = {path for path in paths if not is_cloned(listing.project, path)}
    for path in dict.fromkeys([*paths, *(one.path for one in claiming)]):
        prefix = next((one for one in prefixes if path.startswith(one)), "")
        is_outside = is_cloned(listing.project, path) or (not prefix and path.startswith("../"))
        by_tree["" if is_outside else trees.get(prefix, "")].add(path)

    def check(cache: CodeCache) -> Staleness:
        reasons, gaps = defaultdict[str, list[StaleReason]](list), list[str]()
        for folder, own in by_tree.items():
            records = [one for one in claiming if one.path in own]
            repository = RepositoryCheck(cache, index, folder, deadlines)
            for entry, reason in repository.reasons(own & in_force, records, facts):
                reasons[entry].append(reason)
            gaps += (_GAP + gap for gap in repository.gaps)
        return Staleness(reasons, list(dict.fromkeys(gaps)))

    return with_cache(workspace.cache_folder, WorkingTree(listing), check)
