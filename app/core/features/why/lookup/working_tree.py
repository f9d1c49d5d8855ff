"""The project's files, from the listing that the search index made."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

from ....project.listing import FileListing
from ....project.project import Project
from ....system import files, git

_TOO_LARGE = f"larger than the limit of {files.MAX_CODE_BYTES // 1_000_000} MB"
_MAX_GREP_WORDS = 20
_MAX_READ_FILES = 200
_WORD_BYTES = bytes(c if c == 95 or bytes([c]).isalnum() else 32 for c in range(256))


class WorkingTree:
    """The working tree's files at one moment. Paths are from the root."""

    def __init__(self, listing: FileListing) -> None:
        self.listing, self.project, self.paths = listing, listing.project, listing.stamps.keys()

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self.paths:
            by_name[path.rpartition("/")[2]].append(path)
        return by_name

    def ending_in(self, tail: str) -> list[str]:
        same_name = self._by_name.get(posixpath.basename(tail), ())
        return sorted(path for path in same_name if ends_in(path, tail) and path.isprintable())

    def under(self, folder: str) -> list[str]:
        prefix = prefix_of(folder)
        return sorted(p for p in self.paths if p.startswith(prefix) and p.isprintable())

    def read(self, path: str) -> bytes:
        """Empty if it cannot be read as code."""
        try:
            return read_code(self.project, path)
        except files.Unreadable:
            return b""

    def files_with_any(self, texts: Collection[str], among: Iterable[str]) -> list[str]:
        return sorted({path for paths in self.files_with(texts, among).values() for path in paths})

    def files_with(self, texts: Collection[str], among: Iterable[str]) -> dict[str, list[str]]:
        """For each text, the files that may contain it, since they have its longest word."""
        paths = sorted(path for path in among if path.isprintable()) if texts else []
        if self.listing.uses_git and len(texts) <= _MAX_GREP_WORDS and len(paths) > _MAX_READ_FILES:
            grepped = self._grep(texts, paths)
            paths = [path for path in paths if path in grepped]
            if len(texts) == 1:
                return dict.fromkeys(texts, paths)
        keys = {t: max(_words(t.encode(errors="replace")), key=len, default=b"") for t in texts}
        found: dict[bytes, list[str]] = {key: [] for key in keys.values()}
        for path in paths:
            data = self.read(path)
            if data and (len(found) > _MAX_GREP_WORDS or any(key in data for key in found)):
                for key in found.keys() & [b"", *_words(data)]:
                    found[key].append(path)
        return {text: found[key] for text, key in keys.items()}

    def _grep(self, texts: Collection[str], paths: list[str]) -> set[str]:
        patterns = [word for text in texts for word in ("-e", text)]
        options = ("-lzIwF", "--untracked", "--no-full-name", "--no-recurse-submodules")
        suffixes = {posixpath.splitext(path)[1] for path in paths}
        is_narrow = all(suffix[1:].replace("+", "").isalnum() for suffix in suffixes)
        kinds = [f"*{suffix}" for suffix in suffixes if is_narrow]
        found: set[str] = set()
        for folder in self.listing.trees:
            grep = git.GitCall(folder, ["grep", *options, *patterns, "--", *kinds])
            prefix = prefix_of(files.relative(folder, self.project.root))
            found.update(prefix + path for path in os.fsdecode(grep.output(ok=(0, 1))).split("\0"))
        return found


def read_code(project: Project, path: str) -> bytes:
    """Raises files.Unreadable, also for a file that is binary or too large to be source code."""
    place = project.absolute(path)
    if os.path.isfile(place) and os.path.getsize(place) > files.MAX_CODE_BYTES:
        raise files.Unreadable(_TOO_LARGE)
    return checked_code(files.read(place, project.boundaries).data)


def checked_code(data: bytes) -> bytes:
    if len(data) > files.MAX_CODE_BYTES:
        raise files.Unreadable(_TOO_LARGE)
    if b"\0" in data:
        raise files.Unreadable("binary, or not UTF-8")
    return data


def prefix_of(folder: str) -> str:
    return "" if folder == "." else f"{folder}/"


def ends_in(path: str, tail: str) -> bool:
    return f"/{path}".endswith(f"/{tail}")


def _words(data: bytes) -> list[bytes]:
    return data.translate(_WORD_BYTES).split()
