"""A sample as a page: what was asked, expected and answered, and what each judge said."""

from collections.abc import Sequence

from rich.console import RenderableType

from ....core.features.evals.samples import CORRECT, Item, Judgement, Sample, SampleRef
from ....core.features.evals.scoring import wording
from ....core.features.evals.scoring.compare import COLUMNS, CellChange, Comparison
from ....core.features.evals.storage.manifest import Manifest
from ....core.system.text import printable, shorten
from ....widgets import glyphs
from ....widgets.charts import Cell, Grid
from ....widgets.document import columns, paragraph
from ....widgets.styled_text import Span
from ...common import keys
from ...common.places import target
from ...common.spans import BREAK, SPACE, dotted, span
from ...pages.page import Page, Pair, and_more
from .rows import RESULT_GLYPHS, sample_target

_MAX_ITEMS = 50
_MAX_ANSWER = 20_000
_NOISE = "A difference may be noise if chance alone gives one as large in 1 of 20 comparisons."
_WORDS = {"pass": "passed", "fail": "failed", "error": "error"}


def section(title: str, *parts: RenderableType) -> list[RenderableType]:
    return [paragraph(), paragraph(span(title, "strong accent")), *parts]


def _listed(title: str, rows: Sequence[Pair]) -> list[RenderableType]:
    shown = [*rows[:_MAX_ITEMS], *and_more(len(rows) - _MAX_ITEMS)]
    return section(title, columns(shown)) if rows else []


def _item(item: Item) -> list[Span]:
    return [span(item.text, "link", target("entry", item.entry)) if item.entry else span(item.text)]


def bullets(texts: Sequence[str], style: str = "") -> list[Pair]:
    return [(Span("·", "muted"), [span(text, style)]) for text in texts]


def _was_found(expected: Item, hits: Sequence[Item]) -> Span:
    if not (expected.entry and hits):
        return Span("·", "muted")
    if any(hit.is_right and hit.entry == expected.entry for hit in hits):
        return Span(f"{glyphs.PASSED.text} found", "good")
    return Span(glyphs.failure("missed"), "bad")


def _asked(sample: Sample) -> list[RenderableType]:
    detail = sample.detail
    return [
        *_listed(
            "Expected", [(_was_found(item, detail.hits), _item(item)) for item in detail.expected]
        ),
        *_listed("Evidence", bullets(detail.evidence, "muted")),
    ]


def _answer(sample: Sample) -> list[RenderableType]:
    text = printable(shorten(sample.detail.answer, _MAX_ANSWER), multiline=True)
    return section("Answer", paragraph(Span(text))) if text else []


def _result(sample: Sample) -> list[Span]:
    glyph = RESULT_GLYPHS[sample.result]
    word = Span(f"{glyph.text} {_WORDS[sample.result]}", glyph.style)
    return dotted(word, span(wording.label(sample.mode), "bad"), span(sample.error, "warn"))


def _vote(name: str, vote: Judgement) -> Pair:
    glyph = RESULT_GLYPHS["pass" if vote.verdict == CORRECT else "fail"]
    reason = [BREAK, span(vote.rationale, "muted")] if vote.rationale else []
    return glyph, [
        *dotted(Span(wording.label(vote.label), glyph.style), span(name, "code")),
        *reason,
    ]


def _rank(at: int, hit: Item) -> Span:
    if hit.is_right:
        return Span(f"{at:>2} {glyphs.PASSED.text}", "good")
    return Span(f"{at:>2}  ", "muted")


def _found(sample: Sample, label: Judgement | None = None) -> list[RenderableType]:
    detail = sample.detail
    votes = [_vote(vote.judge_model, vote) for vote in detail.votes]
    hits = [(_rank(at, hit), _item(hit)) for at, hit in enumerate(detail.hits, start=1)]
    measures = [(span(n, "muted"), [Span(wording.share(v))]) for n, v in sample.rates.items()]
    measures += [
        (span(n, "muted"), [Span(wording.number(n, v))]) for n, v in sample.amounts.items()
    ]
    return [
        *_answer(sample),
        *_listed("Judges' votes", [*votes, *([_vote("you", label)] if label else [])]),
        *_listed("Search results", hits),
        *_listed("Commands run", bullets(detail.calls, "code")),
        *_listed("Measurements", measures),
    ]


def _question(sample: Sample) -> RenderableType:
    return paragraph(span(sample.detail.question, "strong"))


def _title(sample: Sample) -> str:
    return printable(shorten(wording.dotted(sample.cell, sample.group, sample.case), 80))


def blind_blocks(sample: Sample) -> list[RenderableType]:
    """All that a labeller may see."""
    return [_question(sample), *_answer(sample), *_asked(sample)]


def blind_page(sample: Sample) -> Page:
    return Page(
        _title(sample), blind_blocks(sample), f"votes hidden · {keys.key('label')} to label"
    )


def sample_page(sample: Sample, others: Sequence[SampleRef], label: Judgement | None) -> Page:
    """`others` are the same question's samples in the other cells."""
    links: list[Span] = []
    for one in others:
        link = span(one.cell, "link", sample_target(one.key))
        links += [RESULT_GLYPHS[one.result], Span("\xa0"), link, SPACE, SPACE]
    blocks = [_question(sample), paragraph(*_result(sample)), *_asked(sample)]
    blocks += _found(sample, label)
    blocks += section("This question in other variants", paragraph(*links)) if links else []
    return Page(
        _title(sample),
        blocks,
        f"{keys.key('transcript')} transcript" * bool(sample.detail.transcript),
    )


def comparison_page(found: Comparison) -> Page:
    def row(change: CellChange) -> list[Cell]:
        *figures, verdict = map(span, change.texts())
        style = "muted" if change.is_noise else "good" if change.difference > 0 else "bad"
        return [*([one] for one in figures), [verdict._replace(style=style)]]

    remarks = [f"{found.headline}.", f"The runs differ in: {found.differences_text}.", _NOISE]
    blocks: list[RenderableType] = [Grid(["", *COLUMNS[1:]], [*map(row, found.cells)])]
    blocks = [*blocks * bool(found.cells), paragraph(), *(paragraph(span(one)) for one in remarks)]
    return Page("Pass rate by variant", blocks)


def changed_page(before: Sample, after: Sample, runs: tuple[Manifest, Manifest]) -> Page:
    blocks = [_question(after), *_asked(after)]
    for when, run, sample in (("Now", runs[1], after), ("Before", runs[0], before)):
        link = Span(run.short_id, "link", target("run", run.id))
        heading = paragraph(Span(f"{when}, in ", "strong"), link, SPACE, *_result(sample))
        blocks += [paragraph(), heading, *_found(sample)]
    return Page(_title(after), blocks)
