"""CommonMark's block rules, as far as they decide which lines are top-level headings or code."""

import re
from typing import NamedTuple

from .titles import atx_source

_PARAGRAPH, _TABLE, _FENCE, _HTML, _RAW_HTML = "paragraph", "table", "fence", "html", "raw html"
_QUOTE = 0
_MAX_DEPTH = 20
_BLOCK_TAGS = frozenset(
    """address article aside base basefont blockquote body caption center col colgroup dd details
    dialog dir div dl dt fieldset figcaption figure footer form frame frameset h1 h2 h3 h4 h5 h6
    head header hr html iframe legend li link main menu menuitem nav noframes ol optgroup option p
    param search section summary table tbody td tfoot th thead title tr track ul""".split()  # noqa: SIM905
)
_RAW_ENDS = (
    (r"(?i)<(?:script|pre|style|textarea)(?![^\s>])", r"(?i)</(?:script|pre|style|textarea)>"),
    ("<!--", "-->"),
    (r"<\?", r"\?>"),
    ("<![A-Za-z]", ">"),
    (r"<!\[CDATA\[", r"\]\]>"),
)
_TAG_NAME = r"</?(\w++)(?:\s|/?>|$)"
_LONE_TAG = (
    r"(?:<[A-Za-z][A-Za-z0-9-]*+"
    r"""(?:\s++[a-zA-Z_:][\w:.-]*+(?:\s*+=\s*+(?:[^"'=<>`\s]++|'[^']*+'|"[^"]*+"))?)*+\s*+/?>"""
    r"|</[A-Za-z][A-Za-z0-9-]*+\s*+>)\s*+$"
)
_DEFINITION = r"""\[[^\[\]]++\]: *+\S++(?: ++(?:"[^"]*+"|'[^']*+'|\([^()]*+\)))? *+$"""
ATX = re.compile(r"(#{1,6})(?![^ \t])")
FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}+")
_QUOTE_MARK = re.compile(r" {0,3}> ?")
_ITEM_MARK = re.compile(r"(?:[-+*]|([0-9]{1,9})[.)])(?![^ ])( *+)")
_RULE = re.compile(r"([-*_])(?: *+\1){2,}+ *+$")
_UNDERLINE = re.compile(r"(?:=++|-++) *+$")
_DELIMITER_ROW = re.compile(r"(?!- |-$)\|? *+:?-++:? *+(?:\| *+:?-++:? *+)*+\|? *+$")


class SourceHeading(NamedTuple):
    """A heading whose text is still inline Markdown."""

    source: str
    level: int
    start: int
    end: int


