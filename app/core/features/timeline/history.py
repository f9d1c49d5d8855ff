"""An entry's history, found by reading it in each commit that touched its file.

Following line numbers, as blame does, counts a neighbour's edits and loses an entry that
moves. This follows the Id, title or prose through renames and moves between files.
"""

import os
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from ...index.workspace import Workspace
from ...model.entry import Detail, Hit, Record, prose_of
from ...project import layout
from ...sources.docs.formats import SUFFIXES
from ...sources.revisions import records_in
from ...system import files, git
from ...system.git import clone, sparse
from ...system.git.file_log import FileLog
from ...system.git.folders import shallow_edge
from ...system.git.history import CommitInfo

MAX_COMMITS = 1_000
_MAX_MOVE_CANDIDATES = 200
_SHALLOW = f"a shallow clone: earlier history is missing; {clone.UNSHALLOW}"


class StatusChange(NamedTuple):
    """A commit that changed an entry's status."""

    change: CommitInfo
    before: str
    after: str


class History(NamedTuple):
    """The commits that added and changed one entry."""

    added: CommitInfo | None = None
    last_changed: CommitInfo | None = None
    status_changes: tuple[StatusChange, ...] = ()
    """Oldest first."""
    uncommitted: bool = False
    caveat: str = ""

    def described(self) -> Iterator[tuple[str, str]]:
        """Labelled lines, oldest first."""
        if self.caveat:
            yield "History", self.caveat
        if self.added:
            yield "Added", str(self.added)
        for change, before, after in self.status_changes:
            yield "Status", f"{before or 'none'} → {after or 'none'}, {change}"
        if self.last_changed and self.last_changed != self.added:
            yield "Last change", str(self.last_changed)
        if self.uncommitted:
            is_new = not (self.last_changed or self.caveat)
            yield "Uncommitted", "the whole entry" if is_new else "changes in the working tree"


def history_of(workspace: Workspace, detail: Detail) -> History:
    if detail.hit.commit:
        return _commit_history(detail.hit)
    return entry_history(workspace.project.absolute(detail.hit.path), detail)


def _commit_history(hit: Hit) -> History:
    if not hit.date:
        return History()
    change = CommitInfo(hit.commit, hit.author, datetime.fromisoformat(hit.date), hit.title)
    return History(change, change)


def entry_history(path: str, detail: Detail) -> History:
    top = git.toplevel(os.path.dirname(path))
    if top is None:
        return History(caveat="not a git repository")
    try:
        if (head := git.head(top)) is None:
            return History(uncommitted=True)
        tracked_as = files.relative(os.path.realpath(path), top)
        return _Tracer(FileLog(top), detail).trace(head, tracked_as, sparse.read(path, [top]))
    except git.GitError as error:
        return History(caveat=clone.explained(top, error))
    except files.Unreadable as error:
        return History(caveat=f"its file cannot be read: {error}")


