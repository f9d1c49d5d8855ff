"""The outline of an MDX document, in which indentation and tags hide no heading."""

import re

from ...system.markdown.front_matter import front_matter_lines, front_matter_title
from .blocks import ATX, FENCE, closes_fence
from .html_headings import with_html_headings
from .outline import MAX_TITLE, DocumentOutline, Heading, first_title
from .titles import Titles, atx_source

_MODULE_CODE = re.compile(
    r"import\s++(?:[{*\"']|[\w$]++\s*+(?:,\s*+[{*]|from\s++[\"'])|type\s++\{)"
    r"|export\s++(?:[{*]|(?:const|let|var|default|function|async|class)\b)"
)
_COMMENT_ENDS = {"{/*": "*/", "<!--": "-->"}
_WRITTEN_ANCHOR = re.compile(r"\\?\{(?:/\* *)?#([\w.:-]++)(?: *\*/)?\} *$")
_UNDERLINE = re.compile(r"=++|-{2,}+")
_ITEM_MARK = re.compile(r"(?:[-+*]|\d{1,9}[.)]) +")
_LONE_TAG = re.compile(r"</?[A-Z][\w.]*+ */?>")


def outline(text: str, lines: list[str]) -> DocumentOutline:
    titles = Titles(text)
    headings: list[Heading] = []
    code: set[int] = set()
    hidden: set[int] = set()
    tags: list[int] = []

    def add(source: str, level: int, start: int, end: int) -> None:
        anchor = _WRITTEN_ANCHOR.search(source)
        title = titles.plain(source[: anchor.start()] if anchor else source)
        end = end if len(source) <= MAX_TITLE else start
        headings.append(Heading(title, level, start, end, anchor[1] if anchor else ""))

    at = body_start = front_matter_lines(text)
    block_start = at
    while at < len(lines):
        line = lines[at].replace("\xa0", " ").strip()
        end = at + 1
        item = _ITEM_MARK.match(line)
        if fence := FENCE.match(line, item.end() if item else 0):
            closing = (n for n in range(end, len(lines)) if closes_fence(lines[n], fence[0]))
            end = next(closing, len(lines) - 1) + 1
            code.update(range(at + 1, end))
        elif closer := _COMMENT_ENDS.get(line[:3]) or _COMMENT_ENDS.get(line[:4]):
            end = next((n for n in range(at, len(lines)) if closer in lines[n]), len(lines) - 1) + 1
            code.update(range(at + 1, end))
        elif at == block_start and _MODULE_CODE.match(lines[at]):
            end = _module_code_end(lines, at)
            hidden.update(range(at, end))
        elif hashes := ATX.match(line):
            add(atx_source(line[hashes.end() :]), hashes.end(), at, end)
        elif at > block_start and _UNDERLINE.fullmatch(line):
            if lines[block_start].lstrip()[0] not in "|>" and not _ITEM_MARK.match(
                lines[block_start].lstrip()
            ):
                add(" ".join(lines[block_start:at]), 1 + (line[0] == "-"), block_start, end)
        elif _LONE_TAG.fullmatch(line):
            hidden.add(at)
        elif line.startswith("<"):
            tags.append(at)
        elif line and not _UNDERLINE.fullmatch(line):
            at = end
            continue
        at = block_start = end
    title = first_title(headings) or front_matter_title(text)
    return DocumentOutline(
        title, with_html_headings(headings, lines, tags), body_start, code, hidden
    )


def to_markdown(prose: str) -> str:
    return prose


def _module_code_end(lines: list[str], start: int) -> int:
    """It ends at a blank line, unless a bracket or a template string is still open."""
    depth = backticks = 0
    first_blank = 0
    for at in range(start, len(lines)):
        line = lines[at]
        if not line.strip():
            if depth <= 0 and backticks % 2 == 0:
                return at
            first_blank = first_blank or at
        elif first_blank and backticks % 2 == 0 and (line[0].isalpha() or line[0] == "#"):
            # Code inside brackets is indented, so a bracket in a string was counted.
            return at
        depth += sum(map(line.count, "{[(")) - sum(map(line.count, "}])"))
        backticks += line.count("`")
    return len(lines)
