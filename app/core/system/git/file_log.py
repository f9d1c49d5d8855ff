"""The commits that changed a file, and its content in each. Everything here raises GitError."""

import os
import re
from datetime import UTC, datetime
from typing import NamedTuple

from .. import files, git
from ..text import encodable
from . import clone, objects

_RAW = ("-r", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules")


class FileCommit(NamedTuple):
    """A commit, with its author's name after .mailmap."""

    commit: str
    author: str
    date: datetime
    subject: str

    def __str__(self) -> str:
        return f"{self.date:%Y-%m-%d} by {self.author} in {self.commit[:7]} ({self.subject})"


class FileLog:
    """The files of one repository at any commit. Paths are from its top."""

    def __init__(self, top: str) -> None:
        self.top = top
        self._blobs: dict[tuple[str, str], str | None] = {}
        self._logs: dict[tuple[str, str, int], list[tuple[FileCommit, list[str]]]] = {}
        self._reader = objects.BlobReader(top, files.MAX_FILE_BYTES)

    def commits(self, tip: str, path: str, count: int) -> list[tuple[FileCommit, list[str]]]:
        """Newest first, each with its parents (none at the edge of a shallow clone)."""
        if (tip, path, count) not in self._logs:
            self._logs[tip, path, count] = self._read_log(tip, path, count)
        return self._logs[tip, path, count]

    def _read_log(self, tip: str, path: str, count: int) -> list[tuple[FileCommit, list[str]]]:
        log = git.run(
            self.top,
            *clone.mailmap_options(self.top),
            *("rev-list", "--date-order", f"--max-count={count}"),
            *("--format=%H %P%x00%aN%x00%aI%x00%at%x00%s", tip, "--", path),
            variables=objects.LITERAL,
        )
        found = []
        for line in encodable(log).split("\n")[1::2]:
            hashes, author, date, seconds, subject = line.split("\0")
            commit, *parents = hashes.split()
            found.append((FileCommit(commit, author, _date(date, seconds), subject), parents))
        if found:
            self._note_blobs({change.commit: parents for change, parents in found}, path)
        self._blobs[tip, path] = self.blob(found[0][0].commit, path) if found else None
        return found

    def changed_files(self, old: str, new: str | None) -> list[str]:
        """Those of `old` that differ in `new`, which is None for the working tree."""
        command = ("diff-tree", old, new) if new else ("diff-index", old)
        listed = git.run(self.top, command[0], *_RAW, "--diff-filter=DM", *command[1:], "--")
        fields = listed.split("\0")
        for modes_and_blobs, path in zip(fields[::2], fields[1::2], strict=False):
            self._note(path, [old, new or ""], modes_and_blobs)
        return fields[1::2]

    def expect(self, places: list[tuple[str, str]]) -> None:
        """Names the commits and paths that will be read, in order, so that git is asked once."""
        self._reader.expect(filter(None, (self.blob(*place) for place in places)))

    def blob(self, commit: str, path: str) -> str | None:
        """None if the commit has no such file."""
        if (commit, path) not in self._blobs:
            self._blobs[commit, path] = objects.blob_at(self.top, commit, path)
        return self._blobs[commit, path]

    def content(self, blob: str) -> bytes | None:
        """None for a file that is too large."""
        return self._reader.read(blob)

    def _note_blobs(self, parents: dict[str, list[str]], path: str) -> None:
        """From the trees alone, since a partial clone may have those and not the files."""
        listed = git.run(
            *(self.top, "diff-tree", "--stdin", "--root", "-c", *_RAW, "--", path),
            stdin=os.fsencode("".join(f"{commit}\n" for commit in parents)),
            variables=objects.LITERAL,
        )
        places = []
        for commit, line, name in re.findall(r"(?:^|\0)(\w+)\0(:[^\0]+)\0([^\0]+)", listed):
            if name == path and commit in parents:
                self._note(path, [*(parents[commit] or [""]), commit], line)
                places += [(one, path) for one in (commit, *parents[commit])]
        self.expect(places)

    def _note(self, path: str, commits: list[str], line: str) -> None:
        """A raw line has a mode for each side, then a blob for each."""
        fields = line.lstrip(":").split()
        for commit, mode, blob in zip(commits, fields, fields[len(commits) :], strict=False):
            self._blobs[commit, path] = blob if mode.startswith(("10", "12")) else None


def _date(written: str, seconds: str) -> datetime:
    try:
        return datetime.fromisoformat(written)
    except ValueError:  # Imported histories have commits with an impossible time zone, or no date.
        return datetime.fromtimestamp(int(seconds) if 0 < len(seconds) < 12 else 0, UTC)
