"""The table under a heading of a Markdown file."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...system import conflicts
from ...system.markdown.front_matter import read_front_matter
from ...system.markdown.parser import table_cells
from ...system.markdown.structure import read_structure

_ONLY_PIPES = re.compile(r"[|\s]*")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.S)
_QUOTE_MARK = re.compile(r"^> ?(?=\|)", re.M)
_HEADING_EXTRAS = re.compile(r"^[\W\d]+|[({].*")


class RuleTable(NamedTuple):
    """The rows of one Markdown table of rules."""

    uri: str
    rows: list[tuple[int, list[str]]]
    """Each row's line, and its cells in the order of the columns that were asked for."""
    problems: list[tuple[int, str]]


class _Line(NamedTuple):
    number: int
    text: str
    follows_a_row: bool


def read_table(text: str, heading: str, columns: Sequence[str]) -> RuleTable:
    if conflict := conflicts.find(text):
        table = read_table(conflict.ours, heading, columns)
        warning = f"{conflicts.UNRESOLVED}; HEAD's side is used"
        table.problems[:0] = [(line, warning) for line in conflict.lines]
        return table
    front = read_front_matter(text)
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text).replace("\xa0", " ")
    text = _QUOTE_MARK.sub("", text)
    lines = [
        "" if at < front.body_start or _ONLY_PIPES.fullmatch(line) else line
        for at, line in enumerate(text.split("\n"))
    ]
    table = RuleTable(front.fields.get("uri", [""])[0], [], front.problems)
    heading_line, section, elsewhere = _section(lines, heading, table)
    if not heading_line:
        table.problems.append((0, f"has no '## {heading}' heading"))
        return table
    width = _read_rows(list(_table_lines(lines, section)), columns, table)
    for number in _stray_rows(lines, elsewhere, width):
        table.problems.append((number, f"row skipped: it is not under '## {heading}'; move it"))
    if not table.rows:
        table.problems.append((heading_line, f"the table under '## {heading}' has no usable row"))
    return table


def _section(lines: list[str], heading: str, table: RuleTable) -> tuple[int, list[int], list[int]]:
    """The heading's line, and the offsets of the lines that are not code: under it, and not."""
    structure = read_structure("\n".join(lines))
    found, level, is_found_underlined = 0, 0, False
    changes: dict[int, bool] = {}
    for source, depth, start, end in structure.headings:
        is_underlined = end - start > 1
        depth = 2 if is_underlined else depth
        if "|" in source:
            continue
        if _label(_HEADING_EXTRAS.sub("", source)) == _label(heading):
            found, level, is_found_underlined = found or start + 1, max(depth, 2), is_underlined
        elif is_underlined and not is_found_underlined:
            continue  # Any text above a rule or a conflict marker looks like such a heading.
        elif depth <= level:
            level = 0
        changes |= {start: False, end: level > 0}
    state = False
    is_under = [state := changes.get(at, state) for at in range(len(lines))]
    table.problems.extend(
        (fence.start + 1, "this code fence is not closed, and hides the rest")
        for fence in structure.fences
        if is_under[fence.start] and not fence.is_closed
    )
    code = {at for fence in structure.fences for at in range(fence.start, fence.end)}
    prose = [at for at in range(len(lines)) if at not in code]
    return found, [at for at in prose if is_under[at]], [at for at in prose if not is_under[at]]


def _stray_rows(lines: list[str], offsets: list[int], width: int) -> Iterator[int]:
    """Rows as wide as the table's that have no header, as when a heading has cut it in two."""
    has_header, last = False, -2
    for at in offsets:
        if (line := lines[at].strip()).count("|") < max(width - 1, 1):
            continue
        has_header = (has_header and at == last + 1) or _is_delimiter(
            "".join(lines[at + 1 : at + 2])
        )
        if not has_header and line[0] == "|" and len(table_cells(line)) == width:
            yield at + 1
        last = at


def _table_lines(lines: list[str], offsets: list[int]) -> Iterator[_Line]:
    """Also rows that a blank line has cut off from their table, and lines that run on from one."""
    last = -2
    for at in offsets:
        line = lines[at].strip()
        is_header = "|" in line and _is_delimiter("".join(lines[at + 1 : at + 2]))
        if line and (at == last + 1 or is_header or line[0] == "|" or line.count(" | ") > 1):
            yield _Line(at + 1, line, at == last + 1)
            last = at


def _is_delimiter(line: str) -> bool:
    return "|" in line and not line.strip("-–—:| \t") and any(dash in line for dash in "-–—")


def _read_rows(lines: list[_Line], columns: Sequence[str], table: RuleTable) -> int:
    """Returns how many cells the header has."""
    places: list[int] = []
    legends: list[tuple[int, str]] = []
    width, is_foreign = 0, False
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if _is_delimiter(line.text):
            continue
        cells = table_cells(line.text)
        labels = [_label(cell).removesuffix(" if missing") for cell in cells]
        found = [labels.count(_label(column)) for column in columns]
        if set(found) == {1}:
            places, width = [labels.index(_label(column)) for column in columns], len(cells)
            is_foreign = False
        elif following and _is_delimiter(following.text) and not line.follows_a_row:
            wanted = [column for column, count in zip(columns, found, strict=True) if count != 1]
            reason = f"table skipped: it needs one column each for {', '.join(wanted)}"
            # A table with few of the columns is a legend, unless there is no other.
            is_near = 2 * len(wanted) < len(columns) or len(cells) == width == len(columns)
            (table.problems if is_near else legends).append((line.number, reason))
            is_foreign = True
        elif is_foreign or not (places or line.text.startswith("|")):
            continue
        elif not places:
            table.problems.append(
                (line.number, f"row skipped: no header above it names {', '.join(columns)}")
            )
        elif len(cells) == width:
            table.rows.append((line.number, [cells[place] for place in places]))
        else:
            cure = "write a | inside a cell as \\|" if len(cells) > width else "keep it on one line"
            reason = f"row skipped: the header has {width} cells and this has {len(cells)}; {cure}"
            table.problems.append((line.number, reason))
    table.problems.extend([] if places else legends)
    return width


def _label(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
