"""Where the headings, code fences and HTML of a Markdown text are, found quickly.

A heading or a fence that starts at the left margin needs no parser. markdown-it reads only the
passages around other lines that may be one, since a first index has no time to parse everything.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it.token import Token

MAX_PARSED = 1_000_000
"""Characters of one text that go to the parser. After that, only what is at the margin is found."""

_LINE_OF_INTEREST = re.compile(
    r"\n(?=[-#=<`~> \t])(?:(?P<hashes>#{1,6})(?P<title>[ \t].*)"
    r"|(?P<fence>`{3,}+(?!.*`)|~{3,}+).*"
    r"| {0,3}+(?:[#<]|(?:=++|-++)[ \t]*+$)|[ \t>]*+(?:```|~~~))",
    re.M,
)
_RULE = re.compile(r"\n\n-{3,}+\n")
# After a blank line, a line at the margin is in no earlier list, quote, table or paragraph.
_PASSAGE_BREAK = re.compile(r"\n[ \t]*+\n(?=[^ \t\n])")
_RAW_HTML = re.compile(r"\s*<(?:[!?]|(?:script|pre|style|textarea)(?![^\s>]))", re.I)


class SourceHeading(NamedTuple):
    """A top-level heading, whose text is still inline Markdown."""

    source: str
    level: int
    start: int
    end: int


class Fence(NamedTuple):
    """A fenced code block, with the lines that open and close it."""

    start: int
    end: int
    is_closed: bool


class Structure(NamedTuple):
    """Lines count from 0, and an `end` is one past the last line."""

    headings: list[SourceHeading]
    fences: list[Fence]
    raw_html: list[range]
    """Comments and elements such as `<pre>`, which blank lines do not end."""
    tag_lines: list[int]
    """Other top-level lines that are HTML or start with a tag."""


def read_structure(text: str, first_line: int = 0) -> Structure:
    """Lines before `first_line`, such as front matter, are skipped."""
    found = Structure([], [], [], [])
    body = "".join(text.split("\n", first_line)[first_line:]).removesuffix("\n")
    # A Mac keyboard easily gives a no-break space after `#`, which would undo the heading.
    text = f"\n{body}\n".replace("\xa0", " ").replace("\r", " ")
    # Each offset is that of the line end before a line, and `line` is the number of that at `done`.
    done, line, room = 0, first_line, MAX_PARSED
    while match := _LINE_OF_INTEREST.search(text, done):
        start, end = match.span()
        needs_parser = room > 0 and not (match.lastgroup or _RULE.match(text, max(start - 1, 0)))
        if needs_parser:
            start = max([done, *(m.end() - 1 for m in _PASSAGE_BREAK.finditer(text, done, end))])
        line += text.count("\n", done, start)
        if hashes := match["hashes"]:
            found.headings.append(
                SourceHeading(_title(match["title"]), len(hashes), line, line + 1)
            )
        elif fence := match["fence"]:
            closer = re.compile(rf"\n {{0,3}}{fence}{fence[0]}*+[ \t]*+(?=\n)").search(text, end)
            end = closer.end() if closer else len(text) - 1
            found.fences.append(Fence(line, line + text.count("\n", start, end), bool(closer)))
        elif needs_parser:
            tokens, end = _parse_passage(text, start, end, start + room)
            add_tokens(found, tokens, line)
            room = room - (end - start) if tokens else 0
        done, line = end, line + text.count("\n", start, end)
    return found


def fenced_lines(text: str, *, unclosed: bool = True) -> set[int]:
    """The lines of fenced code. With `unclosed`, a fence that is never closed counts too."""
    fences = read_structure(text).fences if "```" in text or "~~~" in text else ()
    return {at for one in fences if one.is_closed or unclosed for at in range(one.start, one.end)}


def _title(rest: str) -> str:
    """What follows a heading's opening hashes, without the closing ones."""
    bare = rest.rstrip(" \t").rstrip("#")
    return (bare if bare.endswith((" ", "\t")) else rest).strip()


def _parse_passage(text: str, start: int, least: int, most: int) -> tuple[list["Token"], int]:
    """Parses up to the first break from `least` on that is outside code and HTML.

    Returns the tokens and their end. There are no tokens if that break lies beyond `most`.
    """
    from .parser import BLOCK_PARSER

    while gap := _PASSAGE_BREAK.search(text, least, most):
        # A word is added, which a block that is still open takes in.
        tokens = BLOCK_PARSER.parse(text[start + 1 : gap.end()] + "word")
        if tokens[-1].type not in ("fence", "html_block"):
            return tokens, gap.end() - 1
        least = 2 * gap.end() - start
    if len(text) > most:
        return [], start
    return BLOCK_PARSER.parse(text[start + 1 :]), len(text) - 1


def add_tokens(found: Structure, tokens: Sequence["Token"], first_line: int) -> None:
    for at, token in enumerate(tokens):
        if not token.map:
            continue
        start, end = first_line + token.map[0], first_line + token.map[1]
        if token.type == "fence":
            found.fences.append(Fence(start, end, token.content.count("\n") < end - start - 1))
        elif token.type == "html_block" and _RAW_HTML.match(token.content):
            found.raw_html.append(range(start, end))
        elif token.level:
            continue
        elif token.type == "heading_open":
            level = int(token.tag[1])
            found.headings.append(SourceHeading(tokens[at + 1].content, level, start, end))
        elif token.type == "html_block":
            found.tag_lines.extend(range(start, end))
        elif token.type == "paragraph_open":
            lines = enumerate(tokens[at + 1].content.split("\n"), start)
            found.tag_lines.extend(number for number, one in lines if re.match(" {0,3}<", one))
