"""The rows of the Evals pane's lists: runs, samples, changed results and filters."""

import json
from collections import Counter
from collections.abc import Sequence

from ....core.features.evals.runs import RunInfo
from ....core.features.evals.samples import MODES, Judgement, Key, Sample, SampleRef
from ....core.features.evals.scoring import wording
from ....core.features.evals.scoring.compare import ChangedResult, RepeatedResult
from ....core.features.evals.scoring.results import SampleFilter
from ....core.features.evals.storage.manifest import Counts
from ....widgets import glyphs
from ....widgets.charts import bar
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common.places import target
from ...common.spans import SPACE, dotted, heading, span, tick_row

RESULT_GLYPHS = {"pass": glyphs.PASSED, "fail": glyphs.FAILED, "error": glyphs.WARNING}
_OUTCOMES = {
    "running": glyphs.RUNNING,
    "checks met": glyphs.PASSED,
    "checks missed": glyphs.FAILED,
    "finished": glyphs.STOPPED._replace(style="accent"),
    "cancelled": glyphs.STOPPED,
    "stopped": glyphs.STOPPED._replace(style="warn"),
    "interrupted": glyphs.WARNING,
    "crashed": glyphs.WARNING._replace(style="bad"),
}
_ONLY = {"fail": "failures and errors", "error": "errors", "pass": "passes"}
_INDENT = Span("  ")
_BAR_WIDTH = 10
COMPARISON_ROW = Row([Line([Span("Pass rate by variant", "strong")])], target("variants", ""))


def outcome_of(info: RunInfo) -> Span:
    """For a calibration run only its state, since its checks would reveal the votes."""
    is_secret = info.manifest.is_calibration
    word = info.status.state if is_secret else wording.outcome(info.status)
    return Span(word, _OUTCOMES[word].style)


def outcome_glyph(info: RunInfo) -> Span:
    return _OUTCOMES[outcome_of(info).text]


def bar_parts(counts: Counts, *, is_blind: bool) -> list[tuple[float, Span]]:
    if is_blind:
        return [(counts.done, Span("━", "accent"))]
    return [
        (counts.passes, Span("━", "good")),
        (counts.failures, Span("╍", "bad")),
        (counts.errors, glyphs.WARNING),
    ]


def run_row(info: RunInfo, now: float) -> Row:
    _, manifest, status, export = info
    counts, is_blind = status.counts, manifest.is_calibration
    title = [outcome_glyph(info), SPACE, span(manifest.title, "strong")]
    progress = bar(bar_parts(counts, is_blind=is_blind), manifest.total, _BAR_WIDTH)
    tallies = zip(
        (counts.passes, counts.failures, counts.errors), RESULT_GLYPHS.values(), strict=True
    )
    about = dotted(
        outcome_of(info),
        Span(manifest.short_id, "muted"),
        Span(export, "code" if export == "exported" else "warn"),
    )
    numbers = [Span(f" {counts.done:,}/{manifest.total:,}")]
    numbers += [Span(f" {m.text}{n:,}", m.style) for n, m in tallies if n and not is_blind]
    started = [span(manifest.created_at[5:16].replace("T", " "), "muted")]
    lines = [Line(title), Line([_INDENT, *about]), Line([_INDENT, *progress, *numbers], started)]
    if slow := wording.slow_sample(status, now):
        lines.append(Line([_INDENT, Span(slow, "warn")]))
    if cause := counts.commonest_error if "in a row" in status.reason else status.reason:
        lines.append(Line([_INDENT, span(cause, "muted" if info.is_running else "warn")]))
    elif counts.commonest_error:
        lines.append(Line([_INDENT, span(counts.commonest_error, "warn")]))
    return Row(lines, target("run", manifest.id))


def sample_target(key: Key) -> str:
    return target("sample", json.dumps(key))


def sample_key(text: str) -> Key | None:
    kind, _, value = text.partition(":")
    return tuple(json.loads(value)) if kind == "sample" else None


def _where(sample: Sample) -> list[Span]:
    repeat = f"repeat {sample.repeat + 1}" * bool(sample.repeat)
    return [span(sample.cell, "code"), span(sample.group, "muted"), Span(repeat, "muted")]


def _sample_row(ref: SampleRef, sample: Sample, lead: Sequence[Span], about: Sequence[Span]) -> Row:
    lines = [
        Line([*lead, SPACE, span(sample.detail.question)]),
        Line([_INDENT, *dotted(*about)]),
    ]
    return Row(lines, sample_target(ref.key))


def sample_row(ref: SampleRef, sample: Sample) -> Row:
    cell, *rest = _where(sample)
    findings = [
        span(sample.error, "warn"),
        span(wording.label(ref.mode), "bad"),
        Span("judges disagree" * (len(set(ref.labels)) > 1), "warn"),
    ]
    return _sample_row(ref, sample, [RESULT_GLYPHS[ref.result]], [cell, *findings, *rest])


def blind_row(ref: SampleRef, sample: Sample, label: Judgement | None) -> Row:
    said = span(f"you: {wording.label(label.label)}") if label else Span("needs your label", "warn")
    lead = glyphs.LABELLED if label else glyphs.UNKNOWN._replace(style="muted")
    return _sample_row(ref, sample, [lead], [said, *_where(sample)])


def changed_row(change: ChangedResult, sample: Sample) -> Row:
    def text(side: RepeatedResult) -> str:
        return side.typical.result if side.samples == 1 else f"{side.passes}/{side.samples}"

    now = RESULT_GLYPHS[change.after.typical.result]
    arrow = Span(f"{text(change.before)} → {text(change.after)}", now.style)
    return _sample_row(change.after.typical, sample, [now], [arrow, *_where(sample)])


def only_name(only: str) -> str:
    return _ONLY.get(only) or ("disagreements" if only == "disagreement" else wording.label(only))


def filter_rows(refs: Sequence[SampleRef], chosen: SampleFilter, *, is_judged: bool) -> list[Row]:
    """Each count is what choosing it would list."""
    in_cell = SampleFilter(cell=chosen.cell).of(refs)
    rows = [heading("result")]
    for only in (*_ONLY, *(("disagreement", *MODES) if is_judged else ())):
        count = len(SampleFilter(only).of(in_cell))
        rows.append(
            tick_row(only_name(only), count, target("only", only), is_on=only == chosen.only)
        )
    counts = Counter(ref.cell for ref in SampleFilter(chosen.only).of(refs))
    rows.append(heading("variant"))
    for cell in sorted({ref.cell for ref in refs}):
        rows.append(tick_row(cell, counts[cell], target("cell", cell), is_on=cell == chosen.cell))
    return rows
