"""reStructuredText: its outline, and its prose as Markdown. No directive is run or followed."""

import re
from textwrap import dedent

from .fences import fenced
from .outline import MAX_TITLE, DocumentOutline, Heading, first_title

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1*+")
_EXPLICIT = re.compile(r"\.\.(?:\s++|$)(?:([\w:+.-]+?) ?::(?!\S)\s*+(.*))?")
_NO_PROSE = frozenset(
    {"contents", "currentmodule", "highlight", "image", "include", "index", "literalinclude"}
    | {"meta", "raw", "role", "sectnum", "toctree"}
)
_CODE = frozenset({"code", "code-block", "doctest", "math", "parsed-literal", "sourcecode"})
_OPTION = re.compile(r"\s*+:[\w -]++:(?!\S)")
_TITLE_FIELD = re.compile(r"(?::?[\w-]++:.*+\n(?:[ \t].*+\n)*+)*?:?title: ++(.+)", re.I)
_SUBSTITUTIONS = re.compile(r"(?:\|[^|\s][^|]*+\|_{0,2}\s*+)++")
_TABLE = re.compile(r"\+[-=]++\+[-=+]*+$|=++(?: ++=++)++$")
_INLINE = re.compile(
    r"``(?P<literal>[^`](?:[^`]|`(?!`)){0,500}+)``"
    r"|(?:(?<![\w:]):(?P<role>[\w:+.-]{1,40}):)?`(?P<text>[^`]++)`(?P<link>__?)?"
    r"|(?<![^\s(])(?P<name>[^\W_]++(?:[-.][^\W_]++)*+|\[[\w#*]{1,40}\])__?(?![^\s.,;:)])"
)
_PROSE_ROLES = frozenset({"abbr", "doc", "emphasis", "guilabel", "ref", "strong", "term"})


def outline(text: str, lines: list[str]) -> DocumentOutline:
    lines = [line.rstrip() for line in lines]
    headings: list[Heading] = []
    styles: dict[tuple[str, int], int] = {}
    code: set[int] = set()
    hidden: set[int] = set()
    at, opens_block = 0, True
    while at < len(lines):
        line, end = lines[at], at + 1
        if opens_block and (height := _title_height(lines, at)):
            end = at + height
            level = styles.setdefault((lines[end - 1][0], height), len(styles) + 1)
            source = lines[end - 2]
            body = end if len(source) <= MAX_TITLE else at
            headings.append(Heading(_plain(source), min(level, 6), at, body))
        elif opens_block and (explicit := _EXPLICIT.match(line)):
            end = _block_end(lines, at, 0)
            name = (explicit[1] or "").lower()
            if name in _CODE:
                code.update(range(at + 1, end))
            elif name in _NO_PROSE or not (name or line.startswith("[", explicit.end())):
                hidden.update(range(at, end))
        elif opens_block and _SUBSTITUTIONS.fullmatch(line):
            hidden.add(at)
        else:
            if line.endswith("::") and not line.lstrip().startswith(".. "):
                end = _block_end(lines, at, _text_column(line))
                code.update(range(at + 1, end))
            at, opens_block = end, not line or line[0].isspace()
            continue
        at, opens_block = end, True
    field = _TITLE_FIELD.match(text[:MAX_TITLE].lstrip())
    return DocumentOutline(
        _plain(field[1]) if field else first_title(headings), headings, 0, code, hidden
    )


