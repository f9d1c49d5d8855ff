"""Making text fit for an entry: a title, a reason, and the names of code."""

import re
import unicodedata
from collections.abc import Sequence

from ...system.errors import BadInput
from ...system.text import printable, shorten
from .prose import blocks

MAX_TITLE = 100
MAX_REASON = 5_000

_HEADING = re.compile(r" {0,3}#{1,6} +(?=\S)")
_MARKER = re.compile(r"(?:TODO|FIXME|HACK|XXX|NOTE|Note|NB|N\.B\.|WARNING)(?:\([^()]*\))?[: -]+")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?](?=\s|$)|\n\s*(?:\n|[-*] |@\w)")
# The linter takes such a run for encoded data, unless it is a hash. Deep paths and URLs have them.
_LONG_RUN = re.compile(r"(?<![A-Za-z0-9+/])(?![0-9a-fA-F]++(?![A-Za-z0-9+/]))[A-Za-z0-9+/]{60,}")
_PIECE = 50
_LINK = re.compile(r"\[([^\[\]\n]+)\]\(([^()\s]+)\)")
_NUMBERING = re.compile(r"\d{1,3}(?:\.\d{1,3})*[.)] +")
MAX_LINE = 200


def title_of(text: str) -> str:
    """One short line, which starts with a capital unless that would change a name."""
    title = " ".join(_visible(text[:MAX_REASON]).split()).strip("# ")
    if numbering := _NUMBERING.match(title):
        title = title[numbering.end() :]
    title = shorten(title.rstrip(".:;, "), MAX_TITLE)
    first = title.partition(" ")[0]
    return title[:1].upper() + title[1:] if re.fullmatch("[a-z]+", first) else title


def first_sentence(text: str) -> str:
    text = text[:MAX_REASON].strip()
    if marker := _MARKER.match(text):
        text = text[marker.end() :]
    end = _SENTENCE_END.search(text, 1)
    return text[: end.start()] if end else text


def reason_of(text: str) -> str:
    """A heading becomes a line of prose."""
    lines = [
        line[heading.end() :] if not is_code and (heading := _HEADING.match(line)) else line
        for block, is_code in blocks(_visible(shorten(text, MAX_REASON)))
        for line in block
    ]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.rstrip, lines))).strip()


def path_of(path: str) -> str:
    """The same path, with a `./` wherever the linter would take it for encoded data."""

    def broken(run: re.Match[str]) -> str:
        return re.sub(rf"(.{{1,{_PIECE}}}/)(?=.{{10}})", r"\1./", run[0])

    return _LONG_RUN.sub(broken, path)


def as_file_name(path: str) -> str:
    """As `ktw why` reads it, which takes a bare word for a symbol."""
    return path if re.search(r"\w\.|/", path) else f"./{path}"


def code_list(names: Sequence[str]) -> str:
    return ", ".join(f"`{path_of(name)}`" for name in names)


def _visible(text: str) -> str:
    """Without what the linter refuses: characters that cannot be seen, and encoded data."""
    kept = "".join(one for one in text if unicodedata.category(one) != "Cf")
    kept = _LINK.sub(_unlinked, kept.replace("\r\n", "\n"))
    kept = _LONG_RUN.sub(lambda run: f"{run[0][:10]}…{run[0][-_PIECE:]}", kept)
    return printable(kept, multiline=True)


def _unlinked(link: re.Match[str]) -> str:
    """A relative link would lead nowhere from the topic file."""
    return link[0] if "://" in link[2] and not _LONG_RUN.search(link[2]) else link[1]


def one_line(kind: str, text: str) -> str:
    text = text.strip()
    if not text or len(text) > MAX_LINE or printable(text) != text:
        raise BadInput(f"the {kind} must be one line of 1 to {MAX_LINE} printable characters")
    return text
