"""Which file or definition a name in an entry stands for. One that fits several stands for none."""

import posixpath
from collections.abc import Collection, Iterator
from itertools import groupby, islice

from ..sources.comments.languages import LANGUAGES
from ..sources.comments.outline import EXTENSION, Symbol, suffix_of
from .index import CodeIndex, Named
from .mentions import split_symbol
from .reasons import FILE
from .tree import ends_in


class Names:
    def __init__(self, index: CodeIndex) -> None:
        self._index = index
        self._tree = index.tree
        self._homes: dict[str, list[str]] = {}

    def file_meant(self, named: Named, unlisted: Collection[str] = ()) -> str:
        """`unlisted` are paths that the tree lacks, such as those of deleted files."""
        written = posixpath.normpath(named.written)
        members = [m.folder for m in self._tree.project.members if m.folder != "."]
        bases = [folder for folder in members if named.source.startswith(f"{folder}/")]
        bases = [*sorted(bases, reverse=True), ".", posixpath.dirname(named.source)]
        for base in bases[::-1] if written.startswith("../") else bases:
            path = posixpath.normpath(posixpath.join(base, written.lstrip("/")))
            if path in self._tree.stamps or path in unlisted:
                return path
        paths = self._tree.ending_in(written) or [p for p in unlisted if ends_in(p, written)]
        return paths[0] if len(paths) == 1 else ""

    def definitions(self, written: str) -> Iterator[tuple[str, list[Symbol]]]:
        """By file, parsing no more of them than are asked for."""
        found = (
            (path, symbol)
            for path in self._index.holding(split_symbol(written)[1])
            if suffix_of(path) in LANGUAGES
            for symbol in self._index.current_outline(path).symbols
            if symbol.kind != EXTENSION and fits(written, path, symbol)
        )
        for path, group in groupby(found, key=lambda pair: pair[0]):
            yield path, [symbol for _, symbol in group]

    def means(self, named: Named, path: str, symbol: Symbol) -> bool:
        """A name that other files define too needs the entry to name this file as well."""
        if not fits(named.written, path, symbol):
            return False
        if named.written not in self._homes:
            self._homes[named.written] = [p for p, _ in islice(self.definitions(named.written), 2)]
        homes = self._homes[named.written]
        if homes in ([], [path]) or (symbol.kind == EXTENSION and len(homes) == 1):
            return True
        others = self._index.named_by(named.source, named.entry)
        return any(one.kind == FILE and self.file_meant(one, [path]) == path for one in others)


def fits(written: str, path: str, symbol: Symbol) -> bool:
    """What comes before the dot must be the symbol's class, its module or its package."""
    owner, name = split_symbol(written)
    if name != symbol.name or owner in ("", "self", "this", "Self", "crate"):
        return name == symbol.name
    folder, file = posixpath.split(path)
    if written == file:
        return False  # `pay.py` is the file, even if that defines a `py`.
    places = [] if symbol.owner else [file.partition(".")[0], posixpath.basename(folder)]
    return _folded(owner) in map(_folded, [symbol.owner, *places])


def _folded(name: str) -> str:
    """An instance is usually named after its class: `order_queue.push` is OrderQueue's."""
    return name.replace("_", "").lower()
