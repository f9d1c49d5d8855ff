"""What the Handoffs pane's reader shows: a handoff, its changes, or its topic's dead ends."""

from collections.abc import Sequence
from functools import partial

from rich.console import Group, RenderableType

from ...core.context.entry import Problem
from ...core.context.front_matter import read_front_matter
from ...core.handoffs.archive import Archive
from ...core.handoffs.changes import changed_fields, commits_between
from ...core.handoffs.dead_ends import RuledOut
from ...core.handoffs.handoff import RULED_OUT, Handoff, as_text, label_of
from ...core.handoffs.ledger import Ledger, Summary, is_same
from ...core.search.excerpt import Marks
from ...core.text import counted, printable
from ...widgets.document import columns, paragraph
from ...widgets.ink import Span
from ..pages import Page, notice, prose, spaced
from ..places import target
from ..spans import DOT, SPACE, entry_link, span
from .handoff_rows import REVIEW_MARKS, mark_of, when

_MAX_TEXT = 30_000
_MAX_LISTED = 200
_MAX_MATCHES = 10
_BREAK = Span("\n")

_Pair = tuple[Span, Sequence[Span]]


def handoff_page(archive: Archive, summary: Summary, problems: Sequence[Problem]) -> Page:
    handoff, ledger = archive.load(summary), archive.ledger
    alerts = [(Span("⚠", "warn"), [span(p.message)]) for p in problems if p.path == summary.path]
    top = [*_chain(ledger, summary.id), *_reviews(ledger, summary), *alerts]
    about: list[_Pair] = [
        (Span(label_of(key), "muted"), [span(value)])
        for key, value in (handoff.origin | {"id": summary.id, "file": summary.path}).items()
        if value and key != "predecessor" and not (key == "id" and value == summary.path)
    ]
    if handoff.markdown is None:
        body = _fields(handoff)
    else:
        body = prose(handoff.markdown, Marks(), _MAX_TEXT)
        front = list(handoff.payload["front_matter"].items())[:_MAX_LISTED]
        about += [
            (span(label_of(key)[:20], "muted"), _text(as_text(value))) for key, value in front
        ]
    blocks = [_header(summary, ledger)]
    blocks += [columns(top)] if top else []
    blocks += [*body, columns(about)]
    return Page("Handoff", spaced(blocks), _position(ledger, summary.id, _ticked(handoff)))


def document_page(archive: Archive, path: str) -> Page:
    text, ledger = archive.text_of(path), archive.ledger
    body = text.split("\n", read_front_matter(text).body_start)[-1]
    blocks = [paragraph(span(path, "muted")), columns(_chain(ledger, path))]
    return Page(
        "Document", spaced([*blocks, *prose(body, Marks(), _MAX_TEXT)]), _position(ledger, path)
    )


def changes_page(archive: Archive, summary: Summary) -> Page:
    ledger = archive.ledger
    if not (previous := ledger.previous_handoff(summary.id)):
        return notice(
            "Changes", "No handoff comes before this one, so there is nothing to compare."
        )
    before, after = archive.load(ledger.handoffs[previous]), archive.load(summary)
    changes = changed_fields(before, after)
    commits = commits_between(archive.workspace.project.root, before, after)
    blocks: list[RenderableType] = [
        _header(summary, ledger),
        columns([(Span("Since", "muted"), _link(ledger, previous))]),
        paragraph(
            Span("Commits", "strong accent"), span(f"  {commits.caveat or commits.total}", "muted")
        ),
    ]
    listed: list[_Pair] = [
        (Span(one.id, "code"), [span(one.subject), span(f"  {one.author}, {one.date}", "muted")])
        for one in commits.listed
    ]
    blocks += [columns([*listed, *_more(commits.total - len(listed))])] if listed else []
    for field, removed, added in changes[:_MAX_LISTED]:
        lines = [("−", "bad", line) for line in removed] + [("+", "good", line) for line in added]
        rows: list[_Pair] = [
            (Span(sign, ink), _text(line, ink))
            for sign, ink, line in lines[:_MAX_LISTED]
            if line.strip()
        ]
        title = paragraph(span(label_of(field), "strong accent"))
        blocks.append(Group(title, columns([*rows, *_more(len(lines) - _MAX_LISTED)])))
    if not changes:
        blocks.append(paragraph(Span("No field changed.", "muted")))
    count = counted(len(changes), "field") + " changed"
    return Page("Changes", spaced(blocks), _position(ledger, summary.id, count))


def ruled_out_page(archive: Archive, topic: str) -> Page:
    found = archive.dead_ends.of_topic(topic)[::-1]
    scope = f"in {topic}" if topic else "by handoffs without a topic"
    if not found:
        return notice("Ruled out", f"Nothing has been ruled out {scope}.")
    title = paragraph(span(f"Ruled out so far {scope}", "strong"), Span("  newest first", "muted"))
    rows = [
        *(_dead_end(one, topic) for one in found[:_MAX_LISTED]),
        *_more(len(found) - _MAX_LISTED),
    ]
    return Page("Ruled out", spaced([title, columns(rows)]), counted(len(found), "dead end"))


