"""A page of the reader, and the blocks of text that pages are built from."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from rich.console import RenderableType

from ...core.index.excerpt import Highlights
from ...core.model.entry import Hit
from ...widgets.document import columns, paragraph
from ...widgets.styled_text import Span
from ..common import keys
from ..common.places import target
from ..common.spans import (
    span,
)

MAX_LINKS = 50
MAX_PROSE = 30_000
MAX_LISTED = 200
LABEL_WIDTH = len("Last change")
"""So that an entry's tables line up, though they are loaded one after another."""

Pair = tuple[Span, Sequence[Span]]
"""A label and its value, for `columns`."""


class Page(NamedTuple):
    """What the reader shows: a title, blocks of text, and a summary for its lower edge."""

    title: str
    blocks: Sequence[RenderableType]
    summary: str = ""
    completed: "Callable[[], Page] | None" = None
    """Makes the page again with its slow parts, once the user rests on it."""
    hit: Hit | None = None
    marks: Highlights = Highlights()


Named = Mapping[str, Hit]
"""The entries that a page's text mentions, by the id as it is written."""


def notice(title: str, *paragraphs: str, style: str = "", steps: Mapping[str, str] = {}) -> Page:
    """A page of plain paragraphs. `steps` offers next steps, by the name of their action."""
    blocks: list[RenderableType] = [paragraph(span(text, style)) for text in paragraphs]
    return Page(title, spaced([*blocks, offers(steps)] if steps else blocks))


def offers(steps: Mapping[str, str]) -> RenderableType:
    return columns(
        [
            (Span(keys.key(name), "strong accent"), [Span(text, "link", target("action", name))])
            for name, text in steps.items()
        ]
    )


def and_more(count: int) -> list[Pair]:
    return [(Span(""), [Span(f"and {count:,} more", "muted")])] if count > 0 else []


def spaced(blocks: Sequence[RenderableType]) -> list[RenderableType]:
    return [part for block in blocks for part in (paragraph(), block)][1:]


def prose(text: str, marks: Highlights, limit: int, named: Named) -> list[RenderableType]:
    # Markdown takes a while to import, and the first results do not need it.
    from .prose import Prose

    blocks: list[RenderableType] = [Prose(text[:limit], marks, named)] if text else []
    if (cut := len(text) - limit) > 0:
        blocks.append(paragraph(Span(f"… and {cut:,} more characters in the file", "warn")))
    return blocks
