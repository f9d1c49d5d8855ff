"""Entries as spans. Text from files enters the screen only through `span`."""

from collections.abc import Mapping

from ...core.features.graph.neighbourhood import describe_unresolved
from ...core.features.search.id_mentions import ID
from ...core.index.excerpt import Highlights
from ...core.model.entry import (
    ACTIVE,
    COMMENT,
    COMMIT,
    DANGLING,
    HANDOFF,
    IN_CONFLICT,
    NEEDS_REVIEW,
    NOTE,
    OPEN,
    PENDING,
    RECORD,
    REVERTED,
    SUPERSEDED,
    UNKNOWN,
    Hit,
    Link,
)
from ...core.system.text import printable, shorten
from ...widgets import glyphs
from ...widgets.row_list import Row
from ...widgets.styled_text import Line, Span, wrap
from .places import target

STATUS_MARKS = {
    ACTIVE: glyphs.ACTIVE,
    SUPERSEDED: glyphs.SUPERSEDED,
    OPEN: glyphs.OPEN,
    NEEDS_REVIEW: glyphs.NEEDS_REVIEW,
    PENDING: glyphs.PROPOSED,
    IN_CONFLICT: glyphs.CONFLICT,
}
KIND_MARKS = {
    RECORD: glyphs.OTHER_STATUS,
    HANDOFF: glyphs.HANDOFF,
    NOTE: glyphs.NOTE,
    COMMENT: glyphs.COMMENT,
    COMMIT: glyphs.COMMIT,
}
DOT = Span(" · ", "muted")
SPACE = Span(" ")
BREAK = Span("\n")
BLANK = Row([Line(())])

_MAX_SPAN = 2_000


def span(text: str, style: str = "", link: str = "") -> Span:
    return Span(printable(shorten(text, _MAX_SPAN)), style, link)


def marked(text: str, marks: Highlights, style: str = "", *, limit: int = _MAX_SPAN) -> list[Span]:
    text = printable(shorten(text, limit))
    spans, at = [], 0
    for start, end in marks.spans(text):
        spans += [Span(text[at:start], style), Span(text[start:end], f"{style} match")]
        at = end
    return [*spans, Span(text[at:], style)]


def target_of(hit: Hit) -> str:
    return target("handoff" if HANDOFF in hit.types else "entry", hit.id)


def with_ids(text: Span, named: Mapping[str, Hit]) -> list[Span]:
    """The text, with each id that names an entry as a link."""
    spans, at = [], 0
    for match in ID.finditer(text.text):
        if hit := named.get(match[0]):
            spans += [Span(text.text[at : match.start()], text.style)]
            spans += [Span(match[0], "link", target_of(hit))]
            at = match.end()
    return [*spans, Span(text.text[at:], text.style)]


def topic_link(name: str, style: str = "link") -> Span:
    return span(name, style, target("topic", name))


def status_mark(hit: Hit) -> Span:
    """The symbol for a record's status, or for the source of any other entry."""
    if hit.commit and hit.status == REVERTED:
        return glyphs.REVERTED
    if hit.stale and hit.status in ("", ACTIVE):
        return glyphs.STALE
    return STATUS_MARKS.get(hit.status * (hit.kind == RECORD)) or KIND_MARKS[hit.kind]


def has_topic(hit: Hit) -> bool:
    return hit.kind in (RECORD, HANDOFF)


def status_label(hit: Hit) -> Span:
    """The one word that matters most about an entry."""
    if HANDOFF in hit.types:
        return Span(HANDOFF, "accent")
    if hit.status and hit.status != ACTIVE:
        return span(shorten(hit.status, 24), status_mark(hit).style)
    if hit.stale:
        return Span(hit.stale_label, glyphs.STALE.style)
    if hit.evidence == UNKNOWN:
        return Span("unknown evidence", "warn")
    return span(hit.types[-1] if hit.types else "", "muted")


def entry_link(hit: Hit) -> list[Span]:
    remark = [SPACE, status_label(hit)] if hit.stale or hit.status not in ("", ACTIVE) else []
    return [status_mark(hit), SPACE, span(hit.title, "link", target("entry", hit.id)), *remark]


def unresolved(link: Link) -> Span:
    return span(describe_unresolved(link), "bad" if link.state == DANGLING else "muted")


def dotted(*parts: Span) -> list[Span]:
    """The parts that are not empty, with dots between them."""
    return [piece for part in parts if part.text for piece in (DOT, part)][1:]


def tick_row(label: str, count: int, key: str, *, is_on: bool) -> Row:
    tick = Span(" [x] ", "good") if is_on else Span(" [ ] ", "muted")
    return Row([Line([tick, span(label)], [Span(f"{count:,}", "muted")])], key)


def heading(text: str, remark: str = "") -> Row:
    return Row([Line([span(text, "strong accent"), span(f"  {remark}", "muted")])])


def wrapped(lead: str, text: str, style: str, width: int) -> list[Line]:
    """Later lines are indented as far as the lead reaches."""
    lines = wrap(span(text).text, width - len(lead))
    return [
        Line([Span((" " * len(lead) if at else lead) + line, style)])
        for at, line in enumerate(lines)
    ]


def message(text: str, style: str = "muted", width: int = 0) -> Row:
    """Wrapped, by default to the list. A dialog needs a `width`, to know its height."""
    if width:
        return Row(wrapped(" ", text, style, width + 1))
    return Row([Line([span(text, style)])], wraps=True)