def check_page(archive: Archive, step: str, topic: str, *, with_entries: bool = False) -> Page:
    """Against every topic's dead ends. Those of other topics say whose they are."""
    ruled_out, near, rejected = archive.check(step, with_entries=with_entries)
    own = [one for one in ruled_out if is_same(one.topic, topic)]
    if own:
        verdict = Span("✗ Ruled out", "strong bad")
    elif ruled_out:
        verdict = Span("⚠ Ruled out in another topic", "strong warn")
    else:
        verdict = Span("✓ Not ruled out", "strong good")
    blocks: list[RenderableType] = [paragraph(verdict, span(f"  {step}", "muted"))]
    if ruled_out:
        ordered = [*own, *(one for one in ruled_out if not is_same(one.topic, topic))]
        rows = [_dead_end(one, topic) for one in ordered[:_MAX_MATCHES]]
        blocks.append(columns([*rows, *_more(len(ordered) - _MAX_MATCHES)]))
    related: list[_Pair] = [(Span("≈", "warn"), _dead_end(one, topic)[1]) for one in near]
    related += [
        (Span("≈", "warn"), [*entry_link(hit)[2:], _BREAK, span(f"rejected: {reason}", "muted")])
        for hit, reason in rejected
    ]
    blocks += [paragraph(Span("Related", "strong accent")), columns(related)] if related else []
    count = f"{len(ruled_out):,} exact · {len(related)}{' ' if with_entries else '… '}related"
    completed = (
        None if with_entries else partial(check_page, archive, step, topic, with_entries=True)
    )
    return Page("Next step", spaced(blocks), count, completed)


def _dead_end(one: RuledOut, topic: str) -> _Pair:
    elsewhere = "" if is_same(one.topic, topic) else f" in {one.topic or 'no topic'}"
    source = span(one.short_id.rpartition("/")[2], "link", target("handoff", one.handoff))
    reason = [_BREAK, span(one.reason)] if one.reason else []
    return Span("✗", "bad"), [
        span(one.approach, "strong"),
        Span("  "),
        source,
        span(elsewhere, "muted"),
        *reason,
    ]


def _header(summary: Summary, ledger: Ledger) -> RenderableType:
    mark = mark_of(summary.status)
    badges = [
        span(summary.status, mark.ink),
        span(summary.topic, "link", target("topic", summary.topic)),
        span(when(summary.created_at), "muted"),
        REVIEW_MARKS[ledger.review_state(summary)],
    ]
    shown = [part for badge in badges if badge.text for part in (DOT, badge)][1:]
    return paragraph(span(summary.title, "strong"), _BREAK, mark, SPACE, *shown)


def _fields(handoff: Handoff) -> list[RenderableType]:
    blocks: list[RenderableType] = []
    for key, value in list(handoff.payload.items())[:_MAX_LISTED]:
        title = span(label_of(key), "strong accent")
        if key == RULED_OUT and _are_plain_dead_ends(value):
            rows: list[_Pair] = [
                (Span("✗", "bad"), [*_text(approach, "strong"), _BREAK, *_text(reason)])
                for approach, reason in handoff.dead_ends[:_MAX_LISTED]
            ]
            blocks.append(
                Group(paragraph(title), columns([*rows, *_more(len(value) - _MAX_LISTED)]))
            )
        elif (key, value) not in (("goal", handoff.title), ("status", handoff.status)):
            blocks.append(
                paragraph(title, _BREAK, *_text("none" if value == [] else as_text(value)))
            )
    more = _more(len(handoff.payload) - _MAX_LISTED)
    return [*blocks, columns(more)] if more else blocks


def _are_plain_dead_ends(value: object) -> bool:
    items = value if isinstance(value, list) else []
    return bool(items) and all(
        isinstance(i, dict) and set(i) == {"approach", "reason"} for i in items
    )


def _text(text: str, ink: str = "") -> list[Span]:
    cut = len(text) - _MAX_TEXT
    rest = [Span(f" … and {cut:,} more characters in the file", "warn")] if cut > 0 else []
    return [Span(printable(text[:_MAX_TEXT], multiline=True), ink), *rest]


def _more(count: int) -> list[_Pair]:
    return [(Span(""), [Span(f"and {count:,} more", "muted")])] if count > 0 else []


def _link(ledger: Ledger, step: str) -> list[Span]:
    summary = ledger.handoffs.get(step)
    mark = mark_of(summary.status) if summary else Span("¶", "muted")
    return [mark, SPACE, span(summary.title if summary else step, "link", target("handoff", step))]


def _chain(ledger: Ledger, step: str) -> list[_Pair]:
    later = ledger.later.get(step, [])
    onward = "→ Fork" if len(later) > 1 else "→ Next"
    return [
        *(
            (Span("← Previous", "muted"), _link(ledger, one))
            for one in ledger.earlier.get(step, ())
        ),
        *((Span(onward, "muted"), _link(ledger, one)) for one in later[:_MAX_LISTED]),
        *(
            (Span(label_of(kind), "muted"), [span(f"not found here: {written}", "bad")])
            for kind, written in ledger.unresolved.get(step, ())
        ),
    ]


def _reviews(ledger: Ledger, summary: Summary) -> list[_Pair]:
    return [
        (
            REVIEW_MARKS[review.verdict],
            [
                span(f"{review.reviewer}, {when(review.created_at)}", "muted"),
                Span(", before it was edited" * (review.digest != summary.digest), "warn"),
                *([_BREAK, *_text(review.note)] if review.note else []),
            ],
        )
        for review in ledger.reviews.get(summary.id, [])[-_MAX_LISTED:]
    ]


def _ticked(handoff: Handoff) -> str:
    boxes = handoff.payload["checkboxes"] if handoff.markdown is not None else []
    return f"{sum(box['checked'] for box in boxes)} of {len(boxes)} ticked" if boxes else ""


def _position(ledger: Ledger, step: str, remark: str = "") -> str:
    chain = ledger.chain(step)
    place = f"{chain.index(step) + 1:,} of {len(chain):,} in its chain" if len(chain) > 1 else ""
    return " · ".join(filter(None, [remark, place]))