def to_markdown(prose: str) -> str:
    lines = [line.rstrip() for line in prose.expandtabs().split("\n")]
    result: list[str] = []
    text: list[str] = []

    def add_code(block: list[str], language: str = "") -> None:
        if body := dedent("\n".join(block)).strip("\n"):
            result.extend([_inline("\n".join(text))] if text else [])
            result.extend(fenced(body.split("\n"), language))
            text.clear()

    at = 0
    while at < len(lines):
        line, end = lines[at], at + 1
        bare = line.lstrip()
        indent = len(line) - len(bare)
        explicit = _EXPLICIT.match(bare)
        if (at == 0 or not lines[at - 1]) and (height := _title_height(lines, at)):
            end = at + height
            text.append(f"## {lines[end - 2].strip()}")
        elif explicit and explicit[1]:
            while end < len(lines) and _indent(lines[end]) > indent and _OPTION.match(lines[end]):
                end += 1
            if explicit[1].lower() in _CODE:
                start, end = end, _block_end(lines, at, indent)
                is_formula = explicit[1].lower() == "math"
                add_code([explicit[2]] * is_formula + lines[start:end], explicit[2])
            else:
                text.append(f"**{explicit[1].capitalize()}:** {explicit[2]}".rstrip())
        elif bare.startswith(">>> ") or _TABLE.match(bare):
            end = next((n for n in range(at, len(lines)) if not lines[n]), len(lines))
            add_code(lines[at:end])
        elif bare.endswith("::") and not explicit:
            end = _block_end(lines, at, _text_column(line))
            text.append(bare[:-2].rstrip() if bare[-3:-2] in ("", " ") else bare[:-1])
            add_code(lines[at + 1 : end])
        else:
            bare = bare[explicit.end() :] if explicit else bare
            # Four spaces would make code of what is only a definition or a directive's body.
            text.append(" " * min(indent, 3) + ("1." + bare[2:] if bare[:3] == "#. " else bare))
        at = end
    return "\n".join([*result, _inline("\n".join(text))]).strip("\n")


def _title_height(lines: list[str], at: int) -> int:
    """2 for an underlined title at this line, 3 for one with an overline too, or else 0."""
    first, second, third = [*lines[at : at + 3], "", ""][:3]
    if not first or not second:
        return 0
    if _ADORNMENT.fullmatch(first):
        is_title = third[:1] == first[0] and _underlines(third, second.strip())
        return 3 if is_title and not _ADORNMENT.fullmatch(second) else 0
    is_text = not first[0].isspace() and not first.startswith((".. ", ">>> ", "- ", "* "))
    return 2 if is_text and _underlines(second, first) else 0


def _underlines(line: str, title: str) -> bool:
    """docutils accepts an underline that is too short, from four characters up."""
    return len(line) >= min(len(title), 4) and bool(_ADORNMENT.fullmatch(line))


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())


def _text_column(line: str) -> int:
    item = re.match(r"\s*+(?:[-*+]|(?:\d++|#)[.)]) ++", line)
    return item.end() if item else _indent(line)


def _block_end(lines: list[str], start: int, indent: int) -> int:
    """One past the last of the lines after `start` that are indented further than `indent`."""
    end = start + 1
    for at in range(end, len(lines)):
        if lines[at]:
            if _indent(lines[at]) <= indent:
                break
            end = at + 1
    return end


def _inline(text: str) -> str:
    return _INLINE.sub(_inline_markdown, text)


def _inline_markdown(match: re.Match[str]) -> str:
    if match["literal"]:
        return match[0] if "`" in match["literal"] else f"`{match['literal']}`"
    if match["name"]:
        return match["name"]
    text, role = match["text"], match["role"]
    if (role or match["link"]) and text.endswith(">") and "<" in text:
        label, _, target = text[:-1].rpartition("<")
        if not label or label[-1].isspace():
            return label.strip() or target
    if role in ("pep", "rfc"):
        return f"{role.upper()} {text}"
    if match["link"] or role in _PROSE_ROLES:
        return text
    return f"`{text.rpartition('.')[2] if role and text[0] == '~' else text}`"


def _plain(source: str) -> str:
    text = _inline(source[:MAX_TITLE])
    text = re.sub(r"`([^`]++)`|(?<!\w)\*\*?([^*\s][^*]*+)\*\*?|\\(.)", r"\1\2\3", text)
    return " ".join(text.split())
