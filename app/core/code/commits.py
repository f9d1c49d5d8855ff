"""Which commits wrote some lines, and which entries those commits changed."""

import os
import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from ..model.entry import Record, prose_of
from ..repo import files
from ..repo.listing import MARKDOWN_SUFFIXES
from ..sources.readers import record_reader
from ..sources.revisions import MAX_FILES, RAW, FileChange, changes_in, read_revision
from ..system import git, git_clone, git_objects
from ..system.git_folders import shallow_edge
from .diffs import unquoted
from .index import CodeIndex

MAX_ENTRIES = 3
"""A commit that changes more is bulk too."""

_BLAMED_LINE = re.compile(r"([0-9a-f]{40,64}) \d+ (\d+)(?: \d+)?")


class EntryName(NamedTuple):
    name: str
    """An Id, a prefix of one, or `path#anchor`."""
    title: str = ""
    """Finds an entry that had no Id then, and has moved since."""


class Blame(NamedTuple):
    commits: dict[int, str]
    """By line, for those that are not blank. Empty where a line is not committed."""
    subjects: dict[str, str]
    paths: set[str]
    """Every name that the file had."""


class Edit(NamedTuple):
    entries: list[EntryName]
    other_files: list[str]


class Repository:
    """One git repository of the project. Paths are from the root. Methods raise GitError."""

    def __init__(self, top: str, index: CodeIndex, readers: Mapping[str, str]) -> None:
        self.top = top
        self._index, self._readers = index, readers
        self._project = index.tree.project

    @cached_property
    def edge(self) -> frozenset[str]:
        return shallow_edge(self.top)

    @cached_property
    def missing_ignore_revs(self) -> list[str]:
        return git_clone.missing_ignore_revs(self.top)

    @cached_property
    def _head(self) -> str | None:
        return git.head(self.top)

    def own(self, path: str) -> str:
        return files.relative(self._project.absolute(path), self.top)

    def from_root(self, path: str) -> str:
        return files.relative(os.path.join(self.top, path), self._project.root)

    def content(self, blob: str) -> bytes:
        """Empty for the id of no file, which is all zeros."""
        if not blob.strip("0"):
            return b""
        return git.Call(self.top, ["cat-file", "blob", blob]).output()

    def content_at(self, commit: str, path: str) -> bytes:
        """Empty if the commit has no such file."""
        return self.content(git_objects.blob_at(self.top, commit, self.own(path)) or "")

    def last_commits(self, path: str, count: int) -> list[str]:
        if self._head is None:
            return []
        place = f":(literal){self.own(path)}"
        return git.run(self.top, "rev-list", f"-{count}", self._head, "--", place).split()

    def renamed_to(self, path: str) -> str:
        """The name that a file took when it lost this one, or empty."""
        options = ("-M", "-z", "--diff-filter=R", "--name-status")
        committed = [("diff-tree", "-r", "--no-commit-id", c) for c in self.last_commits(path, 1)]
        for command, *arguments in [("diff-index", "HEAD"), *committed]:
            parts = git.run(self.top, command, *options, *arguments, "--").split("\0")
            if new := dict(zip(parts[1::3], parts[2::3], strict=False)).get(self.own(path)):
                return self.from_root(new)
        return ""

    def blame(self, path: str, commit: str = "") -> Blame | None:
        """In the working tree unless a commit is given. None if git has no history of the file."""
        options = ("--porcelain", "-w", "--no-textconv", *filter(None, [commit]))
        unset = ["--no-ignore-revs-file"] * bool(self.missing_ignore_revs)
        try:
            output = git.run(self.top, "blame", *unset, *options, "--", self.own(path))
        except git.GitError as error:
            # Git has one exit code for a file that it does not know and for a failure.
            known = commit or self._head
            if error.code is None or (
                known and git_objects.blob_at(self.top, known, self.own(path))
            ):
                raise
            return None
        commits, subjects, paths = {}, {}, set()
        author, line = "", 0
        for row in output.split("\n"):
            label, _, value = row.partition(" ")
            if row.startswith("\t"):
                if row.strip():
                    commits[line] = author
            elif label == "summary":
                subjects[author] = value
            elif label in ("filename", "previous"):
                paths.add(unquoted(value.partition(" ")[2] if label == "previous" else value))
            elif match := _BLAMED_LINE.fullmatch(row):
                author, line = match[1] if match[1].strip("0") else "", int(match[2])
        return Blame(commits, subjects, set(map(self.from_root, paths)))

    def edit(self, commit: str) -> Edit:
        """Empty for a bulk commit, a merge, and the edge of a shallow clone."""
        changed = [] if commit in self.edge else self._changed_files(commit)
        readers = self._readers_of([one.path for one in changed])
        records = [(one, readers[one.path]) for one in changed if one.path in readers]
        if not records:
            return Edit([], [])
        entries = self._index.memo(ascii(("entries", records)), lambda: self._edited(records))
        others = [one.path for one in changed if one.path not in readers]
        return Edit([EntryName(*one) for one in entries], others)

    def _changed_files(self, commit: str) -> list[FileChange]:
        def ask() -> list[FileChange]:
            output = git.run(self.top, "diff-tree", "-r", "--root", "--no-commit-id", *RAW, commit)
            return found if len(found := changes_in(output)) <= MAX_FILES else []

        rows = self._index.memo(f"files {commit}", ask)
        return [FileChange(self.from_root(path), *blobs) for path, *blobs in rows]

    def _readers_of(self, paths: list[str]) -> dict[str, str]:
        """Also of files that have since been renamed."""
        texts = [path for path in paths if path.lower().endswith(MARKDOWN_SUFFIXES)]
        gone = [path for path in texts if path not in self._index.tree.stamps]
        found = {path: one for path in gone if (one := record_reader(self._project, path))}
        return found | {path: self._readers[path] for path in texts if path in self._readers}

    def _edited(self, changed: list[tuple[FileChange, str]]) -> list[EntryName]:
        """An entry that was only moved, rewrapped or given an Id is not changed."""
        before, after = read_revision(self.top, changed)
        known = set(map(_substance, before))
        edited = [
            EntryName(record.uuid)
            if record.uuid
            else EntryName("#".join(filter(None, [path, record.anchor])), record.title)
            for path, record in after
            if _substance(record) not in known
        ]
        return edited if len(edited) <= MAX_ENTRIES else []


def _substance(record: Record) -> tuple[str, ...]:
    return record.title, record.status, *prose_of(record.text, record.metadata_lines).split()
