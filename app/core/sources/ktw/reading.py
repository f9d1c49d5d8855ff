"""Keep the Why topic files: the linter finds entries and fields; this adds extent and links."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator

from ...model.entry import (
    EVIDENCE,
    HIDDEN,
    SEARCHED_FIELDS,
    SEE,
    STATUSES,
    SUPERSEDED,
    SUPERSEDED_BY,
    TYPES,
    UUID_PATTERN,
    Parsed,
    Record,
    Reference,
)
from ...project.linter import DASH, FIELD_NAMES, Field, Section, parse_sections, unique_anchors
from ...system.markdown.html_comments import shown_lines, without_comments
from ...system.text import counted

_LINK_KINDS = {"See": SEE, "Superseded by": SUPERSEDED_BY}
_NAMES = {name.lower(): name for name in FIELD_NAMES}
_LOOSE_FIELD = re.compile(rf"\s*(?:[-*] )?\*\*({'|'.join(_NAMES)})(?::\*\*|\*\*:)(.*)", re.I | re.A)
_MAY_WRAP = (*SEARCHED_FIELDS, "See")
_ENDS_VALUE = re.compile(r"(?:[-*] )?\*\*[^*]{1,40}(?::\*\*|\*\*:)|#{1,6} |```|~~~|[>|]|---")
_SHORTEST_WRAPPED_LINE = 60
_UUID = re.compile(UUID_PATTERN)
_URL = re.compile(r"https?://[^\s)>`]+")
_LOCATOR = re.compile(r"(?<![^\s(\[`])([^\s()\[\]`#]+\.md)(#[^\s()\[\]`]+)?")
_VALUE_AND_REMARK = re.compile(r"`?([\w-]+)`?\s*(?:$|[—–(:,;.]|- )")


def parse_topic(text: str, path: str) -> Parsed:
    shown = shown_lines(text)
    lines = without_comments(text).split("\n")[: len(shown)] if "<!--" in text else shown
    # Most lines are prose that cannot be a heading, a field or a fence.
    marked = {
        # A heading keeps its remark, which is part of the anchor that links use.
        number: shown[number - 1] if line[0] == "#" == shown[number - 1][0] else line
        for number, line in enumerate(lines, start=1)
        if line and (line[0] in "#*<" or "```" in line or "~~~" in line)
    }
    sections = parse_sections(marked)
    titles, problems = _scan(marked)
    title = lines[titles[0] - 1][2:].strip() if titles else ""
    title = title or posixpath.splitext(posixpath.basename(path))[0]
    starts = sorted([*titles, *(section.line for section in sections), len(lines) + 1])
    records = [
        _record(
            section,
            anchor,
            lines,
            shown,
            starts[bisect_right(starts, section.line)] - 1,
            title,
            path,
        )
        for section, anchor in zip(sections, unique_anchors(s.title for s in sections), strict=True)
    ]
    if not records and not problems and sum(bool(line.strip()) for line in lines) > 1:
        problems.append((0, "skipped: no entries; each entry starts with a '## ' heading"))
    return Parsed(title, records, problems)


def _scan(lines: dict[int, str]) -> tuple[list[int], list[tuple[int, str]]]:
    """The lines of level-1 headings, and what hides or garbles entries.

    Fences are tracked by the linter's rule, which is looser than Markdown's: any line that
    starts with three backticks or tildes opens one, even inside an indented code block.
    """
    titles, problems = [], []
    fence, opened_at, swallowed = "", 0, 0
    hidden, first_suspect = 0, 0
    for number, line in lines.items():
        start = line.lstrip()[:3]
        if not fence:
            if start in ("```", "~~~"):
                fence, opened_at, swallowed = start, number, 0
            elif line.startswith("# "):
                titles.append(number)
        elif start == fence:
            fence = ""
            if swallowed and not _is_real_fence(lines[opened_at]):
                hidden, first_suspect = hidden + swallowed, first_suspect or opened_at
        elif line.startswith("## "):
            swallowed += 1
    if fence and swallowed:
        hidden, first_suspect = hidden + swallowed, first_suspect or opened_at
    if hidden:
        marker = lines[first_suspect].lstrip()[:3]
        message = (
            f"{counted(hidden, 'entry', 'entries')} {HIDDEN} and lint: this {marker} "
            "line is read as the start of a code fence; put its block in a closed fence"
        )
        problems.append((first_suspect, message))
    return titles, problems


def _is_real_fence(line: str) -> bool:
    return re.fullmatch(r" {0,3}(?:`{3,}[^`]*|~{3,}[^~^]*)", line) is not None


def _record(
    section: Section,
    anchor: str,
    lines: list[str],
    shown: list[str],
    end: int,
    topic_title: str,
    path: str,
) -> Record:
    fields, field_lines = _fields(section, lines, end)
    first = {field.name: field.value for field in reversed(fields)}
    status = _known_value(first.get("Status", ""), STATUSES)
    evidence = _known_value(first.get("Evidence", ""), EVIDENCE)
    types = [one for f in fields if f.name == "Type" and f.value for one in _types(f.value)]
    uuid = first.get("Id", "").strip("`")
    shown_elsewhere = {"Status": [status], "Evidence": [evidence], "Type": types, "Id": [uuid]}
    return Record(
        title=section.title,
        anchor=anchor,
        line=section.line,
        end_line=end,
        text="\n".join(shown[section.line - 1 : end]).rstrip(),
        metadata_lines=[0, *(line - section.line for line in field_lines)],
        heading_trail=topic_title,
        uuid=uuid.lower() if _UUID.fullmatch(uuid) else uuid if len(uuid.split()) == 1 else "",
        types=list(dict.fromkeys(types)),
        status=status,
        evidence=evidence,
        facts=[
            (f.name, f.value)
            for f in fields
            if f.name not in _LINK_KINDS and f.value not in shown_elsewhere.get(f.name, ())
        ],
        references=[
            reference
            for field in fields
            if field.name in _LINK_KINDS and field.value
            for reference in _references(_LINK_KINDS[field.name], field.value, path)
        ],
    )


def _fields(section: Section, lines: list[str], end: int) -> tuple[list[Field], list[int]]:
    """The fields, each with its whole value, and the numbers of all their lines."""
    fields = sorted([*section.fields, *_loose_fields(section, lines, end)], key=lambda f: f.line)
    numbers = [field.line for field in fields]
    for at, (name, value, number) in enumerate(fields):
        if name in _MAY_WRAP and (rest := _wrapped_lines(number, lines, end)):
            fields[at] = Field(name, " ".join([value, *rest]).strip(), number)
            numbers += range(number + 1, number + 1 + len(rest))
    return fields, sorted(numbers)


def _loose_fields(section: Section, lines: list[str], end: int) -> Iterator[Field]:
    """Fields under the heading that the linter rejects for their spelling, like `**status**:`."""
    accepted = {field.line: field.name for field in section.fields}
    number = section.line
    while (number := number + 1) <= end:
        if not lines[number - 1].strip():
            continue
        if (name := accepted.get(number)) is None:
            if (match := _LOOSE_FIELD.match(lines[number - 1])) is None:
                return
            name = _NAMES[match[1].lower()]
            yield Field(name, match[2].strip(), number)
        if name in _MAY_WRAP:
            number += len(_wrapped_lines(number, lines, end))


def _wrapped_lines(number: int, lines: list[str], end: int) -> list[str]:
    """The rest of a field's value. A new sentence right under a short line is prose instead."""
    at = number
    while at < end and (line := lines[at].strip()):
        before = lines[at - 1].rstrip()
        is_new = line[0].isupper() and lines[at][0] == line[0] and not before.endswith(("**", ","))
        if _ENDS_VALUE.match(line) or (is_new and len(before) < _SHORTEST_WRAPPED_LINE):
            break
        at += 1
    return [line.strip() for line in lines[number:at]]


