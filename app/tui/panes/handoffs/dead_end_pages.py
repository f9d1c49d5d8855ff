"""The reader's pages for dead ends: all of a topic's, or those that match a next step."""

from functools import partial

from rich.console import RenderableType

from ....core.features.handoffs.chains import is_same
from ....core.features.handoffs.check import Match, StepCheck, check_step
from ....core.features.handoffs.dead_ends import RuledOut
from ....core.features.handoffs.store import HandoffStore
from ....core.model.entry import ACTIVE
from ....core.system.text import counted
from ....widgets import glyphs
from ....widgets.document import columns, paragraph
from ....widgets.styled_text import Span
from ...common.places import target
from ...common.spans import BREAK, DOT, span, topic_link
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


def check_page(store: HandoffStore, step: str, topic: str, *, in_full: bool = False) -> Page:
    """Checks against every topic's dead ends, and names the topic where it is another."""
    found = check_step(store, step, in_full=in_full)
    ruled_out = sorted(found.ruled_out, key=lambda one: _is_elsewhere(one, topic))
    blocks: list[RenderableType] = [
        paragraph(_verdict(found, topic, in_full), span(f"  {step}", "muted"))
    ]
    if ruled_out:
        rows: list[Pair] = [(glyphs.FAILED, _match(one, topic)) for one in ruled_out[:_MAX_MATCHES]]
        blocks.append(columns([*rows, *and_more(len(ruled_out) - _MAX_MATCHES)]))
    if found.related:
        blocks += [paragraph(Span("Similar approaches", "strong accent"))] * bool(ruled_out)
        blocks.append(columns([(glyphs.SIMILAR, _match(one, topic)) for one in found.related]))
    exact = counted(len(ruled_out), "exact match", "exact matches")
    similar = counted(len(found.related), "similar approach", "similar approaches")
    summary = f"{exact} · {similar}{'' if in_full else '…'}"
    rest = None if in_full else partial(check_page, store, step, topic, in_full=True)
    return Page("Next step", spaced(blocks), summary, rest)


def _verdict(found: StepCheck, topic: str, is_final: bool) -> Span:
    if found.verdict == "possible":
        return Span(f"{glyphs.SIMILAR.text} Possible dead end", "strong warn")
    if found.verdict == "clear":
        clear = Span(f"{glyphs.PASSED.text} Clear", "strong good")
        return clear if is_final else Span("Looking", "strong muted")
    if all(_is_elsewhere(one, topic) for one in found.ruled_out):
        return Span(glyphs.failure("Ruled out in another topic"), "strong warn")
    return Span(glyphs.failure("Ruled out"), "strong bad")


def _is_elsewhere(match: Match, topic: str) -> bool:
    return isinstance(match, RuledOut) and not is_same(match.topic, topic)


def _match(match: Match, topic: str) -> list[Span]:
    if isinstance(match, RuledOut):
        return [*dead_end_row(match, topic)[1]]
    origin = "  from the reverted commit " if match.hit.commit else "  rejected by "
    name = match.hit.short_id if match.hit.commit else match.hit.title
    state = "" if match.hit.commit or match.hit.status == ACTIVE else match.hit.status
    return [
        span(match.approach, "strong"),
        Span(origin, "muted"),
        span(name, "link", target("entry", match.hit.id)),
        *(span(f" ({label})", "warn") for label in (state, match.hit.stale_label) if label),
        *([BREAK, span(match.reason)] if match.reason else []),
    ]


def dead_end_row(one: RuledOut, topic: str) -> Pair:
    other = topic_link(one.topic) if one.topic else Span("no topic", "muted")
    elsewhere = [] if is_same(one.topic, topic) else [Span(" in ", "muted"), other]
    source = span(one.short_id.rpartition("/")[2], "link", target("handoff", one.handoff))
    disputed = Span("disputed by a reviewer", "warn link", target("handoff", one.disputed))
    reason = [BREAK, span(one.reason)] if one.reason else []
    return glyphs.FAILED, [
        span(one.approach, "strong"),
        Span("  from handoff ", "muted"),
        source,
        *elsewhere,
        *([DOT, disputed] if one.disputed else []),
        *reason,
    ]
