"""The reader's pages for a handoff: in full, or what changed since the previous one."""

from collections.abc import Mapping, Sequence

from rich.console import Group, RenderableType

from ....core.features.handoffs.chains import HandoffChains, HandoffSummary
from ....core.features.handoffs.changes import changed_fields, commits_between
from ....core.features.handoffs.store import HandoffStore
from ....core.features.search.id_mentions import mentioned
from ....core.index.excerpt import Highlights
from ....core.model.entry import Problem
from ....core.sources.handoffs.handoff import RULED_OUT, Handoff, Retraction, as_text, label_of
from ....core.system.markdown.front_matter import read_front_matter
from ....core.system.text import counted, printable
from ....widgets import glyphs
from ....widgets.document import columns, paragraph
from ....widgets.styled_text import Span
from ...common.places import target
from ...common.spans import BREAK, SPACE, dotted, span, topic_link, with_ids
from ...pages.page import MAX_LISTED, Named, Page, Pair, and_more, notice, offers, prose, spaced
from .rows import REVIEW_MARKS, mark_of, when

_MAX_TEXT = 30_000


def handoff_page(store: HandoffStore, summary: HandoffSummary, problems: Sequence[Problem]) -> Page:
    handoff, chains = store.load(summary), store.chains
    named = mentioned(store.workspace, f"{summary.id} {as_text(handoff.fields)}")
    retracted = store.retractions(summary)
    alerts = [(glyphs.WARNING, [span(p.message)]) for p in problems if p.path == summary.path]
    top = [
        *_chain(chains, summary.id),
        *_reviews(chains, summary),
        *_retractions(retracted),
        *alerts,
    ]
    about: list[Pair] = [
        (Span(label_of(key), "muted"), with_ids(span(value), {} if key == "file" else named))
        for key, value in (handoff.origin | {"id": summary.id, "file": summary.path}).items()
        if value and key != "predecessor" and not (key == "id" and value == summary.path)
    ]
    if handoff.markdown is None:
        body = _fields(handoff, named, retracted)
    else:
        body = prose(handoff.markdown, Highlights(), _MAX_TEXT, named)
        front = list(handoff.payload["front_matter"].items())[:MAX_LISTED]
        about += [
            (span(label_of(key)[:20], "muted"), _text(as_text(value))) for key, value in front
        ]
    blocks = [_header(summary, chains)]
    blocks += [columns(top)] if top else []
    blocks += [*body, columns(about)]
    return Page("Handoff", spaced(blocks), _position(chains, summary.id, _tasks_done(handoff)))


def document_page(store: HandoffStore, path: str) -> Page:
    text, chains = store.text_of(path), store.chains
    body = text.split("\n", read_front_matter(text).body_start)[-1]
    blocks: list[RenderableType] = [paragraph(span(path, "muted")), columns(_chain(chains, path))]
    blocks += prose(body, Highlights(), _MAX_TEXT, mentioned(store.workspace, body))
    return Page("Document", spaced(blocks), _position(chains, path))


def changes_page(store: HandoffStore, summary: HandoffSummary) -> Page:
    chains = store.chains
    if not (previous := chains.previous_handoff(summary.id)):
        return notice("Changes", "There is no earlier handoff to compare this one with.")
    before, after = store.load(chains.handoffs[previous]), store.load(summary)
    changes = changed_fields(before, after)
    commits = commits_between(store.workspace.project.root, before, after)
    remark = commits.caveat or f"{commits.total:,} between the two handoffs"
    blocks: list[RenderableType] = [
        _header(summary, chains),
        columns([(Span("Compared with", "muted"), _step_link(chains, previous))]),
        paragraph(Span("Commits", "strong accent"), span(f"  {remark}", "muted")),
    ]
    listed: list[Pair] = [
        (
            Span(one.short_id, "code"),
            [span(one.subject), span(f"  {one.author}, {one.date:%Y-%m-%d}", "muted")],
        )
        for one in commits.listed
    ]
    blocks += [columns([*listed, *and_more(commits.total - len(listed))])] if listed else []
    for field, removed, added in changes[:MAX_LISTED]:
        lines = [("−", "bad", line) for line in removed] + [("+", "good", line) for line in added]
        rows: list[Pair] = [
            (Span(sign, style), _text(line, style))
            for sign, style, line in lines[:MAX_LISTED]
            if line.strip()
        ]
        title = paragraph(span(label_of(field), "strong accent"))
        blocks.append(Group(title, columns([*rows, *and_more(len(lines) - MAX_LISTED)])))
    if not changes:
        blocks.append(paragraph(Span("No field changed.", "muted")))
    count = counted(len(changes), "field") + " changed"
    return Page("Changes", spaced(blocks), _position(chains, summary.id, count))


