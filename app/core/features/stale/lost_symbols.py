"""Whether a symbol that a record names is no longer defined, and what it was renamed to."""

import difflib
import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from ...model.entry import StaleReason
from ...sources.comments.outline import EXTENSION, VALUE, Symbol, suffix_of
from ...system import files
from ...system.git.objects import BlobReader
from ..why.lookup.cache import CodeCache
from ..why.lookup.mentions import Mention, is_plain_word, split_symbol
from ..why.lookup.name_resolver import NameResolver, fits
from ..why.reasons import SYMBOL
from .lost_paths import is_test_file
from .removals import UNCOMMITTED, Removal

_MAX_REMOVALS = 20
_MAX_RENAMES = 10
_MAX_COMPARED = 50
_MAX_TOKENS = 500
_SAME_BODY, _CLEAR_LEAD = 0.75, 0.1


class LostSymbols:
    """The definitions that commits took away, for looking up by a name in a record."""

    def __init__(self, cache: CodeCache, folder: str, removals: Sequence[Removal]) -> None:
        """The removals are newest first, with paths from the root."""
        self._cache, self._names = cache, NameResolver(cache)
        self._blobs = BlobReader(folder, files.MAX_CODE_BYTES)
        self._by_name = defaultdict[str, list[Removal]](list)
        for removal in removals:
            for name in removal.names:
                self._by_name[name].append(removal)

    def removal(self, named: Mention, paths: Collection[str]) -> Removal | None:
        """The last one of what the record means. `paths` are the file names that it has."""
        for removal in self._by_name.get(named.name, ())[:_MAX_REMOVALS]:
            if not (kind := self._change(named.written, removal)[0]):
                continue
            if removal.path.rpartition("/")[2] in paths:
                return removal
            # A test's stand-in for a library's class, or a variable called `latest`, is not meant.
            is_stand_in = is_test_file(removal.path) and "test" not in named.name.lower()
            if not (is_stand_in or (kind == VALUE and _is_common_word(named.written))):
                return removal
        return None

    def reason(self, named: Mention, removal: Removal, text: str) -> StaleReason | None:
        """None if it is still there in some form."""
        if self.is_defined(named.written):
            return None
        new = self._renamed(named.written, removal)
        if not new and self._is_still_used(named, removal, text):
            return None
        return StaleReason(SYMBOL, named.written, removal.commit, new)

    def is_defined(self, written: str) -> bool:
        name = split_symbol(written)[1]
        # A distinctive name is the same thing in whichever class or module it now is.
        wanted = written if is_plain_word(name) else name
        if self._is_still_defined(wanted):
            return True
        if path := next((path for path, _ in self._names.definitions(wanted)), ""):
            self._cache.remember(f"defined {wanted}", (path, self._cache.tree.listing.stamps[path]))
        return bool(path)

    def expect(self, names: Collection[Mention]) -> None:
        """Searches the code once for all that will be asked about."""
        unsure = (o for o in names if not any(map(self._is_still_defined, (o.name, o.written))))
        self._names.search({one.name for one in unsure})

    def _is_still_defined(self, written: str) -> bool:
        """The file in which it was last found is unchanged."""
        path, stamp = self._cache.memos([key := f"defined {written}"]).get(key, ("", ""))
        return bool(self._cache.tree.listing.stamps.get(path) == stamp)

    def _is_still_used(self, named: Mention, removal: Removal, text: str) -> bool:
        """It may have become an import or an attribute, or be a word that means something else."""
        tree, name = self._cache.tree, named.name
        if name != named.written and is_plain_word(name):
            return False
        if _is_common_word(name) and f"{name}(" not in text:
            paths = tree.files_with([name], self._names.code_files)[name]
        else:
            paths = [removal.new_path] if removal.new_path in tree.paths else []
        return any(_is_in_code(name, path, tree.read(path)) for path in paths)

    def _renamed(self, written: str, removal: Removal) -> str:
        for _ in range(_MAX_RENAMES):
            if not (name := self._change(written, removal)[1]):
                break
            written = written.removesuffix(split_symbol(written)[1]) + name
            if self.is_defined(written):
                return written
            later = (one for one in self._by_name.get(name, ()) if self._change(written, one)[0])
            if (found := next(later, None)) is None:
                break
            removal = found
        return ""

    def _change(self, written: str, removal: Removal) -> Sequence[str]:
        """The kind of the symbol if this removed it, and its new name if it has one."""

        def compare() -> tuple[str, str]:
            old = self._blobs.read(removal.blob) or b""
            if not removal.new_path:
                new = b""
            elif removal.commit == UNCOMMITTED:
                new = self._cache.tree.read(removal.new_path)
            else:
                new = self._blobs.read(removal.new_blob) or b""
            before, after = (self._cache.outline(removal.path, data).symbols for data in (old, new))
            lost, kept = (
                [
                    one
                    for one in symbols
                    if one.kind != EXTENSION and fits(written, removal.path, one)
                ]
                for symbols in (before, after)
            )
            if kept or not lost:
                return "", ""
            known = {one.name for one in before}
            added = [one for one in after if one.name not in known]
            return lost[0].kind, new_name(lost[0], old, added, new)

        stamp = self._cache.tree.listing.stamps.get(removal.new_path)
        after = stamp if removal.commit == UNCOMMITTED else removal.new_blob
        key = ascii(("removed", written, removal.path, removal.blob, after))
        change: Sequence[str] = self._cache.memo(key, compare)
        return change


def new_name(lost: Symbol, old: bytes, added: Sequence[Symbol], new: bytes) -> str:
    """That of the one added symbol whose body is nearly the same, or empty."""
    body, lines = _tokens(lost, old.split(b"\n")), new.split(b"\n")
    alike = [one for one in added if (one.kind, one.owner) == (lost.kind, lost.owner)]
    scores = sorted(
        (difflib.SequenceMatcher(None, body, _tokens(one, lines), autojunk=False).ratio(), one.name)
        for one in alike[:_MAX_COMPARED]
    )
    *_, (second, _), (best, name) = [(0.0, ""), (0.0, ""), *scores]
    return name if best >= _SAME_BODY and best - second >= _CLEAR_LEAD else ""


def _tokens(symbol: Symbol, lines: Sequence[bytes]) -> list[str]:
    text = b"\n".join(lines[symbol.line - 1 : symbol.last]).decode(errors="replace")
    return [word for word in re.findall(r"[\w$]+", text) if word != symbol.name][:_MAX_TOKENS]


def _is_common_word(written: str) -> bool:
    return written.islower() and is_plain_word(written)


def _is_in_code(name: str, path: str, data: bytes) -> bool:
    """Other than in comments."""
    word, text = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])"), data.decode(errors="replace")
    if not (count := len(word.findall(text))):
        return False
    from ...sources.comments.languages import language_of
    from ...sources.comments.source_code import scan

    comments = scan(text, language_of(suffix_of(path), text), all_symbols=False)[1]
    return count > sum(len(word.findall(one.text)) for one in comments)
