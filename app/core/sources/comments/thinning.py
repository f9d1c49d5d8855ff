"""Dropping code that no comment is in or above, so that the parser has less to read.

It goes by indentation alone and can be wrong, so a result that does not parse cleanly is not used.
"""

import re

THINNED_LANGUAGES = frozenset(("javascript", "typescript", "tsx", "rust", "go", "java"))

_MAYBE_COMMENT = re.compile(rb"(/(?:/|\*(?:[^*]++|\*(?!/))*+))")
_SHORTEST = 120
_BLOCK = re.compile(
    rb"(\n([ \t]*+)[^\n]*+(?<=[{\[])\n)(?P<code>(?:\2[ \t][^\n]*+\n|\n)++)(?=\2[}\]])"
)
"""The lines between an opening bracket, and the closing one at the same indentation."""
_STATEMENTS = re.compile(
    rb"(\n([ \t]*+)[^\n]*+(?<=;)\n)"
    rb"(?P<code>(?:\n*+\2\w[^\n]*+(?:\n++\2[ \t})\]][^\n]*+)*+(?<=;)\n)++)"
)
"""Whole statements that follow another."""


def thinned(data: bytes, language: str) -> bytes:
    """Every line that is left keeps its number."""
    pieces = _MAYBE_COMMENT.split(data)
    may_nest = language == "rust" and any(b"/*" in one[2:] for one in pieces[1::2])
    if may_nest:
        return data
    pieces[::2] = (
        _STATEMENTS.sub(_emptied, _BLOCK.sub(_emptied, code)) if len(code) > _SHORTEST else code
        for code in pieces[::2]
    )
    return b"".join(pieces)


def _emptied(match: re.Match[bytes]) -> bytes:
    code = match["code"]
    ends_in_string = code.count(b"`") % 2 or code.count(b'"') % 2
    return match[0] if ends_in_string else match[1] + b"\n" * code.count(b"\n")
