"""Building the table of one project, from its index and the links of `ktw why`."""

import contextlib
import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import islice
from typing import Any

from ....index.workspace import Workspace
from ....model.entry import ACTIVE, Detail
from ....project import data_roots, layout
from ....project.project import CONFIG_FILE, STORES
from ....sources.handoffs.handoff import NEEDS_CHANGES
from ....system import atomic, git
from ....system.errors import BadInput
from ....system.git.folders import git_folders
from ....system.lock import Lock
from ...handoffs.store import HandoffStore
from ...stale.marks import MarkedWorkspace
from ...why.links.linker import Linker, with_linker
from ..anchors import is_telling, significant
from ..history import history_folder
from ..refreshing import lock_path, note_indexing
from ..said import sessions_folder
from ..table import (
    FORMAT,
    HookTable,
    hooks_folder,
    line_of,
    make_hooks_folder,
    nearest_with,
    stamp_of,
)
from . import links, texts
from .links import Tie
from .starts import starts

_MAX_ROUNDS = 3
_MAX_WATCHED_FILES = 200
_USUAL_FOLDERS = ("context", "adr", "doc/adr", "docs/adr", "docs/adrs", "docs/decisions")
"""Where a project's first record may appear."""
_KEPT_SECONDS = 30 * 24 * 3600
_WAIT_SECONDS = 300


def build_now(folder: str) -> HookTable:
    """In this process, after any build that is running."""
    if not (place := nearest_with(os.path.realpath(folder))):
        raise BadInput("hooks work only in a git repository or a Keep the Why project")
    make_hooks_folder()
    with Lock(lock_path(HookTable(place)), "the hooks' table", _WAIT_SECONDS).held(wait=True):
        return build(place)


def build(place: str) -> HookTable:
    """The caller holds the lock. If something changes meanwhile, it is built again."""
    noted = cache(partial(note_indexing, place))
    for _ in range(_MAX_ROUNDS):
        workspace = MarkedWorkspace(place, watched=True, progress=lambda done, total: noted())
        with contextlib.closing(workspace):
            lines = _Builder(workspace).lines(place)
        atomic.write(HookTable(place).path, "".join(["\n", *lines]))
        if not (table := HookTable(place)).is_outdated:
            break
    _remove_old(hooks_folder())
    _remove_old(sessions_folder())
    return table


def _remove_old(folder: str) -> None:
    with contextlib.suppress(OSError):
        for one in list(os.scandir(folder)):
            if time.time() - one.stat().st_mtime > _KEPT_SECONDS:
                atomic.remove(one.path)


def _cpu_seconds() -> float:
    """With git's. By the clock, one build on a busy machine would make the project seem large."""
    return sum(os.times()[:4])


