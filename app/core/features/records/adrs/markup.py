"""Headings, links and prose in a decision record's format: Markdown, reStructuredText, AsciiDoc."""

import posixpath
import re
from collections.abc import Sequence

from .. import prose

MARKDOWN, RST, ASCIIDOC = "Markdown", "reStructuredText", "AsciiDoc"

_MARKUPS = {".rst": RST, ".rest": RST, ".adoc": ASCIIDOC, ".asciidoc": ASCIIDOC}
_RULE = re.compile(r"([!-/:-@\[-`{-~])\1+\s*")
# Lines that would be a heading, a directive, a field or a delimiter, and what makes them text.
_STRUCTURE = {
    RST: (re.compile(r"\s*(?:\.\. |:[\w -]+:|([!-/:-@\[\]-`{-~])\1+\s*$)"), "\\"),
    ASCIIDOC: (re.compile(r"\\|=+ |:!?[\w-]+!?:|\w+::\S|//|\[.*\]$|(\W)\1+\s*$|\|==="), "{empty}"),
}


def markup_of(path: str) -> str:
    return _MARKUPS.get(posixpath.splitext(path)[1].lower(), MARKDOWN)


def link(label: str, address: str, path: str) -> str:
    if (markup := markup_of(path)) == RST:
        return f"`{re.sub('[`<>]', '', label)} <{address}>`__"
    if markup == ASCIIDOC:
        macro = "xref" if markup_of(address) == ASCIIDOC else "link"
        return f"{macro}:{address}[{label.translate(str.maketrans('[]|', '()/'))}]"
    label = re.sub(r"[\\\[\]|`<*]", r"\\\g<0>", label)
    return f"[{label}]({address})"


def heading_like(model: Sequence[str], title: str) -> list[str]:
    """`model` holds the lines of a heading of the same level."""
    if marks := re.match(r"(?:#+|=+)\s+(?=\S)", model[0]):
        return [f"{marks[0].rstrip()} {title}"]
    # A wide character takes two columns, and the line below it must be as long.
    width = len(title) + sum(one >= "\u2e80" for one in title)
    rule = model[-1].strip()[0] * max(width, 4)
    return [rule, title, rule] if len(model) > 2 and _RULE.fullmatch(model[0]) else [title, rule]


def section_heading(title: str, path: str) -> list[str]:
    """For a record that has no section to copy the form of."""
    model = {MARKDOWN: ["## …"], ASCIIDOC: ["== …"], RST: ["…", "-"]}
    return heading_like(model[markup_of(path)], title)


def converted(lines: Sequence[str], path: str) -> list[str]:
    """From Markdown, as `prose.paragraphs` gives it."""
    if (markup := markup_of(path)) == MARKDOWN or not lines:
        return [*lines]
    result: list[str] = []
    structure, escape = _STRUCTURE[markup]
    for block in prose.blocks("\n".join(lines)):
        first, code = block.lines[0], block.lines[1:-1]
        if not block.is_code:
            line = re.sub(r"(?<!`)`([^`]+)`(?!`)", r"``\1``", first) if markup == RST else first
            result.append(escape + line.removeprefix("\\") if structure.match(line) else line)
            continue
        language = re.sub(r"\W", "", first)
        result += [""] * bool(result and result[-1])
        if markup == RST:
            opening = f".. code:: {language}" if language else "::"
            result += [opening, "", *(f"   {line}".rstrip() for line in code), ""]
        else:
            fence = "-" * max([4, *(len(line) + 1 for line in code if not line.strip("-"))])
            result += [*[f"[source,{language}]"] * bool(language), fence, *code, fence]
    return [line for at, line in enumerate(result) if line or not at or result[at - 1]]
