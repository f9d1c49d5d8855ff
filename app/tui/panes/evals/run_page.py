"""A run as a page: its progress, its running samples, and tables and charts of its results."""

from collections.abc import Sequence
from functools import partial

from rich.console import RenderableType

from ....core.features.evals.runs import RunInfo
from ....core.features.evals.scoring import tables, wording
from ....core.features.evals.scoring.results import RunResults
from ....core.features.evals.scoring.tally import PASS, CellStats
from ....core.features.evals.sharing.labels import LabellingProgress, agreements
from ....core.features.evals.storage.manifest import Manifest
from ....core.system.text import printable, shorten
from ....widgets import glyphs
from ....widgets.charts import Cell, Gauge, Grid, Sparklines
from ....widgets.document import columns, paragraph
from ....widgets.styled_text import Span
from ...common import keys
from ...common.spans import BREAK, SPACE, dotted, span
from ...pages.page import Page, Pair, and_more
from .rows import RESULT_GLYPHS, bar_parts, outcome_glyph, outcome_of
from .sample_pages import bullets, section

_POINTS = 120
_MAX_RUNNING, _MAX_ERRORS, _MAX_GROUPS = 8, 5, 12
_TERMS = "A sample is one question, asked of one variant (a way of answering)."

Section = tuple[str, Sequence[RenderableType]]


def run_page(
    info: RunInfo, results: RunResults, labelling: LabellingProgress | None, metric: int, now: float
) -> Page:
    _, manifest, status, _ = info
    is_blind = bool(labelling and labelling.is_blind)
    sections: list[Section] = [
        ("Calibration", _calibration(labelling, results) if labelling else []),
        ("Running now", _running(info, now)),
    ]
    if results.share_read < 1:
        sections.append(("Reading its samples", [Gauge([(results.share_read, Span("━"))], 1)]))
    elif status.counts.done and not is_blind:
        sections += _statistics(info, results, metric)
    notes = [*results.warnings, *wording.remarks(manifest, status)]
    sections.append(("Notes", [columns(bullets(notes))] if notes else []))
    sections.append(("Inputs", [_inputs(manifest)]))
    blocks = _progress(info, now, is_blind=is_blind)
    for title, parts in sections:
        blocks += section(title, *parts) if parts else []
    return Page(printable(f"Run {manifest.short_id}"), blocks)


def _progress(info: RunInfo, now: float, *, is_blind: bool) -> list[RenderableType]:
    _, manifest, status, _ = info
    counts, total = status.counts, manifest.total
    state = dotted(
        outcome_of(info),
        Span(wording.duration(status.seconds), "muted"),
        Span(wording.time_left(status, total, now)),
        span(status.reason, "muted" if info.is_running else "warn"),
    )
    done = f"{counts.done:,} of {total:,} samples done"
    blocks: list[RenderableType] = [
        paragraph(span(manifest.title, "strong"), BREAK, outcome_glyph(info), SPACE, *state),
        Gauge(bar_parts(counts, is_blind=is_blind), total),
        paragraph(Span(done if is_blind else wording.counts(counts, total))),
    ]
    if budget := info.budget:
        style = "warn" if status.cost >= budget else "code"
        blocks.append(Gauge([(status.cost, Span("━", style))], budget))
    if cost := wording.cost(status, budget):
        blocks.append(paragraph(Span(cost)))
    return blocks


def _running(info: RunInfo, now: float) -> list[RenderableType]:
    running = sorted(info.status.flights, key=lambda one: one.since)
    settings = info.status.settings(info.manifest)
    rows: list[Pair] = []
    for _, cell, question, since in running[:_MAX_RUNNING]:
        age = Span(wording.duration(now - since))
        if now - since >= wording.SLOW_SECONDS:
            limit = wording.duration(settings.timeout)
            age = Span(glyphs.warning(f"{age.text} of {limit}"), "warn")
        rows.append((age, [span(cell, "code"), SPACE, span(shorten(question, 60), "muted")]))
    rows += and_more(len(running) - _MAX_RUNNING)
    # A line for every slot, or everything below would jump as samples come and go.
    spare = min(int(settings.concurrency), _MAX_RUNNING + 1) - len(rows) if info.is_running else 0
    return [columns([*rows, *[(SPACE, [])] * spare])] if rows or spare > 0 else []


def _calibration(labelling: LabellingProgress, results: RunResults) -> list[RenderableType]:
    answers, given, is_blind = labelling
    if is_blind:
        how = f"Press {keys.key('label')} to label them. Until then, the judges' votes are hidden."
        return [paragraph(Span(f"You have labelled {len(given)} of {len(answers)} answers. {how}"))]
    judges = agreements(results, given)
    return [paragraph(span(one.judge, "code"), BREAK, Span(one.text)) for one in judges]


