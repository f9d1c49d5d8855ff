"""The reader's page for a hunk: its reasons, strongest first."""

from collections.abc import Collection

from rich.console import Group, RenderableType

from ....core.features.review import wording
from ....core.features.review.findings import ChangeReview, Finding
from ....core.features.search.hit_lines import origin, title
from ....core.index.excerpt import Highlights
from ....core.model.entry import COMMENT, COMMIT, Hit
from ....core.sources.docs.formats import as_markdown
from ....core.system.text import counted
from ....widgets.document import paragraph
from ....widgets.styled_text import Span
from ...common import keys
from ...common.spans import BREAK, DOT, SPACE, entry_link, span, status_mark
from ...pages.page import MAX_PROSE, Page, prose, spaced
from ...pages.source_pages import plain_prose

_MAX_SHOWN = 30


def hunk_page(review: ChangeReview, hunk: int, known: Collection[str]) -> Page:
    """`known` are the ids of the entries that the workbench can open."""
    here = review.of_hunk(hunk)
    blocks: list[RenderableType] = [
        paragraph(
            *_name(one.hit, known),
            BREAK,
            span(f"← this record is {wording.record_change(one)}", "warn"),
        )
        for one in here.records
    ]
    blocks += [_block(one, known) for one in [*here.findings, *here.weak_behind]]
    count = len(blocks)
    if not blocks:
        offer = f"Press {keys.key('new')} to record one."
        blocks.append(paragraph(span(f"No reason is known for these lines. {offer}")))
    if here.others:
        names = (
            part for one in here.others[:_MAX_SHOWN] for part in (BREAK, *_name(one.hit, known))
        )
        others = [paragraph(Span("Weakly linked or superseded:", "muted"), *names)]
    else:
        others = []
    heading = f"Hunk {hunk + 1:,} of {len(review.hunks):,}"
    return Page(heading, spaced([*blocks[:_MAX_SHOWN], *others]), counted(count, "reason"))


def _name(hit: Hit, known: Collection[str]) -> list[Span]:
    if hit.id in known:
        return entry_link(hit)
    return [status_mark(hit), SPACE, span(title(hit), "strong")]


def _block(finding: Finding, known: Collection[str]) -> RenderableType:
    hit = finding.hit
    spans = [*_name(hit, known), BREAK, span(f"← {'; '.join(wording.links(finding))}", "good")]
    spans += [DOT, span(f"{hit.short_id} · {origin(hit, hit.path)}", "muted")]
    spans += [BREAK, span(state, "warn")] if (state := wording.state(finding)) else []
    if hit.kind in (COMMENT, COMMIT):
        text = plain_prose(finding.text, Highlights()) if finding.text else []
    else:
        text = prose(as_markdown(finding.text, hit.path), Highlights(), MAX_PROSE, {})
    return Group(paragraph(*spans), *text)
