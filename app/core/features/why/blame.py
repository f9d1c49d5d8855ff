"""What `git blame` says, and which commits it is to look through."""

import os
import re
from typing import NamedTuple

from ...system import files, git

IGNORE_REVS = ".git-blame-ignore-revs"
_GROUP = re.compile(r"([0-9a-f]{40,64}) (\d+) (\d+) (\d+)")


class FileVersion(NamedTuple):
    """A file in a commit, or without one in the working tree. The path is the repository's own."""

    commit: str
    path: str


class LineOrigin(NamedTuple):
    """Where a line was written."""

    line: int
    """Where it is now."""
    version: FileVersion
    line_then: int


class Signature(NamedTuple):
    """Who made a commit, when, and its subject."""

    author: str
    time: int
    subject: str


class Blame(NamedTuple):
    """The origins of some lines. One that was joined from several lines has each of theirs."""

    origins: list[LineOrigin]
    signatures: dict[str, Signature]
    previous: dict[FileVersion, FileVersion]
    """Not for the version that added the file."""

    @property
    def paths(self) -> set[str]:
        """The names that the file had."""
        versions = {*(one.version for one in self.origins), *self.previous.values()}
        return {one.path for one in versions}


class Ignored(NamedTuple):
    """The commits that a project lists as mere reformatting."""

    commits: frozenset[str]
    hints: list[str]


def parse_blame(output: str) -> Blame:
    """Of `git blame --incremental`."""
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
                found.signatures[version.commit] = Signature(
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


def ignored_commits(top: str) -> Ignored:
    """Read here, since git wants config for the file, and stops at one that is missing or odd."""
    named = git.ask(top, "config", "--type=path", "--get-all", "blame.ignoreRevsFile") or ""
    usual = [IGNORE_REVS] * os.path.lexists(os.path.join(top, IGNORE_REVS))
    places: dict[str, str] = {}
    hints = []
    for name in dict.fromkeys([*usual, *filter(None, named.split("\n"))]):
        bounds = [top if name == IGNORE_REVS else os.sep]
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
        return Ignored(frozenset(), hints)
    full = re.compile(f"[0-9a-f]{{{len(git.head(top) or '')}}}")
    commits = {word for word in places if full.fullmatch(word)}
    short = [w for w in places if w not in commits and re.fullmatch("[0-9a-f]{7,39}", w)]
    resolved = {word: commit for word in short[:20] if (commit := git.commit_named(top, word))}
    if odd := [at for word, at in places.items() if word not in commits and word not in resolved]:
        hints.append(f"{odd[0]} is not a commit's hash, and was skipped")
    return Ignored(frozenset([*commits, *resolved.values()]), hints)
