"""Following lines back past the commits that only reformatted, moved or copied them."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ....system import git
from ..code import ranges_of
from .blame import Blame, FileVersion, LineOrigin, parse_blame
from .hunks import Hunk, edit_at, is_reformatting, line_before, parse_hunks, reformatted
from .repository import BLAME, Repository, line_options

_MAX_EARLIER = 10
_MAX_FILES_FOR_COPIES = 500
"""To find a copy of a file that the commit left alone, git reads every file."""
_MAX_STEPS = 8
_AT_ONCE = 4
_NEGLIGIBLE = 300
"""A commit that wrote less than one line in this many is not worth checking."""
# Git knows a move by a block of some size, so one line alone would never count as moved.
_MARGIN = 6
_HISTORY_SECONDS = 10.0

_Sources = dict[FileVersion, dict[int, list[int]]]
"""By earlier version and its line, the present lines that came from there."""


class LineTrace:
    """A blame that is refined in place. Methods raise GitError, and leave it valid."""

    def __init__(self, repository: Repository, blame: Blame, file_count: int) -> None:
        self.repository, self.blame = repository, blame
        self.names = blame.paths
        """The names that the file had, not counting files that lines were moved from."""
        self.formatters: set[str] = set()
        self.movers: dict[str, int] = {}
        """The commits that moved or copied lines, each with one of those lines."""
        self._is_small = file_count <= _MAX_FILES_FOR_COPIES
        self._hunks: dict[FileVersion, list[Hunk]] = {}

    def follow(self, budget: int) -> None:
        """Checks at most `budget` commits, those with the most lines first."""
        settled: set[LineOrigin] = set()
        edge, least = self.repository.shallow_edge, len(self.blame.origins) // _NEGLIGIBLE
        for _ in range(_MAX_STEPS):
            groups = _grouped(one for one in self.blame.origins if one not in settled)
            settled.update(self.blame.origins)
            chosen = [v for v, lines in groups.items() if v.commit and len(lines) > least]
            chosen = [one for one in chosen if one.commit not in edge]
            # A third is kept for the commits that are found on the way.
            chosen = sorted(chosen, key=lambda one: -len(groups[one]))[: budget - budget // 3]
            budget -= len(chosen)
            for at in range(0, len(chosen), _AT_ONCE):
                batch = {one: groups[one] for one in chosen[at : at + _AT_ONCE]}
                self._step(batch, least, is_thorough=len(chosen) <= _AT_ONCE)
            if not chosen:
                break

    def hunks(self, version: FileVersion) -> list[Hunk]:
        """What the commit did to the file. Empty if it added the file."""
        if version not in self._hunks and version in self.blame.previous:
            self._hunks[version] = self.changes(self.blame.previous[version], version)
        return self._hunks.get(version, [])

    def changes(self, old: FileVersion, new: FileVersion) -> list[Hunk]:
        return parse_hunks(self.repository.start_diff(old, new).output().decode(errors="replace"))

    def replaced(self, origin: LineOrigin) -> tuple[FileVersion, int] | None:
        """The line that this one took the place of."""
        hunks = self.hunks(origin.version)
        if not (edit := edit_at(hunks, origin.line_then)) or not edit.old:
            return None
        return self.blame.previous[origin.version], line_before(hunks, origin.line_then)

    def _step(
        self, groups: dict[FileVersion, list[LineOrigin]], least: int, *, is_thorough: bool
    ) -> None:
        sources: _Sources = defaultdict(lambda: defaultdict(list))
        passed: set[LineOrigin] = set()
        reach = 1 if not self._is_small else 3 if is_thorough else 2
        with contextlib.ExitStack() as running:
            moves, diffs = {}, {}
            for version, origins in groups.items():
                moves[version] = self._start_moves(version, origins, reach)
                running.callback(moves[version].close)
                if (previous := self.blame.previous.get(version)) and version not in self._hunks:
                    diffs[version] = self.repository.start_diff(previous, version)
                    running.callback(diffs[version].close)
            for version, call in diffs.items():
                self._hunks[version] = parse_hunks(call.output().decode(errors="replace"))
            for version, origins in groups.items():
                same = self._reformatted(version, sorted(one.line_then for one in origins))
                elsewhere = self._moves(moves[version], version, origins, reach)
                moved = {one.line: one for one in elsewhere if one.version.commit != version.commit}
                if sum(o.line_then in same or o.line_then in moved for o in origins) <= least:
                    continue
                for origin in origins:
                    if origin.line_then in same:
                        self.formatters.add(version.commit)
                        for line in same[origin.line_then]:
                            sources[self.blame.previous[version]][line].append(origin.line)
                    elif source := moved.get(origin.line_then):
                        sources[source.version][source.line_then].append(origin.line)
                        self.movers.setdefault(version.commit, origin.line)
                    else:
                        continue
                    passed.add(origin)
        if passed:
            found = {*self._blamed(sources), *(o for o in self.blame.origins if o not in passed)}
            self.blame.origins[:] = sorted(found)

    def _reformatted(self, version: FileVersion, lines: Sequence[int]) -> dict[int, list[int]]:
        hunks = self.hunks(version)
        found = reformatted(hunks, lines)
        if version.commit in self.repository.ignored.commits and hunks:
            # Git found no counterpart for these, but the project says that they have one.
            edits = {line: edit_at(hunks, line) for line in lines if line not in found}
            found |= {at: [line_before(hunks, at)] for at, one in edits.items() if one and one.old}
        return found

    def _start_moves(
        self, version: FileVersion, origins: list[LineOrigin], reach: int
    ) -> git.GitCall:
        """Blames this one commit: a line that it is not blamed for came from elsewhere.

        With each step of `reach`, git looks in more files.
        """
        lines = line_options(ranges_of((one.line_then for one in origins), _MARGIN))
        command = [*BLAME, "-M", *["-C"] * reach, *lines, f"{version.commit}^!", "--", version.path]
        return git.GitCall(self.repository.top, command)

    def _moves(
        self, call: git.GitCall, version: FileVersion, origins: list[LineOrigin], reach: int
    ) -> list[LineOrigin]:
        """Retries with less reach, since a partial clone may lack one of the other files."""
        try:
            return parse_blame(os.fsdecode(call.output())).origins
        except git.GitError as error:
            if error.code is None or not reach:
                raise
        nearer = int(reach > 1)
        return self._moves(self._start_moves(version, origins, nearer), version, origins, nearer)

    def _blamed(self, sources: _Sources) -> list[LineOrigin]:
        found = []
        for version, lines in list(sources.items())[:_AT_ONCE]:
            self.repository.start_blame(version, ranges_of(lines))
        for version, lines in sources.items():
            if blame := self.repository.blame(version, ranges_of(lines)):
                self.blame.commits.update(blame.commits)
                self.blame.previous.update(blame.previous)
                found += [o._replace(line=now) for o in blame.origins for now in lines[o.line]]
        return found


def line_history(repository: Repository, version: FileVersion, first: int, last: int) -> list[str]:
    """Newest first, the commits up to this version that changed more than the lines' layout.

    One range only: with several, git may fail an assertion of its own.
    """
    options = (f"-{_MAX_EARLIER}", "--format=%x00%H", "--no-ext-diff", "--no-notes")
    place = f"-L{first},{last}:{version.path}"
    log = repository.walk("log", *options, place, version.commit, seconds=_HISTORY_SECONDS)
    entries = (entry.partition("\n") for entry in f"\n{log}".split("\n\0")[1:])
    return [
        commit
        for commit, _, patch in entries
        if (hunks := parse_hunks(patch)) and not is_reformatting(hunks)
    ]


def _grouped(origins: Iterable[LineOrigin]) -> dict[FileVersion, list[LineOrigin]]:
    groups = defaultdict(list)
    for origin in origins:
        groups[origin.version].append(origin)
    return groups
