"""Hits laid out for a person at a terminal: the title, where it is from, and the gist."""

import os
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from ..core.features.search import hit_lines
from ..core.index.excerpt import Highlights
from ..core.model.entry import ACTIVE, Hit
from ..core.system.text import printable

Line = list[tuple[str, str]]
"""Pieces of text, each with the name of its style."""

_INDENT = " " * 10
_MIN_WIDTH, _MAX_WIDTH = 30, 120


def blocks(hits: Iterable[tuple[Hit, str, Sequence[str]]], marks: Highlights) -> Iterator[Line]:
    """Each hit comes with the path to show, and with lines that say why it is listed."""
    columns = os.get_terminal_size(sys.stdout.fileno()).columns or 80
    width = max(_MIN_WIDTH, min(columns - len(_INDENT), _MAX_WIDTH))
    for at, (hit, path, grounds) in enumerate(hits):
        if at:
            yield []
        for row, title in enumerate(textwrap.wrap(hit_lines.title(hit), width) or [""]):
            lead = _INDENT if row else f"{hit.short_id} ".ljust(len(_INDENT))
            yield [(lead, "id" * (not row)), *_marked(title, marks, "title")]
        yield [
            (_INDENT, ""),
            (", ".join(hit.types) or hit.kind, "muted"),
            (f" {hit.status}" * bool(hit.status), "good" if hit.status == ACTIVE else "warn"),
            (f" · {hit_lines.origin(hit, path)}", "muted"),
        ]
        for text in textwrap.wrap(printable(hit_lines.remarks(hit) + hit.gist), width):
            yield [(_INDENT, ""), *_marked(text, marks, "")]
        for ground in grounds:
            for text in textwrap.wrap(f"← {ground}", width, subsequent_indent="  "):
                yield [(_INDENT, ""), (text, "good")]


def _marked(text: str, marks: Highlights, style: str) -> Line:
    pieces, at = [], 0
    for start, end in marks.spans(text):
        pieces += [(text[at:start], style), (text[start:end], "match")]
        at = end
    return [*pieces, (text[at:], style)]
