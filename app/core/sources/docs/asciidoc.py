"""AsciiDoc: its outline, and its prose as Markdown. No include is followed."""

import re

from ...system.markdown.front_matter import front_matter_lines, front_matter_title
from .fences import fenced
from .outline import MAX_TITLE, DocumentOutline, Heading, first_title

_HEADING = re.compile(r"(={1,6}|#{1,6})[ \t]++(.+)")
_UNDERLINES = "=-~^+"
_VERBATIM = re.compile(r"-{4,}+$|\.{4,}+$|\+{4,}+$|/{4,}+$|```(?=[^`]*+$)")
_COMPOUND = re.compile(r"={4,}+|\*{4,}+|_{4,}+|--|[|,:!]={3,}+")
_ATTRIBUTES = re.compile(r"\[(?:\[[^\[\]]++\]|[\w#.%,\"][^\[\]]*+)\]")
_ANCHOR = re.compile(r"\[\[([\w.:-]++)[^\[\]]*+\]\]|\[\w*+#([\w:-]++)|\[id=\"?([\w.:-]++)")
_NO_PROSE = re.compile(
    r"//|:!?\w[\w-]*+!?:(?!\S)|(?:include|ifn?def|ifeval|endif|toc|image)::[^\[]*+\[.*\]$"
    r"|(?:image:[^\s\[]++\[[^\]]*+\]\s*+)++$|[*.-]++ ++<<[^<>]++>>$"
)
_CODE_STYLE = re.compile(r"\[(?:source|listing|literal)\b")
_ITEM = re.compile(r"(\*{1,5}|\.{1,5}|-) ++")
_INLINE = re.compile(
    r"`\+?(?P<code>[^`\n]+?)\+?`"
    r"|(?<![\w/:])(?:(?:link|xref|mailto|image|kbd|btn|pass|footnote):|(?=https?://))"
    r"(?P<target>[^\s\[\]]{0,500}+)\[(?P<label>[^\[\]]*+)\]"
    r"|<<(?P<id>[^<>,]++)(?:,(?P<text>[^<>]*+))?>>"
    r"|\[\[[\w.:-]++[^\[\]]*+\]\]"
    r"|(?<![\w*])\*(?P<bold>[^\s*][^*]*+)(?<!\s)\*(?![\w*])"
)


def outline(text: str, lines: list[str]) -> DocumentOutline:
    lines = [line.rstrip() for line in lines]
    headings: list[Heading] = []
    code: set[int] = set()
    hidden: set[int] = set()
    compound = ""
    at = body_start = front_matter_lines(text)
    block_start, in_text = at, False
    while at < len(lines):
        line, end = lines[at], at + 1
        if _ATTRIBUTES.fullmatch(line):
            # It belongs to the block that follows, so `block_start` stays.
            if not _CODE_STYLE.match(line) and not line.isupper():
                hidden.add(at)
            at, in_text = end, False
            continue
        was_in_text, in_text = in_text, False
        if fence := _VERBATIM.match(line):
            end = min(_closing_line(lines, at, fence[0]) + 1, len(lines))
            code.update(range(at + 1, end))
            hidden.update(range(at, end) if line[0] == "/" else ())
        elif _COMPOUND.fullmatch(line):
            compound = "" if line == compound else compound or line
        elif _NO_PROSE.match(line):
            hidden.add(at)
            in_text = was_in_text
        elif not (compound or was_in_text) and (heading := _heading(lines, block_start, at)):
            headings.append(heading)
            end = max(end, heading.end)
        else:
            in_text = bool(line)
        at = end
        block_start = end
    title = first_title(headings) or front_matter_title(text)
    return DocumentOutline(title, headings, body_start, code, hidden)


def to_markdown(prose: str) -> str:
    lines = [line.rstrip() for line in prose.split("\n")]
    result: list[str] = []
    at, style = 0, ""
    while at < len(lines):
        line, end = lines[at], at + 1
        language = [*style.rstrip("]").split(","), ""][1].strip()
        opens_block = at == 0 or not lines[at - 1]
        if fence := _VERBATIM.match(line):
            end = _closing_line(lines, at, fence[0]) + 1
            result += fenced(lines[at + 1 : end - 1], language or line[fence.end() :])
        elif _ATTRIBUTES.fullmatch(line):
            result += [f"**{line[1:-1].capitalize()}:**"] if line.isupper() else []
        elif line and (
            style or (opens_block and line[0] in " \t" and not _ITEM.match(line.lstrip()))
        ):
            end = _closing_line(lines, at, "")
            result += fenced(lines[at:end], language)
        elif _COMPOUND.fullmatch(line) or line == "+":
            result.append("")
        elif heading := _HEADING.match(line):
            result.append(f"{'#' * len(heading[1])} {_inline(heading[2])}")
        elif item := _ITEM.match(line):
            mark = "   " * (len(item[1]) - 1) + ("1. " if line[0] == "." else "- ")
            result.append(mark + _inline(line[item.end() :]))
        elif re.match(r"\.[^\s.]", line):
            result.append(f"**{_inline(line[1:])}**")
        else:
            result.append(_inline(re.sub(r"(?<=[^\s:]):{2,4}(?!\S)", ":", line, count=1)))
        at, style = end, line if _CODE_STYLE.match(line) else ""
    return "\n".join(result).strip("\n")


def _closing_line(lines: list[str], start: int, closer: str) -> int:
    return next((at for at in range(start + 1, len(lines)) if lines[at] == closer), len(lines))


def _heading(lines: list[str], start: int, at: int) -> Heading | None:
    """The heading on line `at`, with the lines of attributes from `start` up to it."""
    line, below = lines[at], lines[at + 1] if at + 1 < len(lines) else ""
    if any(map(_CODE_STYLE.match, lines[start:at])):
        return None
    if match := _HEADING.match(line):
        source, level, end = match[2].removesuffix(f" {match[1]}"), len(match[1]), at + 1
    elif (
        line[:1].isalnum()
        and len(below) > 1
        and abs(len(line) - len(below)) < 2
        and below[0] in _UNDERLINES
        and not below.strip(below[0])
    ):
        source, level, end = line, _UNDERLINES.index(below[0]) + 1, at + 2
    else:
        return None
    anchor = _ANCHOR.search("\n".join([*lines[start:at], source]))
    title = _inline(source[:MAX_TITLE])
    title = re.sub(r"`([^`]++)`|\*\*([^*]++)\*\*|\b_([^_]++)_\b", r"\1\2\3", title)
    return Heading(
        title=" ".join(title.split()),
        level=level,
        start=start,
        end=end if len(source) <= MAX_TITLE else at,
        anchor=anchor[anchor.lastindex or 0] if anchor else "",
    )


def _inline(text: str) -> str:
    return _INLINE.sub(_inline_markdown, text)


def _inline_markdown(match: re.Match[str]) -> str:
    if match["code"]:
        return f"`{match['code']}`"
    if match["bold"]:
        return f"**{match['bold']}**"
    label = (match["label"] or match["text"] or "").strip().removesuffix("^")
    return label or match["target"] or match["id"] or ""
