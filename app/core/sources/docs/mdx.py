"""The outline of an MDX document."""

from ...system.markdown.front_matter import front_matter_lines
from ...system.markdown.mdx import read_mdx
from ...system.markdown.structure import MAX_PARSED
from . import markdown
from .outline import DocumentOutline

_WRITTEN_ANCHOR = r"\\?\{(?:/\* *)?#([\w.:-]++)(?: *\*/)?\} *$"


def outline(text: str, lines: list[str]) -> DocumentOutline:
    if len(text) > MAX_PARSED:
        return markdown.outline(text, lines)
    structure, hidden = read_mdx(lines, front_matter_lines(text))
    return markdown.outline_of(text, lines, structure, _WRITTEN_ANCHOR)._replace(hidden=hidden)
