"""Parsing `git blame`, and reading the list of commits that it must skip."""

import os
import re
from typing import NamedTuple

from ....system import files, git

_IGNORE_REVS = ".git-blame-ignore-revs"
_GROUP = re.compile(r"([0-9a-f]{40,64}) (\d+) (\d+) (\d+)")


class FileVersion(NamedTuple):
    """A file in a commit, or in the working tree if that is empty. The path is from git's top."""

    commit: str
    path: str


class LineOrigin(NamedTuple):
    """Where a line was written."""

    line: int
    """Where it is now."""
    version: FileVersion
    line_then: int


class BlamedCommit(NamedTuple):
    """A commit's author, time and subject."""

    author: str
    time: int
    subject: str


class Blame(NamedTuple):
    """Where some lines were written. A line that was joined from several has several origins."""

    origins: list[LineOrigin]
    commits: dict[str, BlamedCommit]
    previous: dict[FileVersion, FileVersion]
    """The version before each, unless it added the file."""

    @property
    def paths(self) -> set[str]:
        """The names that the file had."""
        versions = {*(one.version for one in self.origins), *self.previous.values()}
        return {one.path for one in versions}


class IgnoredCommits(NamedTuple):
    """The commits that a project lists as mere reformatting."""

    commits: frozenset[str]
    hints: list[str]


def parse_blame(output: str) -> Blame:
    """Reads the output of `git blame --incremental`."""
    found = Blame([], {}, {})
    group: re.Match[str] | None = None
    fields: dict[str, str] = {}
    for row in output.split("\n"):
        label, _, value = row.partition(" ")
        if group is None:
            group, fields = _GROUP.fullmatch(row), {}
        elif label != "filename":
            fields[label] = value
        else:
            version = FileVersion(group[1] if group[1].strip("0") else "", unquoted(value))
            then, now, count = map(int, group.groups()[1:])
            found.origins.extend(LineOrigin(now + at, version, then + at) for at in range(count))
            if "author" in fields:
                time = fields.get("author-time", "")
                found.commits[version.commit] = BlamedCommit(
                    fields["author"], int(time) if time.isdecimal() else 0, fields["summary"]
                )
            if "previous" in fields:
                parent, _, path = fields["previous"].partition(" ")
                found.previous[version] = FileVersion(parent, unquoted(path))
            group = None
    found.origins.sort()
    return found


def unquoted(name: str) -> str:
    """Git writes an unusual file name as a C string."""
    if not name.startswith('"'):
        return name
    return os.fsdecode(os.fsencode(name[1:-1]).decode("unicode_escape").encode("latin-1"))


def ignored_commits(top: str) -> IgnoredCommits:
    """Not left to git, which needs config for the file, and fails if it is missing or invalid."""
    named = git.ask(top, "config", "--type=path", "--get-all", "blame.ignoreRevsFile") or ""
    usual = [_IGNORE_REVS] * os.path.lexists(os.path.join(top, _IGNORE_REVS))
    places: dict[str, str] = {}
    hints = []
    for name in dict.fromkeys([*usual, *filter(None, named.split("\n"))]):
        bounds = [top if name == _IGNORE_REVS else os.sep]
        try:
            data = files.read(os.path.join(top, name), bounds, files.MAX_CONFIG_BYTES).data
        except files.Missing:
            hints.append(f"blame.ignoreRevsFile names the missing file {name}")
        except files.Unreadable as error:
            hints.append(f"{name} was not used: it is {error}")
        else:
            for at, line in enumerate(data.decode("utf-8-sig", "replace").splitlines(), 1):
                for word in line.partition("#")[0].lower().split()[:1]:
                    places.setdefault(word, f"{name}:{at}")
    if not places:
        return IgnoredCommits(frozenset(), hints)
    full = re.compile(f"[0-9a-f]{{{len(git.head(top) or '')}}}")
    commits = {word for word in places if full.fullmatch(word)}
    short = [w for w in places if w not in commits and re.fullmatch("[0-9a-f]{7,39}", w)]
    resolved = {word: commit for word in short[:20] if (commit := git.commit_named(top, word))}
    if odd := [at for word, at in places.items() if word not in commits and word not in resolved]:
        hints.append(f"{odd[0]} is not a commit's hash, and was skipped")
    return IgnoredCommits(frozenset([*commits, *resolved.values()]), hints)