def _types(written: str) -> list[str]:
    listed = re.split(r"\s*[,;/+&|]\s*|\s+and\s+", written.lower().replace("`", ""))
    return listed if set(listed) <= set(TYPES) else [_known_value(written, TYPES)]


def _known_value(written: str, known: tuple[str, ...]) -> str:
    """`Superseded — some remark` is `superseded`; a value that is not known stays as written."""
    if (lowered := written.lower()) in known:
        return lowered
    if SUPERSEDED in known and lowered.startswith(f"{SUPERSEDED} by"):
        return SUPERSEDED
    match = _VALUE_AND_REMARK.match(lowered)
    return match[1] if match and match[1] in known else written


def _references(kind: str, written: str, path: str) -> list[Reference]:
    if kind == SUPERSEDED_BY and DASH.split(written)[0].strip().lower() == "none":
        return [Reference(kind, written)]
    url = match[0] if (match := _URL.search(written)) else ""
    targets = [uuid.lower() for uuid in _UUID.findall(written)]
    if not targets and not url and (locators := _LOCATOR.findall(written)):
        name, anchor = locators[-1]
        targets = [posixpath.normpath(posixpath.join(posixpath.dirname(path), name)) + anchor]
    if not targets and written.startswith("#"):
        targets = [path + written.split()[0]]
    return [Reference(kind, written, target, url) for target in targets or [written]]
