"""Whether a link through a commit or a comment says something about the changed lines. Pure."""

import re
from collections.abc import Iterable
from itertools import pairwise

from ...index.search.priors import CAUSES
from ...system import tokens
from ..why.history.hunks import LineEdit

_VERSION = re.compile(r"(?<![\d.])\d+\.\d+\.\d+(?!\.?\d)(?:[.+-]\w+)*")
_SHARE, _LEAST_PAIRS = 0.1, 3
_CODE_SPAN = re.compile(r"`([^`]+)`")
_LEAST_QUOTED = 8
_SCANNED = 20_000


def is_version_bump(edit: LineEdit) -> bool:
    """The release before wrote such a line, along with whatever else it held."""
    old, new = ([_VERSION.sub("", line) for line in side] for side in (edit.old, edit.new))
    return old == new and edit.old != edit.new


def echoes(text: str, edits: Iterable[LineEdit]) -> bool:
    """Whether the text names a pin, or has a tenth of the word pairs, that an edit removes."""
    pairs = _pairs(text)

    def is_echoed(edit: LineEdit) -> bool:
        old = "\n".join(edit.old)
        if is_version_bump(edit):
            return _names_pin(text, old)
        removed = _pairs(old)
        return len(removed & pairs) >= max(_SHARE * len(removed), _LEAST_PAIRS)

    return any(map(is_echoed, edits))


def _names_pin(text: str, lines: str) -> bool:
    """It has their version and what is held at it. A project's own is just called "version"."""
    held = {word for word in tokens.words(_VERSION.sub("", lines)) if word != "version"}
    versions = set(_VERSION.findall(lines))
    return not (versions.isdisjoint(_VERSION.findall(text)) or held.isdisjoint(tokens.words(text)))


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
