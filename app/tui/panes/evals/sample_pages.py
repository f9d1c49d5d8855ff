"""A sample as a page: what was asked, expected and answered, and what each judge said."""

from collections.abc import Sequence

from rich.console import RenderableType

from ....core.features.evals.samples import CORRECT, Item, Judgement, Sample, SampleRef
from ....core.features.evals.scoring import wording
from ....core.features.evals.storage.manifest import Manifest
from ....core.system.text import printable, shorten
from ....widgets import glyphs
from ....widgets.document import columns, paragraph
from ....widgets.styled_text import Span
from ...common import keys
from ...common.places import target
from ...common.spans import BREAK, SPACE, dotted, span
from ...pages.page import Page, Pair
from .rows import RESULT_MARKS, sample_target

_MAX_ITEMS = 50
_MAX_ANSWER = 20_000
_WORDS = {"pass": "passed", "fail": "failed", "error": "error"}


def _section(title: str, *parts: RenderableType) -> list[RenderableType]:
    return [paragraph(), paragraph(span(title, "strong accent")), *parts]


def _listed(title: str, rows: Sequence[Pair]) -> list[RenderableType]:
    more = [(Span(""), [Span(f"and {len(rows) - _MAX_ITEMS:,} more", "muted")])]
    shown = [*rows[:_MAX_ITEMS], *more * (len(rows) > _MAX_ITEMS)]
    return _section(title, columns(shown)) if rows else []


def _item(item: Item) -> list[Span]:
    return [span(item.text, "link", target("entry", item.entry)) if item.entry else span(item.text)]


def _bullets(texts: Sequence[Sequence[Span]]) -> list[Pair]:
    return [(Span("·", "muted"), text) for text in texts]


def _fate(expected: Item, hits: Sequence[Item]) -> Span:
    if not (expected.entry and hits):
        return Span("·", "muted")
    is_found = any(hit.is_right and hit.entry == expected.entry for hit in hits)
    return (
        Span(f"{glyphs.PASSED.text} found", "good")
        if is_found
        else Span(glyphs.failure("missed"), "bad")
    )


def _asked(sample: Sample) -> list[RenderableType]:
    detail = sample.detail
    return [
        *_listed("Expected", [(_fate(item, detail.hits), _item(item)) for item in detail.expected]),
        *_listed("Evidence", _bullets([[span(text, "muted")] for text in detail.evidence])),
    ]


def _answer(sample: Sample) -> list[RenderableType]:
    text = printable(shorten(sample.detail.answer, _MAX_ANSWER), multiline=True)
    return _section("Answer", paragraph(Span(text))) if text else []


def _result(sample: Sample) -> list[Span]:
    ref = RESULT_MARKS[sample.result]
    word = Span(f"{ref.text} {_WORDS[sample.result]}", ref.style)
    return dotted(word, span(wording.label(sample.mode), "bad"), span(sample.error, "warn"))


def _vote(name: str, vote: Judgement) -> Pair:
    ref = RESULT_MARKS["pass" if vote.verdict == CORRECT else "fail"]
    reason = [BREAK, span(vote.rationale, "muted")] if vote.rationale else []
    return ref, [*dotted(Span(wording.label(vote.label), ref.style), span(name, "code")), *reason]


def _found(sample: Sample, label: Judgement | None = None) -> list[RenderableType]:
    detail = sample.detail
    votes = [_vote(vote.judge_model, vote) for vote in detail.votes]
    hits = [
        (
            Span(
                f"{at:>2} {glyphs.PASSED.text if hit.is_right else ' '}",
                "good" if hit.is_right else "muted",
            ),
            _item(hit),
        )
        for at, hit in enumerate(detail.hits, start=1)
    ]
    measures = [(span(n, "muted"), [Span(wording.share(v))]) for n, v in sample.rates.items()]
    measures += [
        (span(n, "muted"), [Span(wording.number(n, v))]) for n, v in sample.amounts.items()
    ]
    return [
        *_answer(sample),
        *_listed("Votes", [*votes, *([_vote("you", label)] if label else [])]),
        *_listed("Hits", hits),
        *_listed("Calls", _bullets([[span(call, "code")] for call in detail.calls])),
        *_listed("Measured", measures),
    ]


def _question(sample: Sample) -> RenderableType:
    return paragraph(span(sample.detail.question, "strong"))


def _title(sample: Sample) -> str:
    return printable(
        shorten(
            " · ".join(filter(None, map(str, (sample.cell, sample.group, sample.case)))),
            80,
        )
    )


def blind_blocks(sample: Sample) -> list[RenderableType]:
    """All that a labeller may see."""
    return [_question(sample), *_answer(sample), *_asked(sample)]


def blind_page(sample: Sample) -> Page:
    return Page(_title(sample), blind_blocks(sample), f"votes hidden · {keys.key('label')} labels")


def sample_page(sample: Sample, others: Sequence[SampleRef], label: Judgement | None) -> Page:
    """`others` are the same question's samples in the other cells."""
    links = [
        part
        for one in others
        for part in (
            RESULT_MARKS[one.result],
            Span("\xa0"),
            span(one.cell, "link", sample_target(one.key)),
            SPACE,
            SPACE,
        )
    ]
    blocks = [
        _question(sample),
        paragraph(*_result(sample)),
        *_asked(sample),
        *_found(sample, label),
    ]
    blocks += _section("In other cells", paragraph(*links)) if links else []
    return Page(
        _title(sample),
        blocks,
        f"{keys.key('transcript')} transcript" * bool(sample.detail.transcript),
    )


def flip_page(
    before: Sample, after: Sample, runs: tuple[Manifest, Manifest], remarks: Sequence[str]
) -> Page:
    blocks = [_question(after), *_asked(after)]
    for when, run, sample in (("Now", runs[1], after), ("Before", runs[0], before)):
        link = Span(run.short_id, "link", target("run", run.id))
        heading = paragraph(Span(f"{when}, in ", "strong"), link, SPACE, *_result(sample))
        blocks += [paragraph(), heading, *_found(sample)]
    blocks += _section("Both runs", *(paragraph(span(text, "muted")) for text in remarks))
    return Page(_title(after), blocks)
