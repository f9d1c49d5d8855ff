"""The commits that changed a file, and its content in each. Everything here raises GitError."""

import os
import re
from collections.abc import Sequence

from .. import files, git
from . import objects
from .history import CommitInfo, log

_RAW = ("-r", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules")


class FileLog:
    """The files of one repository at any commit. Paths are from its top."""

    def __init__(self, top: str) -> None:
        self.top = top
        self._blobs: dict[tuple[str, str], str | None] = {}
        self._logs: dict[tuple[str, str, int], list[CommitInfo]] = {}
        self._reader = objects.BlobReader(top, files.MAX_FILE_BYTES)

    def commits(self, tip: str, path: str, count: int) -> list[CommitInfo]:
        """Newest first."""
        if (tip, path, count) not in self._logs:
            found = log(self.top, tip, [path], date_order=True, max_count=count)
            if found:
                self._note_blobs({one.commit: one.parents for one in found}, path)
            self._blobs[tip, path] = self.blob(found[0].commit, path) if found else None
            self._logs[tip, path, count] = found
        return self._logs[tip, path, count]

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

    def _note_blobs(self, parents: dict[str, Sequence[str]], path: str) -> None:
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
