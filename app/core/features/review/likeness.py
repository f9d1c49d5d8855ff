"""Whether one change does what another did, whatever its layout and comments. Pure."""

import re
from collections.abc import Iterable, Sequence

from ..why.history.hunks import LineEdit

_TOKEN = re.compile(r"\w+|[^\w\s,;]")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|/\*|--)(?:\s.*)?$|^\s*\*(?:[\s/].*)?$")
_RUN = 3
_SHARE = 0.7
_TELLING = 8
"""So many runs of one file tell a change apart, even without the rest of its commit."""


def effect(edits: Iterable[LineEdit]) -> set[str]:
    """The runs of tokens that the edits bring in, marked `+`, and those they take out, `-`."""
    old: set[str] = set()
    new: set[str] = set()
    for edit in edits:
        old |= _runs(edit.old)
        new |= _runs(edit.new)
    return {f"+{one}" for one in new - old} | {f"-{one}" for one in old - new}


def _runs(lines: Sequence[str]) -> set[str]:
    code = " ".join(_COMMENT.sub("", line) for line in lines)
    tokens = _TOKEN.findall(code.replace("'", '"'))
    runs = (" ".join(tokens[at : at + _RUN]) for at in range(max(len(tokens) - _RUN + 1, 1)))
    return {one for one in runs if any(map(str.isalnum, one))}


def repeated(earlier: Sequence[set[str]], now: set[str]) -> set[str]:
    """What `now` repeats of an earlier change's effects, one for each file. Empty if too little.

    What a change takes out counts only if it brings nothing in: any edit of a line removes it.
    """
    parts = [{run for run in one if run[0] == "+"} or one for one in earlier]
    whole = set().union(*parts)
    for part in (whole, *(one for one in parts if len(one) >= _TELLING)):
        if part and len(part & now) >= _SHARE * len(part):
            return part & now
    return set()
