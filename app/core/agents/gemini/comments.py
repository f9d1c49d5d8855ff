"""Gemini CLI's settings are JSON with comments."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher

from ..blocks import CannotEdit

_COMMENT = r"//[^\r\n]*|/\*.*?(?:\*/|\Z)"
# What stands before a token, and the token. The last one is empty.
_PIECE = re.compile(rf'((?:\s+|{_COMMENT})*+)("(?:\\.|[^"\\])*+"?|[\w.+-]+|.|\Z)', re.S)
_MAX_TOKENS = 20_000


def without_comments(text: str) -> str:
    return "".join(_bare(gap) + token for gap, token in _pieces(text))


def edited(text: str, edit: Callable[[str], str | None]) -> str | None:
    """Applies an edit of plain JSON. Each comment stays before the token that it stood before."""
    if (bare := without_comments(text)) == text:
        return edit(text)
    if (result := edit(bare)) == bare:
        return text
    old, new = _pieces(text), _pieces(result or "{}\n")
    if len(old) > _MAX_TOKENS:
        raise CannotEdit("it is too large to edit around its comments; remove them")
    # With their indents, so that a bracket is matched with the one at its own depth.
    before, after = ([_bare(gap) + token for gap, token in one[:-1]] for one in (old, new))
    matches = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    places = {a + at: b + at for a, b, size in matches for at in range(size or 1)}
    gaps, waiting = [gap for gap, _ in new], ""
    for at, (gap, _) in enumerate(old):
        waiting += gap if gap.strip() else ""
        if waiting and at in places:
            gaps[places[at]], waiting = waiting, ""
    return "".join(gap + token for gap, (_, token) in zip(gaps, new, strict=True))


def _pieces(text: str) -> list[tuple[str, str]]:
    pieces = _PIECE.findall(text)
    return pieces[: [token for _, token in pieces].index("") + 1]


def _bare(gap: str) -> str:
    """A gap with comments keeps only its last line break, with the indent after it."""
    if not gap.strip():
        return gap
    breaks = re.findall(r"\r?\n[ \t]*", re.sub(_COMMENT, "", gap, flags=re.S))
    return "".join(breaks[-1:]) or " "
