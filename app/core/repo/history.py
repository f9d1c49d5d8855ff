"""An entry's history, found by reading it in each commit that touched its file.

Following line numbers, as blame does, credits an entry with its neighbours' edits and loses it
when it moves. This follows the Id, title or prose through renames and moves between files.
"""

import os
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from ..model.entry import Detail, Record, prose_of
from ..sources import layout, readers
from ..system.git import toplevel
from . import files
from .listing import MARKDOWN_SUFFIXES

# GitPython raises on import where git is missing, unless told to keep quiet.
os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")

import git
from git.exc import GitError, ODBError

MAX_COMMITS = 1_000
_MAX_MOVE_CANDIDATES = 200


class Change(NamedTuple):
    commit: str
    author: str
    date: datetime
    subject: str

    def __str__(self) -> str:
        return f"{self.date:%Y-%m-%d} by {self.author} in {self.commit[:7]} ({self.subject})"


class StatusChange(NamedTuple):
    change: Change
    before: str
    after: str


class History(NamedTuple):
    added: Change | None = None
    last_changed: Change | None = None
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


def entry_history(path: str, detail: Detail) -> History:
    top = toplevel(os.path.dirname(path))
    if top is None:
        return History(caveat="not a git repository")
    try:
        with git.Repo(top) as repo:
            repo.git.update_environment(GIT_LITERAL_PATHSPECS="1", GIT_NO_LAZY_FETCH="1")
            if not repo.head.is_valid():
                return History(uncommitted=True)
            tracked_as = files.relative(os.path.realpath(path), top)
            return _Tracer(repo, detail).trace(tracked_as, files.read(path, [top]).data)
    except (GitError, ODBError, OSError, ValueError, files.Unreadable):
        return History(caveat="git could not read the history")


class _Tracer:
    def __init__(self, repo: git.Repo, detail: Detail) -> None:
        self._repo = repo
        self._reader = layout.ADR if detail.reader == layout.MAYBE_ADR else detail.reader
        self._detail = detail
        self._titles = {detail.hit.title}
        self._versions: dict[str, Record | None] = {}
        self._later_prose = _lines_of(detail.prose)
        self._later_titles: set[str] = set()

    def trace(self, path: str, working_copy: bytes) -> History:
        self._find(working_copy, path, elsewhere=False)
        head = self._repo.head.commit.hexsha
        start = (head, path) if self._version(head, path) else self._moved_from(head, None, path)
        committed = self._version(*start) if start else None
        uncommitted = committed is None or committed.text != self._detail.text
        changes: list[Change] = []
        status_changes: list[StatusChange] = []
        added, caveat, budget = None, "", MAX_COMMITS
        while start and not caveat:
            (tip, path), start = start, None
            for commit, parents in self._commits(tip, path):
                if (budget := budget - 1) < 0:
                    added, caveat = None, f"only the last {MAX_COMMITS:,} commits were read"
                    break
                if (after := self._version(commit, path)) is None:
                    continue
                before = [v for parent in parents if (v := self._version(parent, path))]
                if not before and parents and (start := self._moved_from(parents[0], commit, path)):
                    before = [v for v in [self._version(*start)] if v]
                if all(earlier.text != after.text for earlier in before):
                    changes.append(self._change(commit))
                    if before and all(earlier.status != after.status for earlier in before):
                        status_changes.append(
                            StatusChange(changes[-1], before[0].status, after.status)
                        )
                if not before:
                    added = changes[-1]
                    if not parents and self._repo.commit(commit).parents:
                        changes.pop()
                        added, caveat = None, "a shallow clone: earlier history is missing"
                if start or not before:
                    break
        last = changes[0] if changes else None
        return History(added, last, tuple(reversed(status_changes)), uncommitted, caveat)

    def _commits(self, tip: str, path: str) -> Iterator[tuple[str, list[str]]]:
        """Newest first, each with its real parents (none at the edge of a shallow clone)."""
        log = self._repo.git.rev_list(
            "--date-order",
            f"--max-count={MAX_COMMITS + 1}",
            "--format=%P",
            tip,
            "--",
            path,
        )
        for record in log.split("commit ")[1:]:
            commit, *parents = record.split()
            yield commit, parents

    def _moved_from(self, old: str, new: str | None, path: str) -> tuple[str, str] | None:
        """Another file that has the entry in `old`, but not in `new` (None: the work tree)."""
        revisions = [old, new] if new else [old]
        changed = self._repo.git.diff(
            "--name-only", "--no-renames", "--diff-filter=DM", "-z", *revisions, "--"
        )
        candidates = [
            other
            for other in changed.split("\0")
            if other.lower().endswith(MARKDOWN_SUFFIXES) and other != path
        ]
        name = os.path.basename(path)
        candidates.sort(key=lambda other: os.path.basename(other) != name)
        for other in candidates[:_MAX_MOVE_CANDIDATES]:
            found = self._version(old, other, elsewhere=True)
            if found and not (new and self._version(new, other, elsewhere=True)):
                return old, other
        return None

    def _version(self, commit: str, path: str, *, elsewhere: bool = False) -> Record | None:
        try:
            blob, _, size = self._repo.git.get_object_header(f"{commit}:{path}")
        except ValueError:
            return None
        blob = os.fsdecode(blob)
        if blob not in self._versions and size <= files.MAX_FILE_BYTES:
            record = self._find(self._repo.git.get_object_data(blob)[3], path, elsewhere)
            if record or not elsewhere:
                self._versions[blob] = record
        return self._versions.get(blob)

    def _find(self, data: bytes, path: str, elsewhere: bool) -> Record | None:
        try:
            parsed = readers.parse(self._reader, files.decode(data), path)
        except files.Unreadable:
            return None
        records = parsed.records if parsed else []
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

    def _change(self, commit: str) -> Change:
        found = self._repo.commit(commit)
        return Change(commit, found.author.name or "", found.authored_datetime, str(found.summary))


def _lines_of(text: str) -> set[str]:
    return set(text.split("\n")) - {""}


def _prose_lines(record: Record) -> set[str]:
    return _lines_of(prose_of(record.text, record.metadata_lines))


def _overlap(lines: set[str], others: set[str]) -> bool:
    return 2 * len(lines & others) > min(len(lines), len(others))
