"""The timeline's reader: an event above what it is about, and the totals by author."""

from collections.abc import Iterator, Sequence

from ....core.features.timeline.events import DELETED, TimelineEvent
from ....core.features.timeline.selection import AuthorTotal
from ....core.index.excerpt import Highlights
from ....core.index.workspace import Workspace
from ....core.model.entry import REVERTED, Problem
from ....core.system.errors import NotFound
from ....core.system.text import counted
from ....widgets import glyphs
from ....widgets.document import columns, paragraph
from ....widgets.styled_text import Span
from ...common.places import target
from ...common.spans import BREAK, SPACE, span
from ...pages.page import Page, and_more, offers, spaced
from ...pages.reader import load_entry
from .rows import MARKS

_MAX_AUTHORS, _BAR_WIDTH = 100, 8
_COUNTS_IN_LINE = 3
_LEGEND = (
    f"An event is a record's new status ({glyphs.ACTIVE.text}), a revert ({glyphs.REVERTED.text}), "
    f"or a commit with a long message ({glyphs.COMMIT.text}), which counts as decided."
)
_STEPS = {"filter": "Filter by author, topic, date or source"}


def event_page(workspace: Workspace, event: TimelineEvent, problems: list[Problem]) -> Page:
    """If the record was deleted, the commit of the event is shown."""
    try:
        page = load_entry(
            workspace, event.subject.id or event.origin.commit, problems, Highlights()
        )
    except NotFound:
        page = Page(event.source.capitalize(), [])
    return _headed(page, _summary(event))


def totals_page(authors: Sequence[AuthorTotal]) -> Page:
    rows = [
        (
            Span(_bar(one.total / authors[0].total), "accent"),
            [span(one.author, "strong"), *_counts(one)],
        )
        for one in authors[:_MAX_AUTHORS]
    ]
    table = columns([*rows, *and_more(len(authors) - _MAX_AUTHORS)])
    events = counted(sum(one.total for one in authors), "event")
    return Page(
        "By author", spaced([paragraph(span(_LEGEND, "muted")), table, offers(_STEPS)]), events
    )


def _counts(total: AuthorTotal) -> Iterator[Span]:
    """A few a line, so that no number is parted from its word."""
    parts = str(total).split(", ")
    for at in range(0, len(parts), _COUNTS_IN_LINE):
        yield from (BREAK, Span(", ".join(parts[at : at + _COUNTS_IN_LINE]), "muted"))


def _bar(share: float) -> str:
    return ("▇" * round(share * _BAR_WIDTH) or "▏").ljust(_BAR_WIDTH)


def _headed(page: Page, summary: Sequence[Span]) -> Page:
    rest = page.completed
    return page._replace(
        blocks=[paragraph(*summary), paragraph(), *page.blocks],
        completed=(lambda: _headed(rest(), summary)) if rest else None,
    )


def _summary(event: TimelineEvent) -> list[Span]:
    origin, mark = event.origin, MARKS[event.kind]
    what = DELETED if event.status == DELETED else event.kind
    summary = [mark, SPACE, Span(what.capitalize(), f"strong {mark.style}")]
    if origin.commit:
        summary += [span(f" {origin.day} by {origin.author} in ")]
        summary += [Span(origin.commit[:8], "link", target("entry", origin.commit))]
    else:
        summary += [Span(f", {origin.day}", "muted")]
    if not event.subject.id:
        summary += [BREAK, span(event.subject.title, "strong")]
    if by := event.by:
        title = span(by.title, "link", target("entry", by.id)) if by.id else span(by.title)
        summary += [
            BREAK,
            Span("Reverted by: " if event.kind == REVERTED else "Replaced by: ", "muted"),
            title,
        ]
    return summary
