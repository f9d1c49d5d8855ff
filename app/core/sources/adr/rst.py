"""A decision record in reStructuredText: its blocks, tables and links."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...system.markdown.blocks import HEADING, PARAGRAPH, ROW, MarkdownBlock
from ..docs.rst import outline

_ITEM = re.compile(r"\s*+(?:[-*+] ++|\.\. (?=image::)|\.\. [\w-]++:: *+|\| )")
_TABLE_DIRECTIVE = re.compile(r"\s*+\.\. (list|csv)-table::")
_LIST_CELL = re.compile(r"\s++(?:(?P<row>[*-]) ++)?[*-](?: ++|$)")
_OPTION = re.compile(r"\s++:[\w-]++:")
_BORDER = re.compile(r"\s*+(?:\+[-=+]++|=++(?: ++=++)++)$")
_DEFINITION = re.compile(
    r"^\.\. (?:_`?([^:`\n]++)`?:|(\|[^|\n]++\|) (?:replace::)?)[ \t]*+(\S.*+)", re.M
)
_SUBSTITUTION = re.compile(r"(\|[^|\n]++\|)_{0,2}")
_LINK = re.compile(
    r"(?::(?P<role>[\w:-]{1,40}):)?(?<!`)`(?P<label>[^`<]*+)(?:<(?P<target>[^`<>]++)>)?`(?!`)"
    r"(?P<is_link>__?)?|(?<![\w-])(?P<name>[^\W_]++(?:-[^\W_]++)*+)__?(?!\w)"
)


def blocks(lines: list[str]) -> Iterator[MarkdownBlock]:
    found = outline("", lines)
    lines = [line.rstrip() for line in lines]
    for at in (*found.code, *found.hidden):
        if not lines[at].startswith(".. image::") and not _SUBSTITUTION.match(lines[at]):
            lines[at] = lines[at] if _OPTION.match(lines[at]) and at in found.hidden else ""
    for heading in found.headings:
        yield MarkdownBlock(HEADING, heading.title, heading.start, heading.end, heading.level)
        lines[heading.start : heading.end] = [""] * (heading.end - heading.start)
    at = 0
    while at < len(lines):
        line, end = lines[at], at + 1
        if directive := _TABLE_DIRECTIVE.match(line):
            while end < len(lines) and not lines[end][:1].strip():
                end += 1
            yield from (_list_rows if directive[1] == "list" else _csv_rows)(lines, at + 1, end)
        elif line:
            is_table = _BORDER.match(line)
            while end < len(lines) and lines[end] and (is_table or not _ITEM.match(lines[end])):
                end += 1
            if is_table:
                yield from _drawn_rows(lines, at, end)
            else:
                first = line[item.end() :] if (item := _ITEM.match(line)) else line
                source = "\n".join(map(str.strip, [first, *lines[at + 1 : end]]))
                yield MarkdownBlock(PARAGRAPH, source, at, end)
        at = end


def _list_rows(lines: list[str], start: int, end: int) -> Iterator[MarkdownBlock]:
    rows: list[tuple[int, list[list[str]]]] = []
    for at in range(start, end):
        cell = _LIST_CELL.match(lines[at])
        if cell and cell["row"]:
            rows.append((at, []))
        if cell and rows:
            rows[-1][1].append([lines[at][cell.end() :]])
        elif rows:
            rows[-1][1][-1].append(lines[at].strip())
    for (first, cells), (after, _) in pairwise([*rows, (end, [])]):
        yield MarkdownBlock(ROW, "\t".join(" ".join(cell).strip() for cell in cells), first, after)


def _csv_rows(lines: list[str], start: int, end: int) -> Iterator[MarkdownBlock]:
    import csv

    for at in range(start, end):
        line = lines[at].replace(":header:", "")
        if line and not _OPTION.match(line):
            cells = next(csv.reader([line.strip()[:10_000]], skipinitialspace=True), [])
            yield MarkdownBlock(ROW, "\t".join(cells), at, at + 1)


def _drawn_rows(lines: list[str], start: int, end: int) -> Iterator[MarkdownBlock]:
    """Of a grid table or a simple one. A row whose first cell is empty goes on with the last."""
    is_grid = "+" in lines[start]
    edges = [0, *(gap.end() for gap in re.finditer("= +", lines[start])), None][:50]
    rows: list[tuple[int, list[list[str]]]] = []
    for at in range(start, end):
        line = lines[at].strip() if is_grid else lines[at]
        if _BORDER.match(line):
            continue
        cells = line[1:-1].split("|") if is_grid else [line[a:b] for a, b in pairwise(edges)]
        if not rows or cells[0].strip():
            rows.append((at, [[] for _ in cells]))
        for parts, cell in zip(rows[-1][1], cells, strict=False):
            parts.append(cell.strip())
    for (first, row), (after, _) in pairwise([*rows, (end, [])]):
        yield MarkdownBlock(ROW, "\t".join(" ".join(cell).strip() for cell in row), first, after)


def definitions(text: str) -> dict[str, str]:
    """The targets of links, and the values of substitutions."""
    return {(name or other).lower(): value for name, other, value in _DEFINITION.findall(text)}


def expanded(source: str, names: dict[str, str]) -> str:
    return _SUBSTITUTION.sub(lambda match: names.get(match[1].lower(), match[0])[:500], source)


def inline(source: str, names: dict[str, str]) -> str:
    """As Markdown. A document or a label is named as a wiki link names it."""

    def link(match: re.Match[str]) -> str:
        label = (match["label"] or match["name"] or "").strip()
        target, role = match["target"], match["role"]
        if role in ("doc", "ref", "any"):
            return f"[[{target or label}]]"
        if match["is_link"] or match["name"]:
            target = target or names.get(label.lower())
            return f"[{label or target}](<{target}>)" if target else label
        return f"{role.upper()} {label}" if role and label.isdecimal() else f"`{label}`"

    return _LINK.sub(link, source)
