"""Eval runs and samples as lines and as JSON."""

import time

from ...core.features.evals.forecast import Forecast
from ...core.features.evals.runs import RunInfo
from ...core.features.evals.samples import Sample
from ...core.features.evals.scoring import wording
from ...core.features.evals.scoring.results import RunResults
from ...core.features.evals.scoring.summary import summary_text
from ...core.features.evals.scoring.tally import CellStats
from ...core.system.text import printable, shorten
from ..reply import Block, Reply

_MAX_QUESTION = 120


def run_line(info: RunInfo) -> str:
    _, manifest, status, export = info
    parts = [manifest.short_id, manifest.title, wording.outcome(status), *_totals(info), export]
    return wording.dotted(*parts, status.reason or status.counts.commonest_error)


def progress_line(info: RunInfo) -> str:
    _, manifest, status, _ = info
    now = time.time()
    timing = wording.slow_sample(status, now), wording.time_left(status, manifest.total, now)
    return wording.dotted(manifest.short_id, status.reason, *_totals(info), *timing)


def _totals(info: RunInfo) -> tuple[str, str]:
    status = info.status
    return wording.counts(status.counts, info.manifest.total), wording.cost(status, info.budget)


def run_json(info: RunInfo) -> dict[str, object]:
    run, manifest, status, export = info
    now = time.time()
    return {
        **manifest.model_dump(include={"id", "kind", "title", "created_at", "total"}),
        **status.model_dump(include={"state", "reason", "passed", "cut_short"}),
        **status.counts.model_dump(),
        "cost": status.cost,
        "budget": info.budget,
        "running": [{"case": f.case, "cell": f.cell, "age": now - f.since} for f in status.flights],
        "exported": export == "exported",
        "folder": str(run.folder),
    }


def state_reply(info: RunInfo) -> Reply:
    return Reply([run_line(info)], lambda: run_json(info))


def forecast_reply(forecast: Forecast) -> Reply:
    totals = {"requests": forecast.requests, "cost": forecast.cost}
    return Reply(
        forecast.lines(), lambda: forecast._asdict() | totals, text_notes=["nothing was started"]
    )


def report(info: RunInfo) -> Reply:
    """A run's summary. The exit code says whether it met its checks."""
    results = RunResults(info.run).read()
    run, manifest, status, _ = info = info.recounted(results)
    tally, notes = results.tally, []
    if run.is_private and status.state not in ("running", "finished"):
        flags = " --retry-errors" * bool(status.counts.errors)
        flags += " --budget USD" * info.is_out_of_budget
        notes.append(f"continue with `ktw eval resume {manifest.short_id}{flags}`")

    def as_json() -> dict[str, object]:
        return run_json(info) | {
            "cells": [_stats(one, facts=status.facts.get(one.cell, {})) for one in tally.cells()],
            "groups": [_stats(one, group=one.group) for one in tally.groups()],
            "checks": results.checks(),
            "kappa": tally.kappa(len(manifest.judges))[0],
            "notes": wording.remarks(manifest, status),
            "warnings": results.warnings,
            "manifest": manifest,
        }

    summary = Block(summary_text(results, status, escape=printable).rstrip())
    return Reply([summary], as_json, notes, code=0 if status.passed else 1)


def _stats(stats: CellStats, **more: object) -> dict[str, object]:
    fields = {name: value for name, value in stats._asdict().items() if name != "group"}
    return {"cell": stats.cell, "samples": stats.samples} | fields | more


def sample_line(sample: Sample) -> str:
    parts = [sample.case, sample.cell, sample.result, wording.label(sample.mode)]
    parts += [shorten(sample.detail.question, _MAX_QUESTION), sample.error]
    if sample.result != "pass" and (wanted := [i for i in sample.detail.expected if i.entry]):
        more = f" and {len(wanted) - 1:,} more" * (len(wanted) > 1)
        parts.append(f"expected {wanted[0].entry} ({wanted[0].text}){more}")
    return wording.dotted(*parts)


def warnings(messages: list[str]) -> list[str]:
    return [f"warning: {message}" for message in messages]
