"""The files of a project, from the listing that the search index took."""

import contextlib
import os
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

from ...project.listing import FileListing
from ...project.project import Project
from ...system import files, git

_TOO_LARGE = f"larger than the limit of {files.MAX_CODE_BYTES // 1_000_000} MB"
_MAX_GREP_WORDS = 20
_MAX_READ_FILES = 200
_WORD_BYTES = bytes(c if c == 95 or bytes([c]).isalnum() else 32 for c in range(256))


class Tree:
    """One look at the working tree. Paths are from the root."""

    def __init__(self, listing: FileListing) -> None:
        self.listing, self.project = listing, listing.project

    @property
    def stamps(self) -> dict[str, str]:
        return self.listing.stamps

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self.stamps:
            by_name[path.rpartition("/")[2]].append(path)
        return by_name

    def ending_in(self, tail: str) -> list[str]:
        namesakes = self._by_name.get(posixpath.basename(tail), ())
        return sorted(path for path in namesakes if ends_in(path, tail) and path.isprintable())

    def under(self, folder: str) -> list[str]:
        prefix = prefix_of(folder)
        return sorted(p for p in self.stamps if p.startswith(prefix) and p.isprintable())

    def read(self, path: str) -> files.Content:
        return read_code(self.project, path)

    def holding(self, texts: Collection[str], among: Iterable[str]) -> list[str]:
        return sorted({path for paths in self.holders(texts, among).values() for path in paths})

    def holders(self, texts: Collection[str], among: Iterable[str]) -> dict[str, list[str]]:
        """For each text, those of the files that may hold it: they have its longest word."""
        paths = sorted(path for path in among if path.isprintable()) if texts else []
        if self.listing.uses_git and len(texts) <= _MAX_GREP_WORDS and len(paths) > _MAX_READ_FILES:
            grepped = self._grep(texts, paths)
            paths = [path for path in paths if path in grepped]
            if len(texts) == 1:
                return dict.fromkeys(texts, paths)
        keys = {t: max(_words(t.encode(errors="replace")), key=len, default=b"") for t in texts}
        found: dict[bytes, list[str]] = {key: [] for key in keys.values()}
        for path in paths:
            with contextlib.suppress(files.Unreadable):
                data = self.read(path).data
                if len(found) > _MAX_GREP_WORDS or any(key in data for key in found):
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
            listed = git.GitCall(folder, ["grep", *options, *patterns, "--", *kinds]).output(
                ok=(0, 1)
            )
            prefix = prefix_of(files.relative(folder, self.project.root))
            found.update(prefix + path for path in os.fsdecode(listed).split("\0"))
        return found


def read_code(project: Project, path: str) -> files.Content:
    """Raises files.Unreadable, also for what is too large to be code that people read."""
    place = project.absolute(path)
    if os.path.isfile(place) and os.path.getsize(place) > files.MAX_CODE_BYTES:
        raise files.Unreadable(_TOO_LARGE)
    content = files.read(place, project.boundaries)
    checked_code(content.data)
    return content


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
