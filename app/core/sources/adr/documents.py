"""A decision record in any format, as the blocks and inline text of Markdown."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from ...system.markdown.blocks import (
    CODE,
    HEADING,
    PARAGRAPH,
    ROW,
    InlineText,
    MarkdownBlock,
    MarkdownDocument,
)
from ...system.markdown.front_matter import loaded_fields, read_front_matter
from ..docs.formats import format_of
from . import asciidoc, rst
from . import vocabulary as words

_MARKUPS = {".rst": rst, ".rest": rst, ".adoc": asciidoc, ".asciidoc": asciidoc}
IMAGE = re.compile(
    r"!\[(?P<alt>[^\[\]]*+)\](?:\((?P<address>[^()]*+)\)|\[(?P<label>[^\[\]]*+)\])"
    r"|<img\s[^<>]*+>|\bimage::? ?[^\s\[]{1,500}+(?:\[[^\[\]]*+\])?"
)
_HTML = re.compile(
    r"<(?P<tag>h1|tr)\b[^<>]*+>(?P<inner>(?:(?!</?(?P=tag)\b).)*+)|<img\s[^<>]*+>", re.S
)
_HTML_CELL = re.compile(r"<t[dh]\b[^<>]*+>((?:(?!</?t[dh]\b).)*+)", re.S)
_LINK_TAG = re.compile(r"""<a\s[^<>]*?href=["']([^"'<>]*+)["'][^<>]*+>([^<>]*+)</a>""")
_TOP_LEVEL_KEY = re.compile(r"^(?=\w[\w -]*:)", re.M)
_TABLE_MARKUP = re.compile(r"\|===|\.\. \w+-table::|\s+:(?:widths|header-rows|stub-columns):")
_MAX_KEYS = 200


class RecordDocument(MarkdownDocument):
    """Each block keeps its source as it is written, so that a value can be found in its line."""

    def __init__(self, text: str, path: str) -> None:
        self._markup = _MARKUPS.get(posixpath.splitext(path)[1].lower())
        self.lines = text.splitlines()
        self._definitions = {}
        self.front_matter, self.body_start, self.problems = {}, 0, []
        self.unread_keys: list[str] = []
        """Of front matter that is not valid as a whole, the keys that are not valid alone."""
        self.markup_lines: set[int] = set()
        """Comments, attributes and the like, outside Markdown."""
        self._read_front_matter(text)
        if self._markup:
            lines = [""] * self.body_start + self.lines[self.body_start :]
            self.blocks = sorted(self._markup.blocks(lines), key=lambda block: block.start)
            hidden = format_of(path).outline("", lines).hidden
            edges = (at for at, line in enumerate(lines) if _TABLE_MARKUP.match(line))
            self.markup_lines = {*hidden, *edges}
            self._names = self._markup.definitions(text)
        else:
            self.blocks = list(self._read_blocks())
            self.blocks += self._html_blocks() if "<" in text else ()
            self.blocks.sort(key=lambda block: block.start)

    def runs(self, source: str) -> list[InlineText]:
        """A badge gives the status word that it shows, and any other image nothing."""
        source = self.expanded(source)
        source = IMAGE.sub(lambda image: status_in(self.described(image)), source)
        return super().runs(self._markup.inline(source, self._names) if self._markup else source)

    def expanded(self, source: str) -> str:
        """With the values of the substitutions and attributes that it uses."""
        if self._markup:
            return str(self._markup.expanded(source, self._names))
        return _LINK_TAG.sub(r"[\2](<\1>)", source)

    def described(self, image: re.Match[str]) -> str:
        """The words of an image's address, and then of its alternative text."""
        address = image["address"] or image[0]
        if image["label"] is not None:
            label = " ".join((image["label"] or image["alt"]).upper().split())
            address = self._definitions.get("references", {}).get(label, {}).get("href", "")
        return re.sub(r"[\W_]+", " ", f"{unquote(address)} {image['alt'] or ''}")

    def _read_front_matter(self, text: str) -> None:
        """Some tools put a block of their own before the one that is there."""
        for _ in range(2):
            fields, length, problems = read_front_matter(text)
            *block, text = text.split("\n", length) if length <= text.count("\n") else (text, "")
            if problems and length and (alone := each_key_alone("\n".join(block[:-1]))):
                fields = alone[0]
                self.unread_keys += alone[1]
            else:
                self.problems += problems
            self.front_matter |= fields
            self.body_start += length
            if not length:
                return

    def _html_blocks(self) -> Iterator[MarkdownBlock]:
        taken = {at for block in self.blocks for at in range(block.start, block.end)}
        taken.update(range(self.body_start))
        text = "\n".join("" if at in taken else line for at, line in enumerate(self.lines))
        line = position = 0
        for match in _HTML.finditer(text):
            line += text.count("\n", position, position := match.start())
            end = line + match[0].count("\n") + 1
            if match["tag"] == "tr":
                cells = (" ".join(cell.split()) for cell in _HTML_CELL.findall(match["inner"]))
                yield MarkdownBlock(ROW, "\t".join(cells), line, end)
            elif match["tag"]:
                yield MarkdownBlock(HEADING, match["inner"].strip(), line, end, 1)
            else:
                yield MarkdownBlock(PARAGRAPH, match[0], line, end)

    def is_list_item(self, at: int) -> bool:
        return re.match(r"\s*(?:[-*+.]|\d+[.)]) ", self.lines[at]) is not None

    @property
    def prose_blocks(self) -> list[MarkdownBlock]:
        return [block for block in self.blocks if block.kind != CODE]


def each_key_alone(yaml: str) -> tuple[dict[str, list[str]], list[str]] | None:
    """The fields, and the invalid keys. A reviewer's bare `@name` must not cost the status."""
    parts = _TOP_LEVEL_KEY.split(yaml)[1:]
    if not 0 < len(parts) <= _MAX_KEYS:
        return None
    loaded = {part: loaded_fields(part, "YAML") for part in parts}
    fields = {key: value for one in loaded.values() for key, value in (one or {}).items()}
    return fields, [part.partition(":")[0] for part, one in loaded.items() if one is None]


def status_in(description: str) -> str:
    status = words.pattern(*words.STATUS_WORDS)
    found = re.search(rf"(?:{words.pattern(words.PARTLY, words.NOT)} )?{status}", description, re.I)
    return found[0] if found else ""
