"""A run as a page: its progress, what is in flight, its cells, and charts of their metrics."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.console import RenderableType

from ....core.features.evals.runs import RunInfo
from ....core.features.evals.scoring import wording
from ....core.features.evals.scoring.results import RunResults
from ....core.features.evals.scoring.tally import PASS, CellStats
from ....core.features.evals.sharing.labels import Agreement
from ....core.system.text import printable, shorten
from ....widgets import glyphs
from ....widgets.charts import Cell, Gauge, Grid, Sparklines
from ....widgets.document import columns, paragraph
from ....widgets.styled_text import Span
from ...common import keys
from ...common.spans import BREAK, SPACE, dotted, span
from ...pages.page import Page, Pair
from .rows import HUNG_SECONDS, RESULT_MARKS, bar_parts, outcome_mark, outcome_of

_POINTS = 120
_MAX_FLIGHTS, _MAX_ERRORS, _MAX_GROUPS = 8, 5, 12

Section = tuple[str, Sequence[RenderableType]]


class Calibration(NamedTuple):
    labelled: int
    answers: int
    agreements: Sequence[Agreement]
    is_blind: bool


def run_page(
    info: RunInfo,
    results: RunResults,
    calibration: Calibration | None,
    metric: int,
    now: float,
) -> Page:
    _, manifest, status, _ = info
    is_blind = bool(calibration and calibration.is_blind)
    is_read = results.share_read >= 1
    sections: list[Section] = [("Calibration", _calibration(calibration))] if calibration else []
    if not is_read:
        sections.append(("Reading its samples", [Gauge([(results.share_read, Span("━"))], 1)]))
    elif status.counts.done and not is_blind:
        sections += _figures(info, results, metric)
    sections.insert(bool(calibration), ("In flight", _flights(info, now)))
    notes = [*results.warnings, *wording.remarks(manifest, status)]
    sections.append(
        ("Notes", [columns([(Span("·", "muted"), [span(n)]) for n in notes])] * bool(notes))
    )
    sections.append(("Inputs", [_inputs(info)]))
    blocks = _progress(info, now, is_blind=is_blind)
    for title, parts in sections:
        blocks += [paragraph(), paragraph(span(title, "strong accent")), *parts] if parts else []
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
    told = f"{counts.done:,} of {total:,}" if is_blind else wording.counts(counts, total)
    blocks: list[RenderableType] = [
        paragraph(span(manifest.title, "strong"), BREAK, outcome_mark(info), SPACE, *state),
        Gauge(bar_parts(counts, is_blind=is_blind), total),
        paragraph(Span(told)),
    ]
    if budget := info.budget:
        blocks.append(
            Gauge([(status.cost, Span("━", "warn" if status.cost >= budget else "code"))], budget)
        )
    if cost := wording.cost(status, budget):
        blocks.append(paragraph(Span(cost)))
    return blocks


def _flights(info: RunInfo, now: float) -> list[RenderableType]:
    flights = sorted(info.status.flights, key=lambda flight: flight.since)
    limit = info.status.changed.get("timeout", info.manifest.settings.timeout)
    rows: list[Pair] = []
    for _, cell, question, since in flights[:_MAX_FLIGHTS]:
        age = wording.duration(now - since)
        is_slow = now - since >= HUNG_SECONDS
        label = (
            Span(glyphs.warning(f"{age} of {wording.duration(limit)}"), "warn")
            if is_slow
            else Span(age)
        )
        rows.append((label, [span(cell, "code"), SPACE, span(shorten(question, 60), "muted")]))
    if flights[_MAX_FLIGHTS:]:
        rows.append((Span(""), [Span(f"and {len(flights) - _MAX_FLIGHTS} more", "muted")]))
    # A line for every slot, or all that is below would jump as samples come and go.
    slots = int(info.status.changed.get("concurrency", info.manifest.settings.concurrency))
    spare = min(slots, _MAX_FLIGHTS + 1) - len(rows) if info.is_running else 0
    return [columns([*rows, *[(SPACE, [])] * spare])] if rows or spare > 0 else []


def _calibration(calibration: Calibration) -> list[RenderableType]:
    labelled, answers, agreements, is_blind = calibration
    if is_blind:
        how = f"Press {keys.key('label')} to label them. The votes are hidden until then."
        return [paragraph(Span(f"You have labelled {labelled} of {answers} answers. {how}"))]
    return [paragraph(span(one.judge, "code"), BREAK, Span(one.text)) for one in agreements]


def _figures(info: RunInfo, results: RunResults, metric: int) -> list[Section]:
    tally, judges = results.tally, info.manifest.judges
    cells = tally.cells()
    errors = [(Span(f"{n:,}", "warn"), [span(e)]) for e, n in tally.commonest_errors(_MAX_ERRORS)]
    checks = [
        (RESULT_MARKS["pass" if holds else "fail"], [span(claim), span(f"  {found}", "muted")])
        for claim, holds, found in ([] if info.is_running else results.checks())
    ]
    kappa = wording.kappa(*tally.kappa(len(judges)), len(judges))
    modes = sorted({mode for cell in cells for mode in cell.modes})
    by_mode = [[[span(c.cell)], *([Span(f"{c.modes.get(m, 0):,}")] for m in modes)] for c in cells]
    names = list(
        dict.fromkeys([n for c in cells for n in c.rates] + [n for c in cells for n in c.amounts])
    )
    others = names[1:] or names
    return [
        ("Errors", [columns(errors)] if errors else []),
        ("Cells", [_counts(cells)]),
        *(_chart(results, cells, n) for n in dict.fromkeys([PASS, others[metric % len(others)]])),
        ("Checks", [columns(checks)] if checks else []),
        ("Rates, with 95% intervals", _table(cells, {c.cell: _rates(c, PASS) for c in cells})),
        ("Medians, with quartiles", _table(cells, {c.cell: _amounts(c) for c in cells})),
        ("Preparation", _table(cells, _facts(info))),
        ("Failure modes", [Grid(["", *map(_mode_name, modes)], by_mode)] if modes else []),
        (
            "Judges",
            [paragraph(span(", ".join(judges), "code"), Span(f"\nFleiss' kappa {kappa}"))]
            * bool(judges),
        ),
        ("Pass rate by kind", _by_group(cells, tally.groups())),
    ]


def _mode_name(mode: str) -> str:
    return span(wording.label(mode)).text


def _counts(cells: Sequence[CellStats]) -> Grid:
    rows = []
    for one in cells:
        counts = zip((one.passes, one.failures, one.errors), RESULT_MARKS.values(), strict=True)
        numbers = [[Span(f"{n:,}", ref.style if n else "muted")] for n, ref in counts]
        rows.append([[span(one.cell)], *numbers, _rates(one).get(PASS, [])])
    return Grid(["", "pass", "fail", "error", "rate, 95% interval"], rows)


def _rates(one: CellStats, but: str = "") -> dict[str, Cell]:
    return {
        name: [Span(wording.share(r.value), "strong"), Span(f" {wording.interval(r)}", "muted")]
        for name, r in one.rates.items()
        if name != but
    }


def _amounts(one: CellStats) -> dict[str, Cell]:
    return {
        name: [
            Span(wording.number(name, spread.median), "strong"),
            Span(f" {wording.quartiles(name, spread)}", "muted"),
        ]
        for name, spread in one.amounts.items()
    }


def _facts(info: RunInfo) -> dict[str, dict[str, Cell]]:
    return {
        cell: {name: [Span(wording.number(name, value))] for name, value in facts.items()}
        for cell, facts in info.status.facts.items()
    }


def _table(cells: Sequence[CellStats], values: dict[str, dict[str, Cell]]) -> list[RenderableType]:
    names = list(dict.fromkeys(name for row in values.values() for name in row))
    shown = [one.cell for one in cells if values.get(one.cell)]
    rows = [[[span(cell)], *(values[cell].get(name, []) for name in names)] for cell in shown]
    return [Grid(["", *(span(name).text for name in names)], rows)] if rows else []


def _by_group(cells: Sequence[CellStats], groups: Sequence[CellStats]) -> list[RenderableType]:
    names = list(dict.fromkeys(one.group for one in groups))[:_MAX_GROUPS]
    values: dict[str, dict[str, Cell]] = {one.cell: {} for one in cells}
    for one in groups:
        if one.group in names[: len(names) * (len(names) > 1)]:
            share = Span(wording.share(one.rates[PASS].value), "strong")
            values[one.cell][one.group] = [share, Span(f" of {one.samples:,}", "muted")]
    return _table(cells, values)


def _chart(results: RunResults, cells: Sequence[CellStats], name: str) -> Section:
    is_rate = any(name in one.rates for one in cells)
    rows = [
        (
            span(one.cell).text,
            means,
            wording.share(means[-1]) if is_rate else wording.number(name, means[-1]),
        )
        for one in cells
        if (means := results.tally.trend(one.cell, name, _POINTS))
    ]
    top = 1 if is_rate else max(max(means) for _, means, _ in rows)
    title = "Running pass rate" if name == PASS else f"Running mean of {name}"
    return title, [Sparklines(rows, top)]


def _inputs(info: RunInfo) -> RenderableType:
    manifest = info.manifest
    hashes = [
        (span(n, "muted"), [span(h[:16])]) for n, h in (manifest.data | manifest.prompts).items()
    ]
    return columns([(Span("made", "muted"), [span(wording.origin(manifest))]), *hashes])