def _statistics(info: RunInfo, results: RunResults, metric: int) -> list[Section]:
    tally, judges = results.tally, info.manifest.judges
    cells = tally.cells()
    errors = [(Span(f"{n:,}", "warn"), [span(e)]) for e, n in tally.commonest_errors(_MAX_ERRORS)]
    checks = [
        (RESULT_GLYPHS["pass" if holds else "fail"], [span(claim), span(f"  {found}", "muted")])
        for claim, holds, found in ([] if info.is_running else results.checks())
    ]
    kappa = wording.kappa(*tally.kappa(len(judges)), len(judges))
    agreement = paragraph(
        span(", ".join(judges), "code"), BREAK, Span(f"Agreement (Fleiss' kappa): {kappa}")
    )
    rates = {c.cell: {n: tables.rate(r) for n, r in c.rates.items() if n != PASS} for c in cells}
    names = tables.column_names([*(c.rates for c in cells), *(c.amounts for c in cells)])
    others = names[1:] or names
    variants = _search_variants(cells) if info.manifest.kind == "search" else []
    return [
        ("Errors", [columns(errors)] if errors else []),
        ("Results by variant", [paragraph(Span(_TERMS, "muted")), _counts(cells), *variants]),
        *(_chart(results, cells, n) for n in dict.fromkeys([PASS, others[metric % len(others)]])),
        ("Checks that the run must meet", [columns(checks)] if checks else []),
        ("Rates, with 95% intervals", _grid(rates)),
        ("Medians, with quartiles", _grid(tables.medians(cells))),
        ("Index build", _grid(tables.builds(info.status))),
        ("Failure modes", _grid(tables.failure_modes(cells))),
        ("Judges", [agreement] if judges else []),
        ("Pass rate by kind of question", _grid(_by_group(cells, tally.groups()))),
    ]


def _search_variants(cells: Sequence[CellStats]) -> list[RenderableType]:
    # The pane opens faster without the search eval.
    from ....core.features.evals.search.variants import VARIANTS

    names = (one.cell for one in cells if one.cell in VARIANTS)
    return [paragraph(span(f"{name} {VARIANTS[name].summary}.", "muted")) for name in names]


def _counts(cells: Sequence[CellStats]) -> Grid:
    rows = []
    for one in cells:
        counts = zip((one.passes, one.failures, one.errors), RESULT_GLYPHS.values(), strict=True)
        numbers = [[Span(f"{n:,}", glyph.style if n else "muted")] for n, glyph in counts]
        rate = _value(*tables.rate(one.rates[PASS])) if one.rates else []
        rows.append([[span(one.cell)], *numbers, rate])
    return Grid(["", "pass", "fail", "error", "pass rate, 95% interval"], rows)


def _value(number: str = "", remark: str = "") -> Cell:
    return [Span(number, "strong"), Span(f" {remark}", "muted")] if remark else [Span(number)]


def _grid(table: tables.Table) -> list[RenderableType]:
    names = tables.column_names(table.values())
    rows = [
        [[span(title)], *(_value(*row.get(name, ())) for name in names)]
        for title, row in table.items()
        if row
    ]
    return [Grid(["", *(span(name).text for name in names)], rows)] if rows else []


def _by_group(cells: Sequence[CellStats], groups: Sequence[CellStats]) -> tables.Table:
    names = list(dict.fromkeys(one.group for one in groups))[:_MAX_GROUPS]
    table: tables.Table = {one.cell: {} for one in cells}
    for one in groups:
        if len(names) > 1 and one.group in names:
            table[one.cell][one.group] = wording.share(one.rates[PASS].value), f"of {one.samples:,}"
    return table


def _chart(results: RunResults, cells: Sequence[CellStats], name: str) -> Section:
    is_rate = any(name in one.rates for one in cells)
    text = wording.share if is_rate else partial(wording.number, name)
    rows = [
        (span(one.cell).text, means, text(means[-1]))
        for one in cells
        if (means := results.tally.trend(one.cell, name, _POINTS))
    ]
    top = 1 if is_rate else max(max(means) for _, means, _ in rows)
    title = "Running pass rate" if name == PASS else f"Running mean of {name}"
    return title, [Sparklines(rows, top)]


def _inputs(manifest: Manifest) -> RenderableType:
    hashes = manifest.data | manifest.prompts
    rows = [(span(name, "muted"), [span(f"hash {one[:16]}")]) for name, one in hashes.items()]
    return columns([(Span("started", "muted"), [span(wording.origin(manifest))]), *rows])
