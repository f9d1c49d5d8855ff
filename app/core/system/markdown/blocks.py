"""A fully parsed Markdown text: headings, paragraphs, table rows and code, with line numbers."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .front_matter import read_front_matter
from .parser import BLOCK_PARSER, INLINE_PARSER

HEADING, PARAGRAPH, ROW, CODE = "heading", "paragraph", "row", "code"

# Any other tag stays as text: in a title it is more often a generic, like List<T>.
_STYLE_TAG = re.compile(r"<!--|</?(?:a|b|i|u|em|strong|span|font|img|code|kbd|mark)[\s/>]")
_STRIKE_TAG = re.compile(r"<(/?)(?:s|del|strike)>")
_BREAK_TAG = re.compile(r"<br\s*/?>", re.I)


class MarkdownBlock(NamedTuple):
    """A heading, paragraph, table row or code block."""

    kind: str
    source: str
    """Inline Markdown; a table row's cells are joined by tabs."""
    start: int
    end: int
    """Offsets into the lines; `end` is one past the last."""
    level: int = 0


class InlineText(NamedTuple):
    """A run of plain text, and the address that it links to, if any."""

    text: str
    href: str | None = None


class MarkdownDocument:
    """The lines, front matter and blocks of one Markdown text."""

    def __init__(self, text: str) -> None:
        self.lines = text.splitlines()
        self.front_matter, self.body_start, self.problems = read_front_matter(text)
        self._definitions: dict[str, Any] = {}
        self.blocks = list(self._read_blocks())

    def runs(self, source: str) -> list[InlineText]:
        """Inline Markdown as plain text and links. Struck-out text no longer holds, so it goes."""
        runs: list[InlineText] = []
        href, struck = None, 0
        for token in INLINE_PARSER.parseInline(source, self._definitions)[0].children or []:
            struck += {"s_open": 1, "s_close": -1}.get(token.type, 0)
            if token.type in ("link_open", "link_close"):
                href = str(token.attrs["href"]) if token.nesting > 0 else None
            text = " " if token.type.endswith("break") else token.content
            if token.type == "html_inline":
                if strike := _STRIKE_TAG.match(text):
                    struck, text = max(0, struck + (-1 if strike[1] else 1)), ""
                text = "" if _STYLE_TAG.match(text) else _BREAK_TAG.sub("; ", text)
            if struck or not text:
                continue
            if runs and runs[-1].href == href:
                text = runs.pop().text + text
            runs.append(InlineText(text, href))
        return runs

    def plain(self, source: str) -> str:
        return " ".join("".join(run.text for run in self.runs(source)).split())

    def _read_blocks(self) -> Iterator[MarkdownBlock]:
        body = "\n" * self.body_start + "\n".join(self.lines[self.body_start :])
        # A Mac keyboard easily gives a no-break space after `#`, which would undo the heading.
        tokens = BLOCK_PARSER.parse(body.replace("\xa0", " "), self._definitions)
        cells: list[str] = []
        row = (0, 0)
        for at, token in enumerate(tokens):
            start, end = token.map or (0, 0)
            if token.type == "heading_open" and token.level == 0:
                yield MarkdownBlock(HEADING, tokens[at + 1].content, start, end, int(token.tag[1]))
            elif token.type == "paragraph_open":
                yield MarkdownBlock(PARAGRAPH, tokens[at + 1].content, start, end)
            elif token.type in ("fence", "code_block"):
                yield MarkdownBlock(CODE, token.content, start, end)
            elif token.type == "tr_open":
                cells, row = [], (start, end)
            elif token.type in ("th_open", "td_open"):
                cells.append(tokens[at + 1].content)
            elif token.type == "tr_close":
                yield MarkdownBlock(ROW, "\t".join(cells), *row)
