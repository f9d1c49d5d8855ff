"""Writing a user's Markdown into an entry, so that none of it is read as the file's structure."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...system.errors import BadInput
from ...system.text import printable
from .fields import FIELD_LINE

MAX_PROSE = 20_000
# Not "Supersedes": in an ADR, that word is read as a claim that holds already.
WOULD_SUPERSEDE = "To retire once confirmed"

_OPENING = re.compile(r"([ \t]*)(`{3,}(?=[^`]*$)|~{3,})(.*)")
# The linter takes these for a fence or a field, however far they are indented.
_MARKED = re.compile(rf"```|~~~|\*\*{WOULD_SUPERSEDE}")
# A heading or its underline, an HTML block or a conflict marker.
_STRUCTURE = re.compile(r"#{1,6}(?:\s|$)|<(?!https?:)|(?:> ?|[-*+] )<!--|>{7}|[=-]+\s*$")
_BLOCK_START = re.compile(r"\s|```|~~~|[-*+] |\d+[.)] |[>|]")
_CODE_INDENT = ("    ", "\t")


class ProseBlock(NamedTuple):
    """A fenced block of code with its fences, or one line of anything else."""

    lines: Sequence[str]
    is_code: bool = False


def blocks(text: str) -> Iterator[ProseBlock]:
    """A fence that is still open at the end is closed there, as Markdown closes it."""
    lines = iter(text.split("\n"))
    for line in lines:
        if not (opening := _OPENING.fullmatch(line)):
            yield ProseBlock([line])
            continue
        indent, fence, _ = opening.groups()
        closing = re.compile(rf"(?:{indent})? {{0,3}}{fence}{fence[0]}*\s*")
        code = [line]
        for inner in lines:
            code.append(inner)
            if closing.fullmatch(inner):
                break
        else:
            code.append(indent + fence)
        yield ProseBlock(code, is_code=True)


def trimmed(text: str) -> str:
    """Without blank lines around it. Indented code at its start stays indented."""
    text = text.replace("\r\n", "\n").rstrip()
    start = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    return text[start:] if text.startswith(_CODE_INDENT, start) else text.lstrip()


def paragraphs(kind: str, text: str, label: str = "") -> list[str]:
    """The lines to write, and a blank one. Outside code, a backslash escapes structure."""
    if len(text) > MAX_PROSE:
        raise BadInput(f"the {kind} is over {MAX_PROSE:,} characters; shorten it")
    if not (text := trimmed(text)):
        return []
    if printable(text, multiline=True) != text:
        raise BadInput(f"the {kind} contains a control character; remove it")
    is_inline = bool(label) and not _BLOCK_START.match(text)
    lines = [f"**{label}:**", ""] if label and not is_inline else []
    for block in blocks(f"**{label}:** {text}" if is_inline else text):
        lines += _fenced(kind, block.lines) if block.is_code else [_escaped(block.lines[0])]
    return [*lines, ""]


def _fenced(kind: str, lines: Sequence[str]) -> Sequence[str]:
    """The linter ends a block at any line that starts like its fence, so that kind is avoided."""
    first, *code, _ = lines
    words, inside = first.lstrip(), {line.lstrip()[:3] for line in code}
    if words[:3] not in inside:
        return lines
    other = "~~~" if words[0] == "`" else "```"
    if other in inside:
        raise BadInput(f"a code block in the {kind} holds both ``` and ~~~ lines; split it")
    fence = first.removesuffix(words) + other
    return [fence + words.lstrip(words[0]).replace("`", ""), *code, fence]


def _escaped(line: str) -> str:
    words = line.lstrip()
    is_structure = _STRUCTURE.match(words) and not line.startswith(_CODE_INDENT)
    if is_structure or _MARKED.match(words) or FIELD_LINE.match(words):
        return f"{line.removesuffix(words)}\\{words}"
    return line
