"""What a record's prose names: a topic file, another record's title or number, or a commit."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from urllib.parse import unquote

from ...index.lookup.catalog import RecordText
from ...model.entry import MENTION, Link
from ...model.record_numbers import CitedNumber, cited_numbers
from ..search.id_mentions import ID
from .graph import TOPIC_PREFIX
from .titles import TitleTable, title_words

_CODE_BLOCK = re.compile(r"^ *(```|~~~).*?(?:^ *\1|\Z)", re.M | re.S)
_LINK_OUT = re.compile(r"\[[^\[\]]{0,300}\]\(https?://[^)\s]{0,2000}\)|https?://[^\s)>]+")
_SUFFIX = re.compile(r"\.(?:md|markdown|mdx|rst|adoc)(?![\w/-]|\.\w)")
_PATH = rf"[\w./%-]{{1,300}}?{_SUFFIX.pattern}"
_FILE = re.compile(
    rf"(?:`(?P<owner>[\w./-]{{1,100}})`['’]s\s+`?|(?P<theirs>\btheir\s+`?))?"
    rf"(?<![\w./%-])(?P<path>{_PATH})(?P<anchor>#[\w%-]+)?"
)
_QUOTED = re.compile(
    r"""(?=["“„«「'‘*_\[])(?P<title>(?<!\w)"[^"\s][^"]{0,300}"|[“„«「][^“”„«»「」]{1,300}[”“»」]"""
    r"""|(?<!\w)['‘][^'‘’]{1,300}['’](?!\w)|\[\[[^\[\]]{1,300}\]\]"""
    r"|(?<![\w*])(?P<mark>\*\*?|_)[^\s*_][^*_]{0,300}(?P=mark)(?!\w))"
    r"(?:\s+(?:entry\s+|section\s+)?(?:(?P<here>above|below)\b"
    rf"|(?:in|of|from)\s+[`\[]*(?P<path>{_PATH})))?"
)
_POINTER = re.compile(
    r"\b(?:see|also|cf|per|under|entry|decision|by|in|supersedes|replaces)[\s>.:,]*$", re.I
)
_FROM_A_DIGIT = re.compile(r"[0-9]\S*")
_LEAD = 20
_PLAIN_MARKS = "*_'‘"


def find_mentions(
    records: Sequence[RecordText],
    documents: Iterable[str],
    member_folders: Mapping[str, str],
    ids_of: Callable[[Collection[str]], Mapping[str, str]],
) -> list[Link]:
    """`ids_of` gives the entry of each id, hash or number that stands for exactly one."""
    finder = _Finder(records, documents, member_folders)
    texts = [_CODE_BLOCK.sub("", one.text) for one in records]
    names = [_ids_and_numbers(text) for text in texts]
    ids = ids_of({name for found in names for name in found})
    links = []
    for record, text, found in zip(records, texts, names, strict=True):
        targets = [*finder.named_in(record, text), *(ids[name] for name in found if name in ids)]
        own = (record.id, TOPIC_PREFIX + record.topic)
        links += [Link(record.id, one, MENTION) for one in dict.fromkeys(targets) if one not in own]
    return links


def _ids_and_numbers(text: str) -> list[str]:
    """Only the words up to each digit are read, which is several times quicker."""
    hashes = [name for link in _LINK_OUT.findall(text) for name in ID.findall(link)]
    text = _LINK_OUT.sub(" ", text)  # A number in such a link is another project's.
    passages, at = [], 0
    for match in _FROM_A_DIGIT.finditer(text):
        start = text.rfind(" ", at, max(match.start() - _LEAD, at))
        passages.append(text[max(start, at) : (at := match.end())])
    text = "".join(passages)
    numbers = (one.written for one in cited_numbers(text) if _is_a_citation(text, one))
    return [*hashes, *ID.findall(text), *numbers]


def _is_a_citation(text: str, number: CitedNumber) -> bool:
    """Not a version such as `MADR 2.x`, nor a sample of the format in backticks."""
    is_sample = text.endswith("`", 0, number.start) and not _follows_pointer(text, number.start - 1)
    return not (is_sample or text.startswith(".x", number.end))


def _follows_pointer(text: str, at: int) -> bool:
    return _POINTER.search(text, max(at - _LEAD, 0), at) is not None


class _Finder:
    """Resolves titles and file names. One that could mean several things means none."""

    def __init__(
        self, records: Sequence[RecordText], documents: Iterable[str], folders: Mapping[str, str]
    ) -> None:
        self._folders = folders
        self._titles = TitleTable((one.id, one.title) for one in records)
        self._refs = {one.ref: one.id for one in records}
        self._paths = {one.id: one.path for one in records}
        # What a file's name stands for: its only record, its topic, or nothing for a document.
        self._files = dict.fromkeys(documents, "")
        for one in records:
            self._files[one.path] = (
                TOPIC_PREFIX + one.topic if self._files.get(one.path) else one.id
            )
        self._by_name: dict[str, list[str]] = {}
        for path in self._files:
            self._by_name.setdefault(posixpath.basename(path), []).append(path)

    def named_in(self, record: RecordText, text: str) -> Iterator[str]:
        text = _LINK_OUT.sub(" ", text)
        unquoted, at = [], 0
        for match in _QUOTED.finditer(text):
            found = self._quoted(record, match)
            yield from found if len(found) == 1 else ()
            if found or match["path"]:
                unquoted.append(text[at : match.start()])
                # The file after a title only says where that entry is.
                at = match.end() if len(found) == 1 else match.end("title")
        text = " ".join([*unquoted, text[at:]])
        for found in self._titles.within(text):
            yield from found if len(found) == 1 else ()
        for match in _FILE.finditer(text) if _SUFFIX.search(text) else ():
            if not match["theirs"] and (path := self._path(record, match["path"], match["owner"])):
                entry = self._refs.get(path + unquote(match["anchor"] or "").lower())
                yield from filter(None, [entry or self._files[path]])

    def _quoted(self, record: RecordText, match: re.Match[str]) -> list[str]:
        """One word, or only a title's beginning, counts after a word such as "see"."""
        words = title_words(match["title"].strip("_"))
        is_placed = bool(match["here"] or match["path"])
        is_cited = is_placed or _follows_pointer(match.string, match.start())
        is_plain = match["title"][0] in _PLAIN_MARKS or len(words) < 2
        if not is_cited:
            return [] if is_plain else self._titles.equal_to(words)
        path = self._path(record, match["path"]) if match["path"] else record.path
        for found in (self._titles.equal_to(words), self._titles.beginning_with(words)):
            if found := [one for one in found if self._paths[one] == path] if is_placed else found:
                return found
        return []

    def _path(self, record: RecordText, written: str, owner: str | None = None) -> str:
        """Empty unless it is one indexed file. `owner` is the project it is said to be in."""
        written = unquote(written)
        if (home := self._folders.get(owner or record.member)) is None:
            return ""
        bases = [home] if owner else [home, posixpath.dirname(record.path)]
        for near in (bases, [] if owner else ["."]):
            tried = {posixpath.normpath(f"{base}/{written}") for base in near}
            if found := [path for path in tried if path in self._files]:
                return found[0] if len(found) == 1 else ""
        found = [] if owner else self._by_name.get(written, [])
        return found[0] if len(found) == 1 else ""