class _Tracer:
    """Walks back through the commits, and finds the entry in each version of its file."""

    def __init__(self, log: FileLog, detail: Detail) -> None:
        self._log = log
        self._changes: list[CommitInfo] = []
        self._status_changes: list[StatusChange] = []
        self._reader = layout.ADR if detail.reader == layout.MAYBE_ADR else detail.reader
        self._detail = detail
        self._titles = {detail.hit.title}
        self._versions: dict[str, Record | None] = {}
        self._later_prose = _lines_of(detail.prose)
        self._later_titles: set[str] = set()

    def trace(self, head: str, path: str, working_copy: bytes) -> History:
        self._find(working_copy, path, elsewhere=False)
        try:
            self._log.commits(head, path, MAX_COMMITS + 1)  # Then one batch has every version.
        except git.GitError as error:
            if error.code is None:  # Any other failure is met again below, and reported there.
                raise
        start = (head, path) if self._version(head, path) else self._moved_from(head, None, path)
        committed = self._version(*start) if start else None
        uncommitted = committed is None or committed.text != self._detail.text
        try:
            added, caveat = self._walk(start)
        except git.GitError as error:
            cause = clone.explained(self._log.top, error)
            added, caveat = None, f"earlier history could not be read: {cause}"
        last = self._changes[0] if self._changes else None
        return History(added, last, tuple(reversed(self._status_changes)), uncommitted, caveat)

    def _walk(self, start: tuple[str, str] | None) -> tuple[CommitInfo | None, str]:
        """Collects the changes. Returns the one that added the entry, or why that is unknown."""
        budget = MAX_COMMITS
        while start:
            (tip, path), start = start, None
            for change in self._log.commits(tip, path, budget + 1):
                parents = change.parents
                if (budget := budget - 1) < 0:
                    return None, f"only the last {MAX_COMMITS:,} commits were read"
                if (after := self._version(commit := change.commit, path)) is None:
                    continue
                if not parents and commit in shallow_edge(self._log.top):
                    return None, _SHALLOW
                before = [v for parent in parents if (v := self._version(parent, path))]
                if not before and parents and (start := self._moved_from(parents[0], commit, path)):
                    before = [v for v in [self._version(*start)] if v]
                self._compare(change, before, after)
                if not before:
                    return change, ""
                if start:
                    break
        return None, ""

    def _compare(self, change: CommitInfo, before: list[Record], after: Record) -> None:
        if all(earlier.text != after.text for earlier in before):
            self._changes.append(change)
            if before and all(earlier.status != after.status for earlier in before):
                self._status_changes.append(StatusChange(change, before[0].status, after.status))

    def _moved_from(self, old: str, new: str | None, path: str) -> tuple[str, str] | None:
        """Another file that has the entry in `old`, but not in `new` (None: the work tree)."""
        candidates = [
            other
            for other in self._log.changed_files(old, new)
            if other.lower().endswith(SUFFIXES) and other != path
        ]
        name = os.path.basename(path)
        candidates.sort(key=lambda other: os.path.basename(other) != name)
        del candidates[_MAX_MOVE_CANDIDATES:]
        self._log.expect([(old, other) for other in candidates])
        for other in candidates:
            found = self._version(old, other, elsewhere=True)
            if found and not (new and self._version(new, other, elsewhere=True)):
                return old, other
        return None

    def _version(self, commit: str, path: str, *, elsewhere: bool = False) -> Record | None:
        if (blob := self._log.blob(commit, path)) is None:
            return None
        if blob not in self._versions and (data := self._log.content(blob)) is not None:
            record = self._find(data, path, elsewhere)
            if record or not elsewhere:
                self._versions[blob] = record
        return self._versions.get(blob)

    def _find(self, data: bytes, path: str, elsewhere: bool) -> Record | None:
        records = records_in(data, path, self._reader)
        if found := self._recognise(records, elsewhere):
            self._titles.add(found.title)
            self._later_prose = _prose_lines(found)
            self._later_titles = {record.title for record in records}
        return found

    def _recognise(self, records: Sequence[Record], elsewhere: bool) -> Record | None:
        hit = self._detail.hit
        if self._reader in (layout.ADR, layout.HANDOFF) and not elsewhere:
            return next(iter(records), None)
        if same_id := next((record for record in records if record.uuid == hit.id), None):
            return same_id
        # Ids came late to the format: without one, the entry is known by its title or its prose.
        has_id = "#" not in hit.id
        possible = [record for record in records if not (has_id and record.uuid)]
        matches = [record for record in possible if record.title in self._titles]
        if elsewhere:
            matches = [
                r for r in matches if _overlap(_lines_of(r.text), _lines_of(self._detail.text))
            ]
        elif not matches:
            vanished = (record for record in possible if record.title not in self._later_titles)
            matches = [r for r in vanished if _overlap(_prose_lines(r), self._later_prose)]
        anchor = hit.id.rpartition("#")[2]
        return min(matches, key=lambda record: record.anchor != anchor, default=None)


def _lines_of(text: str) -> set[str]:
    return set(text.split("\n")) - {""}


def _prose_lines(record: Record) -> set[str]:
    return _lines_of(prose_of(record.text, record.metadata_lines))


def _overlap(lines: set[str], others: set[str]) -> bool:
    return 2 * len(lines & others) > min(len(lines), len(others))