def _header(summary: HandoffSummary, chains: HandoffChains) -> RenderableType:
    mark = mark_of(summary.status)
    badges = [
        span(summary.status, mark.style),
        topic_link(summary.topic),
        span(when(summary.created_at), "muted"),
        REVIEW_MARKS[chains.review_state(summary)],
    ]
    return paragraph(span(summary.title, "strong"), BREAK, mark, SPACE, *dotted(*badges))


def _fields(
    handoff: Handoff, named: Named, retracted: Mapping[int, Retraction]
) -> list[RenderableType]:
    blocks: list[RenderableType] = []
    for key, value in list(handoff.payload.items())[:MAX_LISTED]:
        title = span(label_of(key), "strong accent")
        if key == RULED_OUT and _are_plain_dead_ends(value):
            rows: list[Pair] = [
                (glyphs.SUPERSEDED, [*_text(f"{approach} (retracted)\n{reason}", "muted")])
                if number in retracted
                else (
                    glyphs.FAILED,
                    [*_text(approach, "strong"), BREAK, *_text(reason, named=named)],
                )
                for number, (approach, reason) in enumerate(handoff.dead_ends[:MAX_LISTED], 1)
            ]
            table = columns([*rows, *and_more(len(value) - MAX_LISTED)])
            blocks.append(
                Group(paragraph(title), table, offers({"new": "Write a record from one of these"}))
            )
        elif (key, value) not in (("goal", handoff.title), ("status", handoff.status)):
            text = "none" if value == [] else as_text(value)
            blocks.append(paragraph(title, BREAK, *_text(text, named=named)))
    more = and_more(len(handoff.payload) - MAX_LISTED)
    return [*blocks, columns(more)] if more else blocks


def _are_plain_dead_ends(value: object) -> bool:
    items = value if isinstance(value, list) else []
    return bool(items) and all(
        isinstance(i, dict) and set(i) == {"approach", "reason"} for i in items
    )


def _text(text: str, style: str = "", *, named: Named | None = None) -> list[Span]:
    cut = len(text) - _MAX_TEXT
    rest = [Span(f" … and {cut:,} more characters in the file", "warn")] if cut > 0 else []
    return [*with_ids(Span(printable(text[:_MAX_TEXT], multiline=True), style), named or {}), *rest]


def _step_link(chains: HandoffChains, step: str) -> list[Span]:
    summary = chains.handoffs.get(step)
    mark = mark_of(summary.status) if summary else glyphs.NOTE._replace(style="muted")
    return [mark, SPACE, span(summary.title if summary else step, "link", target("handoff", step))]


def _chain(chains: HandoffChains, step: str) -> list[Pair]:
    earlier, later = chains.earlier.get(step, []), chains.later.get(step, [])
    return [
        *((Span("← Previous", "muted"), _step_link(chains, one)) for one in earlier),
        *((Span("→ Next", "muted"), _step_link(chains, one)) for one in later[:MAX_LISTED]),
        *(
            (Span(label_of(kind), "muted"), [span(f"not found here: {written}", "bad")])
            for kind, written in chains.unresolved.get(step, ())
        ),
    ]


def _reviews(chains: HandoffChains, summary: HandoffSummary) -> list[Pair]:
    return [
        (
            REVIEW_MARKS[review.verdict],
            [
                span(f"{review.reviewer}, {when(review.created_at)}", "muted"),
                Span(", before it was edited" * (review.digest != summary.digest), "warn"),
                *([BREAK, *_text(review.note)] if review.note else []),
            ],
        )
        for review in chains.reviews.get(summary.id, [])[-MAX_LISTED:]
    ]


def _retractions(retracted: Mapping[int, Retraction]) -> list[Pair]:
    return [
        (
            Span(f"{glyphs.SUPERSEDED.text} retracted", "warn"),
            [
                span(one.approach, "strong"),
                span(f"  {one.author}, {when(one.created_at)}", "muted"),
                *(BREAK, *_text(one.reason)),
            ],
        )
        for one in list(retracted.values())[:MAX_LISTED]
    ]


def _tasks_done(handoff: Handoff) -> str:
    boxes = handoff.payload["checkboxes"] if handoff.markdown is not None else []
    return f"{sum(box['checked'] for box in boxes)} of {len(boxes)} tasks done" if boxes else ""


def _position(chains: HandoffChains, step: str, remark: str = "") -> str:
    chain = chains.chain(step)
    place = (
        f"handoff {chain.index(step) + 1:,} of {len(chain):,} in a series" if len(chain) > 1 else ""
    )
    return " · ".join(filter(None, [remark, place]))
