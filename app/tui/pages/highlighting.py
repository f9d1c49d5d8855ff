"""Source code as lines of spans. Its styles are roles, so it follows the theme."""

from functools import cache

from pygments.lexers import get_lexer_for_filename
from pygments.token import Token, _TokenType
from pygments.util import ClassNotFound

from ...core.system.text import printable
from ...widgets.styled_text import Span

_MAX_LINE = 1_000
_TAB = 4
_STYLES = {
    Token.Comment: "muted",
    Token.Comment.Preproc: "code",
    Token.Keyword: "code",
    Token.Keyword.Type: "accent",
    Token.Operator.Word: "code",
    Token.String: "good",
    Token.String.Doc: "muted",
    Token.Number: "warn",
    Token.Name.Function: "accent",
    Token.Name.Class: "accent strong",
    Token.Name.Builtin: "accent",
    Token.Name.Decorator: "warn",
    Token.Name.Tag: "accent",
    Token.Generic.Heading: "accent strong",
    Token.Generic.Subheading: "accent strong",
}


def text_lines(data: bytes) -> list[str]:
    """Counted as git counts them, and safe to show."""
    lines = data.decode("utf-8-sig", errors="replace").removesuffix("\n").split("\n")
    return [printable(line.removesuffix("\r")[:_MAX_LINE].expandtabs(_TAB)) for line in lines]


def plain(lines: list[str]) -> list[list[Span]]:
    return [[Span(line)] for line in lines]


def highlighted(lines: list[str], path: str) -> list[list[Span]]:
    try:
        lexer = get_lexer_for_filename(path, stripnl=False)
    except ClassNotFound:
        return plain(lines)
    found: list[list[Span]] = [[]]
    for kind, text in lexer.get_tokens("\n".join(lines) + "\n"):
        for at, piece in enumerate(text.split("\n")):
            if at:
                found.append([])
            if piece:
                found[-1].append(Span(piece, _style(kind)))
    return [*found, *plain(lines[len(found) :])][: len(lines)]


@cache
def _style(kind: _TokenType) -> str:
    return _STYLES.get(kind) or (_style(kind.parent) if kind.parent else "")
