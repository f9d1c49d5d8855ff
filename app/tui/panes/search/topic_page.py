"""A topic's overview: its pin, session, last handoff, dead ends and entries together."""

from collections.abc import Sequence

from rich.console import Group, RenderableType

from ....core.features.handoffs.chains import is_same
from ....core.features.handoffs.store import HandoffStore
from ....core.features.overview.topic import TopicOverview, topic_overview
from ....core.system.text import counted
from ....widgets import glyphs
from ....widgets.document import columns, paragraph
from ....widgets.styled_text import Span
from ...common.places import target
from ...common.spans import BREAK, SPACE, dotted, entry_link, span
from ...monitors.profiles import ProfileSnapshot
from ...pages.page import MAX_LISTED, Page, Pair, and_more, spaced
from ..handoffs.dead_end_pages import dead_end_row
from ..handoffs.rows import REVIEW_MARKS, mark_of, when

_MAX_DEAD_ENDS = 20
_MAX_FORKS = 5


def topic_page(store: HandoffStore, snapshot: ProfileSnapshot, name: str) -> Page:
    topic = topic_overview(store, name)
    subtitle = [BREAK, span(topic.name, "muted")] if topic.title != topic.name else []
    facts = [*_pin_and_session(snapshot, topic.name), *_last_handoffs(topic)]
    dead_ends = [dead_end_row(one, topic.name) for one in topic.dead_ends[:_MAX_DEAD_ENDS]]
    entries = [(mark, title) for mark, _, *title in map(entry_link, topic.entries[:MAX_LISTED])]
    blocks = [
        paragraph(span(topic.title, "strong"), *subtitle),
        columns([(Span(label, "muted"), value) for label, value in facts]),
        _section("Dead ends", dead_ends, len(topic.dead_ends)),
        _section("Entries", entries, len(topic.entries)),
    ]
    counts = [counted(len(topic.entries), "entry", "entries"), counted(topic.handoffs, "handoff")]
    return Page("Topic", spaced(blocks), " · ".join(counts))


def _section(title: str, rows: Sequence[Pair], total: int) -> RenderableType:
    heading = paragraph(Span(title, "strong accent"), Span(f"  {total or 'none'}", "muted"))
    return Group(heading, columns([*rows, *and_more(total - len(rows))])) if rows else heading


def _pin_and_session(snapshot: ProfileSnapshot, name: str) -> list[tuple[str, list[Span]]]:
    link = target("profile", name)
    if snapshot.error or not snapshot.has_looked:
        told = span(snapshot.error, "bad", link) if snapshot.error else Span("…", "muted")
        return [("Pin", [told]), ("Session", [told])]
    status = next((one for one in snapshot.statuses if is_same(one.topic.name, name)), None)
    pin = " ".join(status.topic.pin.named.values()) if status else ""
    session = [Span(f"{glyphs.STOPPED.text} not running", "muted")]
    if status:
        from ..profiles.rows import state_mark

        mark, running = state_mark(status), status.is_running and status.topic.session
        state = dotted(
            Span(status.state, mark.style),
            span(str(running.target) if running else "", "code"),
            span(status.step_text if status.step != "none" else "", "warn"),
        )
        session = [mark, SPACE, *state]
    return [("Pin", [span(pin or "none; the defaults apply", "link", link)]), ("Session", session)]


def _last_handoffs(topic: TopicOverview) -> list[tuple[str, list[Span]]]:
    rows = [
        (
            "Fork" if at else "Last handoff",
            [
                *(mark_of(one.status), SPACE, span(one.title, "link", target("handoff", one.id))),
                BREAK,
                *dotted(
                    span(one.status), span(when(one.created_at), "muted"), REVIEW_MARKS[review]
                ),
            ],
        )
        for at, (one, review) in enumerate(topic.last_handoffs[:_MAX_FORKS])
    ]
    return rows or [("Last handoff", [Span("none", "muted")])]
