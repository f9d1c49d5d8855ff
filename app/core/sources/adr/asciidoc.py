"""A decision record in AsciiDoc: its blocks, tables and links."""

import re
from collections.abc import Iterator

from ...system.markdown.blocks import HEADING, PARAGRAPH, ROW, MarkdownBlock
from ..docs.asciidoc import outline

_ATTRIBUTE = re.compile(r"^:(\w[\w-]*+):[ \t]++(\S.*+)", re.M)
_ITEM = re.compile(r"[*.-]{1,5} ++|\.(?=\w)")
_DELIMITER = re.compile(r"([-=*_.+/])\1{3,}+$|--$|\+$|```|\[[A-Z]++\]$")
_COLUMNS = re.compile(r"""\bcols=["']?([^"'\]]++)""")
_CELL = re.compile(r"(?:(?<!\S)[\d.+*<^>]{0,8}[adehlms]?)?(?<!\\)\|")
_LINK = re.compile(
    r"(?<![\w/:])(?:(?:link|xref):|(?=https?://))(?P<target>[^\s\[\]]{1,500}+)"
    r"\[(?P<label>[^\[\]]*+)\]|<<(?P<id>[^<>,]++)(?:,(?P<text>[^<>]*+))?>>"
)
_STYLED = re.compile(r"\[\.?([\w .-]{1,40})\](#{1,2}|\*{1,2})([^#*]++)\2")


def blocks(lines: list[str]) -> Iterator[MarkdownBlock]:
    found = outline("", lines)
    written, lines = lines, [line.rstrip() for line in lines]
    for at in (*found.code, *found.hidden):
        line = lines[at]
        if at not in found.code and _ATTRIBUTE.match(line):
            yield MarkdownBlock(PARAGRAPH, line, at, at + 1)
        if at in found.code or not line.startswith(("image:", "* <<", "- <<")):
            lines[at] = ""
    for heading in found.headings:
        yield MarkdownBlock(HEADING, heading.title, heading.start, heading.end, heading.level)
        lines[heading.start : heading.end] = [""] * (heading.end - heading.start)
    at = 0
    while at < len(lines):
        line, end = lines[at], at + 1
        if line.startswith("|==="):
            end = next((n for n in range(end, len(lines)) if lines[n] == line), len(lines)) + 1
            yield from _rows(lines, at + 1, end - 1, " ".join(written[max(at - 2, 0) : at]))
        elif line and not _DELIMITER.match(line):
            while end < len(lines) and lines[end] and not _starts_a_block(lines[end]):
                end += 1
            first = line[item.end() :] if (item := _ITEM.match(line)) else line
            source = "\n".join(one.removesuffix(" +") for one in [first, *lines[at + 1 : end]])
            yield MarkdownBlock(PARAGRAPH, source, at, end)
        at = end


def _starts_a_block(line: str) -> bool:
    return line.startswith("|===") or bool(_ITEM.match(line) or _DELIMITER.match(line))


def _rows(lines: list[str], start: int, end: int, attributes: str) -> Iterator[MarkdownBlock]:
    """Cells may stand on lines of their own, so only the number of columns ends a row."""
    cells: list[tuple[int, list[str]]] = []
    for at in range(start, end):
        rest, *opened = _CELL.split(lines[at])
        if cells:
            cells[-1][1].append(rest.strip())
        cells += [(at, [cell.strip()]) for cell in opened]
    width = max(2, sum(at == cells[0][0] for at, _ in cells))
    if columns := _COLUMNS.search(attributes):
        specs = re.split("[,;]", columns[1])
        count = r"\s*(\d{1,2})" + (r"(?:\*|$)" if len(specs) == 1 else r"\*")
        width = sum(int(many[1]) if (many := re.match(count, one)) else 1 for one in specs) or 1
    for first in range(0, len(cells), width):
        row = cells[first : first + width]
        source = "\t".join(" ".join(parts).strip() for _, parts in row)
        yield MarkdownBlock(ROW, source, row[0][0], row[-1][0] + 1)


def definitions(text: str) -> dict[str, str]:
    """The values of attributes."""
    return {name.lower(): value for name, value in _ATTRIBUTE.findall(text)}


def expanded(source: str, names: dict[str, str]) -> str:
    return re.sub(r"\{([\w-]++)\}", lambda one: names.get(one[1].lower(), one[0])[:500], source)


def inline(source: str, _: dict[str, str]) -> str:
    """As Markdown. An anchor is named as a wiki link names it."""

    def link(match: re.Match[str]) -> str:
        target, label = match["target"] or match["id"], match["label"] or match["text"]
        if not re.search(r"\.\w+(?:#|$)|://", target):
            return f"[[{target}]]"
        return f"[{label or target}](<{target}>)"

    source = _STYLED.sub(lambda one: "" if "line-through" in one[1] else one[3], source)
    return _LINK.sub(link, source)
