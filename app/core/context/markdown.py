"""The block structure of ordinary Markdown, with line numbers."""

import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import yaml
from markdown_it import MarkdownIt

HEADING, PARAGRAPH, ROW, CODE = "heading", "paragraph", "row", "code"

_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_FRONT_MATTER = re.compile(r"\n*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_TOML_FRONT_MATTER = re.compile(r"\n*\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*$", re.S | re.M)
# Any other tag stays as text: in a title it is more often a generic, like List<T>.
_STYLE_TAG = re.compile(r"<!--|</?(?:a|b|i|u|em|strong|span|font|img|code|kbd|mark)[\s/>]")
_STRIKE_TAG = re.compile(r"<(/?)(?:s|del|strike)>")
_BREAK_TAG = re.compile(r"<br\s*/?>", re.I)
_YAML_KEY = re.compile(r"^[\w-]+:", re.M)
_MAX_FRONT_MATTER = 100_000


class Block(NamedTuple):
    kind: str
    source: str
    """Inline Markdown; a table row's cells are joined by tabs."""
    start: int
    end: int
    """Offsets into the lines; `end` is one past the last."""
    level: int = 0


class Run(NamedTuple):
    text: str
    href: str | None = None


class Document:
    def __init__(self, text: str) -> None:
        self.lines = text.splitlines()
        self.front_matter: dict[str, list[str]] = {}
        self.problems: list[tuple[int, str]] = []
        self.body_start = 0
        match = _FRONT_MATTER.match(text, 0, _MAX_FRONT_MATTER)
        if match and (_YAML_KEY.search(match[1]) or not match[1].strip()):
            self._read_front_matter(match, "YAML", lambda part: yaml.load(part, yaml.BaseLoader))
        elif match := _TOML_FRONT_MATTER.match(text, 0, _MAX_FRONT_MATTER):
            self._read_front_matter(match, "TOML", tomllib.loads)
        self._definitions: dict[str, Any] = {}
        self.blocks = list(self._read_blocks())

    def runs(self, source: str) -> list[Run]:
        """Inline Markdown as plain text and links. Struck-out text no longer holds, so it goes."""
        runs: list[Run] = []
        href, struck = None, 0
        for token in _INLINE.parseInline(source, self._definitions)[0].children or []:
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
            runs.append(Run(text, href))
        return runs

    def plain(self, source: str) -> str:
        return " ".join("".join(run.text for run in self.runs(source)).split())

    def _read_front_matter(
        self, match: re.Match[str], syntax: str, load: Callable[[str], object]
    ) -> None:
        self.body_start = match[0].count("\n") + 1
        try:
            loaded = load(match[1])
        except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
            reason = f"front matter is not valid {syntax}, so its fields are not read"
            self.problems.append((1, reason))
            return
        for key, value in loaded.items() if isinstance(loaded, dict) else ():
            values = value if isinstance(value, list) else [value]
            if strings := [line for v in values if isinstance(v, str | int) and (line := _line(v))]:
                self.front_matter[re.sub("[-_]", " ", str(key).lower())] = strings

    def _read_blocks(self) -> Iterator[Block]:
        body = "\n" * self.body_start + "\n".join(self.lines[self.body_start :])
        # A Mac keyboard easily gives a no-break space after `#`, which would undo the heading.
        tokens = _BLOCKS.parse(body.replace("\xa0", " "), self._definitions)
        cells: list[str] = []
        row = (0, 0)
        for at, token in enumerate(tokens):
            start, end = token.map or (0, 0)
            if token.type == "heading_open" and token.level == 0:
                yield Block(HEADING, tokens[at + 1].content, start, end, int(token.tag[1]))
            elif token.type == "paragraph_open":
                yield Block(PARAGRAPH, tokens[at + 1].content, start, end)
            elif token.type in ("fence", "code_block"):
                yield Block(CODE, token.content, start, end)
            elif token.type == "tr_open":
                cells, row = [], (start, end)
            elif token.type in ("th_open", "td_open"):
                cells.append(tokens[at + 1].content)
            elif token.type == "tr_close":
                yield Block(ROW, "\t".join(cells), *row)


def _line(value: str | int) -> str:
    # YAML leaves JSON's escaped surrogate pairs as two halves, which SQLite refuses.
    return " ".join(
        str(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace").split()
    )
