"""Setting and removing the field lines of a Keep the Why entry, in the spelling that they have."""

import re

from ...model.entry import EVIDENCE, STATUSES, Record
from ...project.linter import FIELD_NAMES
from ...sources.ktw.reading import parse_topic
from ...system.errors import BadInput
from ...system.line_edits import as_read, lines_of, spliced, with_paragraphs
from ...system.markdown.html_comments import without_comments

FIELD_LINE = re.compile(
    rf"(\s*(?:[-*] )?\*\*({'|'.join(FIELD_NAMES)})(?::\*\*|\*\*:))(\s*)(.*)", re.I | re.A
)
_ORDER = [name.lower() for name in FIELD_NAMES]
# What follows the value is the author's remark, which stays.
_VALUE = rf"(`?)(?:{'|'.join(STATUSES + EVIDENCE)})"
_BEFORE_REMARK = re.compile(rf"{_VALUE}(`?\s*(?:[—–(:,;.]|- ).*|`\s*)", re.I)
_BEFORE_BARE_REMARK = re.compile(rf"(?!superseded by){_VALUE}`?\s+(\S.*)", re.I)


def with_field(
    text: str, path: str, heading: int, name: str, value: str | None, first_line: int = 1
) -> str:
    """In the entry whose heading is on that line. None removes the field. A See is added.

    `first_line` is where the text starts in its file, for error messages.
    """
    record = next(one for one in parse_topic(as_read(text), path).records if one.line == heading)
    written = lines_of(text)
    lines = without_comments("\n".join(written), keep_columns=True).split("\n")
    fields = _fields(record, lines)
    found = [at for at, field in fields.items() if field[2].lower() == name.lower()]
    found = [] if name == "See" else found
    if len(found) > 1:
        raise BadInput(f"{path}:{first_line + found[1]}: a second {name} line; keep one of them")
    if not found:
        return text if value is None else _inserted(text, heading, fields, name, value)
    at = found[0]
    # Comments before and after the value stay where they are.
    line, start, end = written[at], fields[at].start(4), len(lines[at].rstrip())
    start, end = (start, end) if start < end else (end, end)
    old, after = (line[start:], "") if line == lines[at] else (line[start:end], line[end:])
    if old.strip() == value:
        return text
    if name == "Superseded by" and _goes_on(lines, at):
        place = f"{path}:{first_line + at}"
        raise BadInput(f"{place}: {name} goes on in the next line; put it on one line")
    if value is None:
        comments = (line[: len(lines[at]) - len(lines[at].lstrip())] + after).strip()
        return spliced(text, at, at + 1, [comments] if comments else [])
    if remark := _BEFORE_REMARK.fullmatch(old):
        value = remark[1] + value + remark[2]
    elif remark := _BEFORE_BARE_REMARK.fullmatch(old):
        value = f"{remark[1]}{value}{remark[1]} — {remark[2]}"
    else:
        value += old[len(old.rstrip()) :]
    return spliced(
        text, at, at + 1, [f"{line[:start]}{' ' * (start == fields[at].end(1))}{value}{after}"]
    )


def _fields(record: Record, lines: list[str]) -> dict[int, re.Match[str]]:
    numbers = (record.line - 1 + offset for offset in record.metadata_lines)
    return {at: field for at in numbers if (field := FIELD_LINE.fullmatch(lines[at]))}


def _goes_on(lines: list[str], at: int) -> bool:
    following = lines[at + 1].strip() if at + 1 < len(lines) else ""
    return bool(following) and not following.startswith(("**", "- **", "#"))


def _inserted(
    text: str, heading: int, fields: dict[int, re.Match[str]], name: str, value: str
) -> str:
    """In the documented order, but never between the lines of a value that wraps."""
    line, lines = f"**{name}:** {value}", lines_of(text)
    if not fields:
        return with_paragraphs(text, heading, [line])
    rank = _ORDER.index(name.lower())
    # A field below the prose, as Revisit when often is, is not one of those under the heading.
    blanks = (at for at in range(min(fields), len(lines)) if not lines[at].strip())
    end = next((at for at in blanks if at + 1 not in fields), len(lines))
    earlier = [
        at for at, field in fields.items() if at < end and _ORDER.index(field[2].lower()) <= rank
    ]
    at = max(
        (at if _goes_on(lines, at) or "<!--" in lines[at] else at + 1 for at in earlier),
        default=min(fields),
    )
    return spliced(text, at, at, [line])