class Blocks:
    """Is given lines in order. Lines may be skipped up to one at which every block is closed."""

    def __init__(self, lines: list[str]) -> None:
        self.headings: list[SourceHeading] = []
        self.code: set[int] = set()
        self.html: list[int] = []
        """Top-level lines that are HTML, or that open with a tag."""
        self._lines = lines
        self._containers: list[int] = []
        """For each open list item its indentation, or `_QUOTE`."""
        self._leaf = self._closer = self._previous = ""
        self._paragraph_start = 0
        self._is_item_empty = False

    @property
    def is_verbatim(self) -> bool:
        return self._leaf in (_FENCE, _HTML, _RAW_HTML)

    def close(self) -> None:
        self._containers, self._leaf, self._is_item_empty = [], "", False

    def read(self, at: int) -> None:
        line, depth = self._inside_containers(self._lines[at].expandtabs(4))
        if depth == len(self._containers) and self.is_verbatim:
            self._read_verbatim(at, line)
            return
        while True:
            text = line.lstrip(" ")
            indent = len(line) - len(text)
            is_inside = depth == len(self._containers)
            follows_text = self._leaf == _PARAGRAPH
            if not text or (indent > 3 and not follows_text):
                self._open(depth, "")
                return
            if indent > 3 or (follows_text and is_inside and self._ends_paragraph(at, text)):
                return
            if depth >= _MAX_DEPTH or _RULE.match(text):
                self._open(depth, "")
                return
            if text[0] == ">":
                line, width = text[1:].removeprefix(" "), _QUOTE
            elif (item := _ITEM_MARK.match(text)) and not (
                follows_text and is_inside and (item[0] == text or int(item[1] or 1) != 1)
            ):
                is_padded = item[0] != text and len(item[2]) <= 4
                width = indent + (item.end() if is_padded else item.start(2) + 1)
                line, self._is_item_empty = line[width:], item[0] == text
            else:
                self._read_leaf(at, text, depth)
                return
            self._open(depth, "")
            self._containers.append(width)
            depth += 1

    def _inside_containers(self, line: str) -> tuple[str, int]:
        """The line without the marks of the containers that it continues, and their number."""
        was_empty, self._is_item_empty = self._is_item_empty, False
        for depth, width in enumerate(self._containers):
            if width == _QUOTE:
                if not (mark := _QUOTE_MARK.match(line)):
                    return line, depth
                line = line[mark.end() :]
            elif line[:width].strip(" ") or (
                was_empty and depth + 1 == len(self._containers) and not line.strip(" ")
            ):
                return line, depth
            else:
                line = line[width:]
        return line, len(self._containers)

    def _open(self, depth: int, leaf: str, closer: str = "") -> None:
        del self._containers[depth:]
        self._leaf, self._closer = leaf, closer

    def _read_verbatim(self, at: int, line: str) -> None:
        if self._leaf == _HTML:
            is_closed = not line.strip(" ")
            if not self._containers:
                self.html.append(at)
        elif self._leaf == _FENCE:
            is_closed = not line.startswith("    ") and closes_fence(line, self._closer)
            self.code.add(at)
        else:
            is_closed = bool(re.search(self._closer, line))
            self.code.add(at)
        if is_closed:
            self._leaf = ""

    def _ends_paragraph(self, at: int, text: str) -> bool:
        """By making it a table's head or an underlined heading."""
        head = self._previous
        if "|" in head and _DELIMITER_ROW.match(text) and _columns(head) == _columns(text):
            self._leaf = _TABLE
        elif _UNDERLINE.match(text):
            if not self._containers:
                start = self._paragraph_start
                source = "\n".join(self._lines[start:at]).strip()
                self.headings.append(SourceHeading(source, 1 + (text[0] == "-"), start, at + 1))
            self._leaf = ""
        return self._leaf != _PARAGRAPH

    def _read_leaf(self, at: int, text: str, depth: int) -> None:
        if hashes := ATX.match(text):
            self._open(depth, "")
            if not depth:
                source = atx_source(text[hashes.end() :])
                self.headings.append(SourceHeading(source, hashes.end(), at, at + 1))
        elif fence := FENCE.match(text):
            self._open(depth, _FENCE, fence[0])
        elif text[0] == "<" and self._opens_html(at, text, depth):
            pass
        elif self._leaf == _PARAGRAPH or (self._leaf == _TABLE and depth == len(self._containers)):
            self._previous = text
        elif text[0] == "[" and re.match(_DEFINITION, text):
            self._open(depth, "")
        else:
            self._open(depth, _PARAGRAPH)
            self._paragraph_start, self._previous = at, text

    def _opens_html(self, at: int, text: str, depth: int) -> bool:
        for opener, closer in _RAW_ENDS:
            if re.match(opener, text):
                self._open(depth, "" if re.search(closer, text) else _RAW_HTML, closer)
                return True
        if not depth:
            self.html.append(at)
        tag = re.match(_TAG_NAME, text)
        in_text = self._leaf == _PARAGRAPH or (
            self._leaf == _TABLE and depth == len(self._containers)
        )
        if (tag and tag[1].lower() in _BLOCK_TAGS) or (not in_text and re.match(_LONE_TAG, text)):
            self._open(depth, _HTML)
            return True
        return False


def closes_fence(line: str, fence: str) -> bool:
    text = line.strip(" \t")
    return text.startswith(fence) and not text.strip(fence[0])


def _columns(row: str) -> int:
    return row.replace("\\|", "").strip(" ").removeprefix("|").removesuffix("|").count("|")
