"""The reader's pages for dead ends: all of a topic's, or those that match a next step."""

from functools import partial

from rich.console import RenderableType

from ....core.features.handoffs.chains import is_same
from ....core.features.handoffs.dead_ends import RuledOut
from ....core.features.handoffs.store import HandoffStore
from ....core.system.text import counted
from ....widgets import glyphs
from ....widgets.document import columns, paragraph
from ....widgets.styled_text import Span
from ...common.places import target
from ...common.spans import BREAK, entry_link, span, topic_link
from ...pages.page import MAX_LISTED, Page, Pair, and_more, notice, spaced

_MAX_MATCHES = 10


def ruled_out_page(store: HandoffStore, topic: str) -> Page:
    found = store.dead_ends.of_topic(topic)[::-1]
    scope = f"in the topic {topic}" if topic else "by handoffs without a topic"
    if not found:
        return notice("Ruled out", f"Nothing has been ruled out {scope}.")
    title = paragraph(span(f"Ruled out so far {scope}", "strong"), Span("  newest first", "muted"))
    rows = [
        *(dead_end_row(one, topic) for one in found[:MAX_LISTED]),
        *and_more(len(found) - MAX_LISTED),
    ]
    return Page("Ruled out", spaced([title, columns(rows)]), counted(len(found), "dead end"))


def check_page(store: HandoffStore, step: str, topic: str, *, with_entries: bool = False) -> Page:
    """Checks against every topic's dead ends, and names the topic where it is another."""
    ruled_out, near, rejected = store.check(step, with_entries=with_entries)
    own = [one for one in ruled_out if is_same(one.topic, topic)]
    if own:
        verdict = Span(glyphs.failure("Ruled out"), "strong bad")
    elif ruled_out:
        verdict = Span(glyphs.warning("Ruled out in another topic"), "strong warn")
    else:
        verdict = Span(f"{glyphs.PASSED.text} Not ruled out", "strong good")
    blocks: list[RenderableType] = [paragraph(verdict, span(f"  {step}", "muted"))]
    if ruled_out:
        ordered = [*own, *(one for one in ruled_out if not is_same(one.topic, topic))]
        rows = [dead_end_row(one, topic) for one in ordered[:_MAX_MATCHES]]
        blocks.append(columns([*rows, *and_more(len(ordered) - _MAX_MATCHES)]))
    related: list[Pair] = [(glyphs.SIMILAR, dead_end_row(one, topic)[1]) for one in near]
    related += [
        (glyphs.SIMILAR, [*entry_link(hit)[2:], BREAK, span(f"rejected: {reason}", "muted")])
        for hit, reason in rejected
    ]
    blocks += (
        [paragraph(Span("Similar approaches", "strong accent")), columns(related)]
        if related
        else []
    )
    exact = counted(len(ruled_out), "exact match", "exact matches")
    similar = counted(len(related), "similar approach", "similar approaches")
    summary = f"{exact} · {similar}{'' if with_entries else '…'}"
    in_full = partial(check_page, store, step, topic, with_entries=True)
    return Page("Next step", spaced(blocks), summary, None if with_entries else in_full)


def dead_end_row(one: RuledOut, topic: str) -> Pair:
    other = topic_link(one.topic) if one.topic else Span("no topic", "muted")
    elsewhere = [] if is_same(one.topic, topic) else [Span(" in ", "muted"), other]
    source = span(one.short_id.rpartition("/")[2], "link", target("handoff", one.handoff))
    reason = [BREAK, span(one.reason)] if one.reason else []
    return glyphs.FAILED, [
        span(one.approach, "strong"),
        Span("  from handoff ", "muted"),
        source,
        *elsewhere,
        *reason,
    ]