class _Builder:
    def __init__(self, workspace: Workspace) -> None:
        self._began = time.time_ns()
        self._workspace, self._index = workspace, workspace.index
        self._indexed = _cpu_seconds()
        self._project, self._store = workspace.project, HandoffStore(workspace)
        live = self._index.hits(one.id for one in self._index.live_records())
        self._records = {
            key: hit
            for key, hit in live.items()
            if hit.status == ACTIVE and not layout.is_cloned(self._project, hit.path)
        }
        self._dead_ends = {links.dead_end_key(one): one for one in self._store.dead_ends.live}
        self._handoff_stamps = self._stamps(self._handoff_places())

    def lines(self, place: str) -> list[str]:
        rows = with_linker(self._workspace, self._file_rows)
        tied = [key for name, row in rows.items() if name.startswith("file ") for key, _ in row]
        at_start = starts(self._store, self._records, Counter(tied))
        rows |= at_start.keys
        chains = self._store.chains
        for step in at_start.steps:
            summary = chains.handoffs[step.id]
            is_disputed = chains.review_state(summary) == NEEDS_CHANGES
            said = texts.of_step(step, summary.short_id, is_disputed)
            rows[f"item {step.id}"] = {"key": step.id, "texts": said, "stamps": {}}
        for key in {*tied, *(key for keys in at_start.keys.values() for key in keys)}:
            if f"item {key}" not in rows:
                rows[f"item {key}"] = self._item(key)
        head = {
            "format": FORMAT,
            "place": place,
            "root": self._project.root,
            "private": history_folder(self._project.root),
            "files": sum(name.startswith("file ") for name in rows),
            "seconds": _cpu_seconds() - self._indexed,
            "watched": self._handoff_stamps | self._stamps(self._record_places()),
            "git": self._stamps(self._git_places()),
        }
        return [line_of(key, value) for key, value in {"head": head, **rows}.items()]

    def _file_rows(self, linker: Linker) -> dict[str, Any]:
        ties: dict[str, list[Tie]] = defaultdict(list)
        for found in (
            links.record_ties(linker, self._records),
            links.dead_end_ties(linker, list(self._dead_ends.values())),
            links.revert_ties(linker),
        ):
            for path, some in found.items():
                ties[path] += some
        rows: dict[str, Any] = {}
        for path in filter(ties.get, ties):
            by_key: dict[str, list[Tie]] = defaultdict(list)
            for one in sorted(dict.fromkeys(ties[path]), key=lambda one: -one.weight):
                by_key[one.key].append(one)
            rows[f"file {path}"] = [
                (key, [one.lines for one in some if one.lines]) for key, some in by_key.items()
            ]
            if any(one.lines for one in ties[path]):
                text = linker.tree.read(path).decode(errors="replace").split("\n")
                anchors = ((key, list(_anchors(text, some))) for key, some in by_key.items())
                rows[f"anchors {path}"] = [one for one in anchors if one[1]]
        return rows

    def _item(self, key: str) -> dict[str, object]:
        if dead_end := self._dead_ends.get(key):
            source = self._store.chains.handoffs[dead_end.handoff].path
            said, stamps = (
                texts.of_dead_end(dead_end),
                self._handoff_stamps | self._stamps([source]),
            )
        elif key in self._records:
            detail = self._index.get(key)
            said, stamps = texts.of_record(detail), self._stamps(_sources_of(detail))
        else:
            reverts = self._index.commit_facts([key])[key].reverted_by
            revert = self._index.get(reverts[0]) if reverts else None
            said, stamps = texts.of_revert(self._index.get(key), revert), {}
        return {"key": key, "texts": said, "stamps": stamps}

    def _handoff_places(self) -> Iterator[str]:
        """A new handoff, review or retraction changes the stamp of its folder."""
        project = self._project
        for home in (*data_roots.of_members(project), *data_roots.above(project.root)):
            for store in map(home.path, STORES):
                yield store
                below = islice(os.walk(project.absolute(store)), 1, _MAX_WATCHED_FILES)
                yield from (os.path.relpath(folder, project.root) for folder, _, _ in below)
        written = (one.path for one in self._store.chains.handoffs.values())
        yield from [path for path in written if layout.is_markdown(path)][:_MAX_WATCHED_FILES]

    def _record_places(self) -> Iterator[str]:
        """As many as can be checked at every call."""
        paths = sorted(one.path for one in self._index.files(*layout.RECORDS))
        yield from (CONFIG_FILE, layout.TEAM_CONFIG, *_USUAL_FOLDERS, *paths[:_MAX_WATCHED_FILES])
        yield from {os.path.dirname(path) for path in paths} - {""}
        yield from (member.context for member in self._project.members if member.context)

    def _git_places(self) -> Iterator[str]:
        """What moves with HEAD."""
        if top := git.toplevel(self._project.root):
            own = git_folders(top).own
            yield from (os.path.join(own, name) for name in ("HEAD", "logs/HEAD", "reftable"))

    def _stamps(self, paths: Iterable[str]) -> dict[str, str]:
        """What changed since the index was read gets one that never matches."""
        stamps = {path: stamp_of(os.path.join(self._project.root, path)) for path in paths}
        for path, stamp in stamps.items():
            changed = stamp.partition(" ")[0]
            if changed.isdecimal() and self._began <= int(changed) <= time.time_ns():
                stamps[path] = ""
        return stamps


def _sources_of(record: Detail) -> list[str]:
    """A decision record, which is a whole file, may be superseded by a new file beside it."""
    folder = os.path.dirname(record.hit.path) * (record.reader in (layout.ADR, layout.MAYBE_ADR))
    return list(filter(None, [record.hit.path, folder]))


def _anchors(text: list[str], ties: Iterable[Tie]) -> Iterator[tuple[list[str], int, int]]:
    """The arguments of `EditedText.changes`."""

    def between(first: int, last: int) -> list[str]:
        return significant("\n".join(text[first - 1 : last]))

    def is_known(lines: list[str]) -> bool:
        """A short line, such as `n = 3`, is known by being the only one like it."""
        joined = "".join(lines)
        return is_telling(joined) or ("=" in joined and between(1, len(text)).count(lines[0]) == 1)

    for one in ties:
        if one.lines and is_known(lines := between(*one.lines)):
            head = min(len(between(one.lines[0], one.head - 1)), len(lines) - 1) if one.head else -1
            yield lines, head, len(between(1, one.lines[0] - 1))
