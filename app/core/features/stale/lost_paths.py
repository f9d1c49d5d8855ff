"""Whether a file or folder that a record names is gone, and where it went."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property

from ...model.entry import StaleReason
from ..why.lookup.mentions import Mention
from ..why.lookup.working_tree import WorkingTree, ends_in
from ..why.reasons import FOLDER
from .removals import UNCOMMITTED, Removal

_TEST_FILE = re.compile(r"(?i:(?:^|/|_|\.)(?:tests?|specs?|fixtures?|mocks?)[/_.])|Tests?\.")


def is_test_file(path: str) -> bool:
    return _TEST_FILE.search(path) is not None


class LostPaths:
    """The files that were deleted or renamed, for looking up by a name in a record."""

    def __init__(self, tree: WorkingTree, removals: Sequence[Removal]) -> None:
        """The removals are newest first, with paths from the root."""
        self._tree = tree
        self._last = {one.path: one for one in reversed(removals) if one.path != one.new_path}
        self._age = {one.commit: at for at, one in enumerate(removals)}
        self._by_part = defaultdict[str, list[str]](list)
        for path in self._last:
            for part in set(path.split("/")):
                self._by_part[part].append(path)

    def reason(self, named: Mention, source: str) -> StaleReason | None:
        """`source` is the record's file, from which a relative path starts."""
        if not (lost := self._lost(named, source)):
            return None
        exact = next((place for place in self._places(named, source) if place in lost), "")
        if self.is_there(named, source, exactly=True) or self._has_namesake(named, exact, lost):
            return None
        pairs = [(path, file) for path in ([exact] if exact else lost) for file in lost[path]]
        commit = min((self._last[file].commit for _, file in pairs), key=self._age.__getitem__)
        ends = ((file[len(path) :], self._now(file)) for path, file in pairs)
        moved = {now.removesuffix(end) * now.endswith(end) for end, now in ends if now}
        new = moved.pop() if len(moved) == 1 else ""
        new = new and _as_written(named.written, pairs[0][0], new, source)
        slash = "/" * (named.kind == FOLDER)
        return StaleReason(named.kind, named.written + slash, commit, new and new + slash)

    def _has_namesake(self, named: Mention, exact: str, lost: Collection[str]) -> bool:
        """A full path means one file, but a shorter one may mean another that ends the same."""
        written = posixpath.normpath(named.written).lstrip("/")
        now = self._now(exact) if exact in self._last else ""
        if exact and ("/" in written or (now and not ends_in(now, written))):
            return False
        if named.kind == FOLDER:
            return f"/{written}/" in self._all_paths
        sparse = (one for one in self._tree.listing.outside_checkout if ends_in(one, written))
        others = [*self._tree.ending_in(written), *sparse]
        was_test = any(map(is_test_file, lost))
        return any(was_test or one == now or not is_test_file(one) for one in others)

    def _lost(self, named: Mention, source: str) -> dict[str, list[str]]:
        """Each path that the name may have meant, with its files. The latest to go is first."""
        lost = defaultdict[str, list[str]](list)
        if files := self._by_part.get(named.name):
            written, places = posixpath.normpath(named.written), self._places(named, source)
            for file in sorted(files, key=lambda one: self._age[self._last[one].commit]):
                folders = [file[:at] for at, char in enumerate(file) if char == "/"]
                for path in folders if named.kind == FOLDER else [file]:
                    if path in places or ends_in(path, written.lstrip("/")):
                        lost[path].append(file)
        return lost

    def is_there(self, named: Mention, source: str, *, exactly: bool = False) -> bool:
        if any(map(self._exists, self._places(named, source))):
            return True
        written = posixpath.normpath(named.written).lstrip("/")
        end = "/" if named.kind == FOLDER else "\n"
        return not exactly and f"/{written}{end}" in self._all_paths

    @cached_property
    def _all_paths(self) -> str:
        paths = (*self._tree.paths, *self._tree.listing.outside_checkout)
        return "".join(f"/{path}\n" for path in paths)

    def _places(self, named: Mention, source: str) -> list[str]:
        members = (one.folder for one in self._tree.project.members)
        bases = [*sorted((f for f in members if source.startswith(f"{f}/")), reverse=True), "."]
        bases.append(posixpath.dirname(source))
        return [posixpath.normpath(f"{base or '.'}/{named.written}") for base in bases]

    def _exists(self, path: str) -> bool:
        """A file that git now ignores, or that a sparse checkout leaves out, is not gone."""
        place = self._tree.project.absolute(path)
        if os.path.isdir(place):  # Git leaves a folder behind if ignored files are in it.
            return f"\n/{path}/" in f"\n{self._all_paths}"
        return os.path.lexists(place) or path in self._tree.listing.outside_checkout

    def _now(self, path: str) -> str:
        """Where the file is after all its renames, or empty."""
        seen = set()
        while path and path not in seen and not self._exists(path):
            seen.add(path)
            if (removal := self._last.get(path)) is None:
                return ""
            is_unstaged = removal.commit == UNCOMMITTED and not removal.new_path
            path = self._with_content(removal.blob) if is_unstaged else removal.new_path
        return "" if path in seen else path

    def _with_content(self, blob: str) -> str:
        """Git does not see a rename until the new file is added."""
        same = [path for path, stamp in self._tree.listing.stamps.items() if stamp == blob]
        return same[0] if len(same) == 1 and self._tree.read(same[0]).strip() else ""


def _as_written(written: str, old: str, new: str, source: str) -> str:
    """The new path in the form of the old: relative, whole, or only its end."""
    folder = posixpath.dirname(source) or "."
    if written != old and posixpath.normpath(f"{folder}/{written}") == old:
        return posixpath.relpath(new, folder)
    if written.endswith(old):
        return written.removesuffix(old) + new
    return new.removeprefix(old.removesuffix(written))
