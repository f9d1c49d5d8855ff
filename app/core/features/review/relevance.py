"""Whether a link through a commit or a comment says something about the changed lines. Pure."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ...index.search.priors import CAUSES
from ...sources.comments.languages import LANGUAGES
from ...system import tokens
from ..why.history.hunks import Hunk, LineEdit, is_reformatting

_VERSION = re.compile(r"\d+\.\d+\.\d+(?:[.+-]\w+)*")
_STRING = re.compile(r"""(["'])(.*?)\1""")
_PYTHON, _SHELL = (".py", ".pyi", ".pyw"), (".sh", ".bash", ".ksh")
_SHARE, _LEAST_PAIRS = 0.1, 3
_CODE_SPAN = re.compile(r"`([^`]+)`")
_LEAST_QUOTED = 8
_SCANNED = 20_000


def is_version_bump(edit: LineEdit) -> bool:
    """The release before wrote such a line, along with whatever else it held."""
    old, new = ([_VERSION.sub("", line) for line in side] for side in (edit.old, edit.new))
    return old == new and edit.old != edit.new


def is_layout(hunk: Hunk, suffix: str) -> bool:
    """Stricter than blame's test, since white space in a string or an indent can be the change."""
    old, new = hunk.whole.old, hunk.whole.new
    if suffix not in LANGUAGES or suffix in _SHELL or _strings(old) != _strings(new):
        return False
    is_reindented = suffix in _PYTHON and list(_indents(old)) != list(_indents(new))
    return not is_reindented and is_reformatting([hunk])


def _strings(lines: Sequence[str]) -> list[str]:
    return [text for line in lines for _, text in _STRING.findall(line[:_SCANNED]) if text]


def _indents(lines: Sequence[str]) -> Iterator[int]:
    """Of the lines outside brackets."""
    depth = 0
    for line in filter(str.strip, lines):
        if not depth:
            yield len(line) - len(line.lstrip())
        depth = max(depth + sum(map(line.count, "([{")) - sum(map(line.count, ")]}")), 0)


def echoes(text: str, edits: Iterable[LineEdit]) -> bool:
    """Whether the text has a tenth of the word pairs that one of the edits removes."""
    known = _pairs(text)
    removed = (_pairs("\n".join(one.old)) for one in edits)
    return any(len(one & known) >= max(_SHARE * len(one), _LEAST_PAIRS) for one in removed)


def quotations(text: str) -> set[str]:
    """Its code spans that are a setting or a statement, and not just a name or a path."""
    spans = (" ".join(one.split()) for one in _CODE_SPAN.findall(text))
    return {one for one in spans if len(one) >= _LEAST_QUOTED and re.search(r"[ =(]", one)}


def removes(edit: LineEdit, quotation: str) -> bool:
    old, new = (" ".join(" ".join(side).split()) for side in (edit.old, edit.new))
    whole = rf"(?<!\w){re.escape(quotation)}(?!\w)"
    return quotation in old and bool(re.search(whole, old)) and not re.search(whole, new)


def gives_a_cause(text: str) -> bool:
    return not CAUSES.isdisjoint(tokens.stems(tokens.words(text[:_SCANNED])))


def _pairs(text: str) -> set[tuple[str, str]]:
    words = tokens.words(text[:_SCANNED])
    return set(pairwise(tokens.stems(word for word in words if word not in tokens.STOP_WORDS)))
