"""The reader's pages for an entry and for a chain of decisions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import RenderableType

from ...core.features.graph.chains import DecisionChain
from ...core.features.graph.graph import BOTH, LinkStep
from ...core.features.graph.neighbourhood import Neighbourhood
from ...core.index.excerpt import Highlights
from ...core.model.entry import HANDOFF, NOTE, RECORD, UNKNOWN, Detail, Hit, Problem, StaleReason
from ...core.sources.docs.formats import as_markdown
from ...core.system.text import counted
from ...widgets import glyphs
from ...widgets.document import columns, paragraph
from ...widgets.styled_text import Span
from ..common.places import target
from ..common.spans import (
    BREAK,
    SPACE,
    dotted,
    entry_link,
    has_topic,
    marked,
    span,
    status_mark,
    topic_link,
    unresolved,
    with_ids,
)
from .page import LABEL_WIDTH, MAX_LISTED, MAX_PROSE, Named, Page, Pair, prose, spaced

if TYPE_CHECKING:
    from ...core.features.timeline.history import History

MAX_CHAIN_STEPS = 40
_MAX_PROSE_IN_CHAIN = 2_000


def entry_page(
    detail: Detail,
    around: Neighbourhood,
    problems: Sequence[Problem],
    marks: Highlights,
    named: Named,
) -> Page:
    hit = detail.hit
    place = Span(f":{hit.line}-{hit.end_line}", "muted")
    header = paragraph(
        *marked(hit.title, marks, "strong"),
        *(BREAK, *_badges(hit), BREAK),
        *(span(hit.path, "muted"), place),
    )
    alerts = [(Span(glyphs.warning(f"Line {p.line}"), "warn"), [span(p.message)]) for p in problems]
    stale = Span(f"{glyphs.STALE.text} Stale", glyphs.STALE.style)
    alerts[:0] = [(stale, _stale_reason(one)) for one in hit.stale]
    alerts += [(Span("Retracted", "warn"), [span(f"{one} — {why}")]) for one, why in hit.retracted]
    links = [
        (Span(step.label.capitalize(), "muted"), _far_end(step, around))
        for side in BOTH
        for _, step in around.reached[side]
        if step not in around.succession.steps[:1]
    ]
    if (unlisted := around.total_links - len(around.links)) > 0:
        links.append((Span(""), [Span(f"and {unlisted:,} more links in Graph", "muted")]))
    if HANDOFF in hit.types:
        chain = Span("Open in Handoffs", "link", target("handoff", hit.id))
        links.insert(0, (Span("Handoff", "muted"), [chain]))
    about = [
        *([(Span("Topic", "muted"), [topic_link(hit.topic)])] if has_topic(hit) else []),
        *(
            (span(name, "muted"), with_ids(span(value), named))
            for name, value in detail.facts[:MAX_LISTED]
        ),
        (Span("Id", "muted"), [span(hit.id, "link", target("graph", hit.id))]),
    ]
    current, is_note = _succession(around), hit.kind == NOTE
    text = as_markdown(detail.prose, hit.path) if is_note or hit.kind == RECORD else detail.prose
    blocks = [
        header,
        *([columns([*current, *alerts[:MAX_LISTED]])] if current or alerts else []),
        *prose(text, marks, MAX_PROSE, named),
        columns([*links, *about], LABEL_WIDTH),
    ]
    return Page(hit.kind.capitalize(), spaced(blocks), _link_count(around), hit=hit, marks=marks)


def with_history(page: Page, history: "History") -> Page:
    rows = [(Span(label, "muted"), [span(text)]) for label, text in history.described()]
    added = f"added {history.added.date:%Y-%m-%d}" if history.added else ""
    remarks = [page.summary, added, "uncommitted" if history.uncommitted else ""]
    return page._replace(
        blocks=[*page.blocks, paragraph(), columns(rows, LABEL_WIDTH)],
        summary=" · ".join(filter(None, remarks)),
    )


def chain_page(chain: DecisionChain, details: Sequence[Detail], named: Named) -> Page:
    blocks: list[RenderableType] = []
    for at, detail in enumerate(details):
        hit = detail.hit
        if at:
            blocks.append(paragraph(Span(f"↓ {chain.steps[at - 1].label}", "accent")))
        title = span(hit.title, "strong link", target("entry", hit.id))
        flags = [
            Span(f"\n{glyphs.WARNING.text} {reason}", "warn")
            for reason in chain.flags.get(hit.id, ())
        ]
        number = Span(f"{at + 1}. ", "strong accent")
        blocks.append(paragraph(number, title, BREAK, *_badges(hit), *flags))
        blocks += prose(detail.prose, Highlights(), _MAX_PROSE_IN_CHAIN, named)
    if unread := len(chain.ids) - len(details):
        blocks.append(paragraph(Span(f"and {counted(unread, 'later step')}", "muted")))
    return Page("Chain of decisions", spaced(blocks), f"{len(chain.ids)} entries, oldest first")


def _badges(hit: Hit) -> list[Span]:
    mark = status_mark(hit)
    badges = [
        span(hit.status, mark.style),
        span(hit.stale_label, glyphs.STALE.style),
        span(", ".join(hit.types)),
        span(hit.evidence and f"evidence: {hit.evidence}", "warn" * (hit.evidence == UNKNOWN)),
    ]
    return [mark, SPACE, *dotted(*badges)]


def _stale_reason(reason: StaleReason) -> list[Span]:
    before, commit, after = reason.text.rpartition(reason.commit[:8] or "\n")
    return [span(before), span(commit, "link", target("entry", reason.commit)), span(after)]


def _far_end(step: LinkStep, around: Neighbourhood) -> list[Span]:
    return entry_link(around.hits[step.other]) if step.other else [unresolved(step.link)]


def _succession(around: Neighbourhood) -> list[Pair]:
    steps, current, why_none = around.succession
    if not steps:
        return []
    rows: list[Pair] = [(Span(steps[0].label.capitalize(), "warn"), _far_end(steps[0], around))]
    if len(steps) > 1:
        rows.append(
            (Span("Applies now", "warn"), entry_link(current) if current else [span(why_none)])
        )
    return rows


def _link_count(around: Neighbourhood) -> str:
    count = sum(len(around.graph.steps(around.entry.id, side)) for side in BOTH)
    return counted(count, "link") if count else ""
