"""A topic's overview: its pin, session, last handoff, dead ends and entries together."""

from collections.abc import Sequence

from rich.console import Group, RenderableType

from ....core.features.handoffs.chains import is_same
from ....core.features.handoffs.store import HandoffStore
from ....core.features.overview.topic import TopicOverview, topic_overview
from ....core.system.text import counted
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
    """Nothing for a topic that has neither."""
    link = target("profile", name)
    if snapshot.error:
        return [("Agent", [span(snapshot.error, "bad", link)])]
    if not (status := next((s for s in snapshot.statuses if is_same(s.topic.name, name)), None)):
        return []
    from ..profiles.rows import state_mark

    mark, target_now = state_mark(status), (status.running or status.resolved).target
    state = dotted(Span(status.state, mark.style), span(status.step_text, "warn"))
    return [("Agent", [span(target_now.text, "link", link)]), ("Session", [mark, SPACE, *state])]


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
