"""Runs and samples as lines and as JSON."""

import time

from ..core.features.evals import pacing, wording
from ..core.features.evals.results import RunResults
from ..core.features.evals.runs import Standing
from ..core.features.evals.samples import Sample
from ..core.features.evals.summary import summary_text
from ..core.features.evals.tally import Figures
from ..core.system.text import printable, shorten
from . import output

_SLOW_SECONDS = 10
_MAX_QUESTION = 120


def run_line(standing: Standing) -> str:
    _, manifest, status, export = standing
    parts = [manifest.short_id, manifest.title, wording.outcome(status)]
    parts += [wording.counts(status.counts, manifest.total), wording.cost(status, standing.budget)]
    parts += [export, status.reason or status.counts.commonest_error]
    return printable(" · ".join(filter(None, parts)))


def progress_line(standing: Standing) -> str:
    _, manifest, status, _ = standing
    now, done = time.time(), status.counts.done
    left = pacing.seconds_left(status.began, done, manifest.total, now)
    oldest = max((now - flight.since for flight in status.flights), default=0)
    parts = [manifest.short_id, status.reason, wording.counts(status.counts, manifest.total)]
    parts += [wording.cost(status, standing.budget)]
    parts += [f"a sample has run {wording.duration(oldest)}"] * (oldest > _SLOW_SECONDS)
    parts += ["" if left is None else f"{wording.duration(left)} left"]
    return " · ".join(filter(None, parts))


def run_json(standing: Standing) -> dict[str, object]:
    run, manifest, status, export = standing
    now = time.time()
    return {
        **manifest.model_dump(include={"id", "kind", "title", "created_at", "total"}),
        **status.model_dump(include={"state", "reason", "passed", "cut_short"}),
        **status.counts.model_dump(),
        "cost": status.cost,
        "budget": standing.budget,
        "running": [{"case": f.case, "cell": f.cell, "age": now - f.since} for f in status.flights],
        "exported": export == "exported",
        "folder": str(run.folder),
    }


def tell(standing: Standing, *, as_json: bool) -> None:
    if as_json:
        output.document(run_json(standing))
    else:
        output.lines([run_line(standing)])


def report(standing: Standing, *, as_json: bool) -> int:
    """Returns the exit code."""
    results = RunResults(standing.run).read()
    run, manifest, status, _ = standing = standing.counted(results)
    if as_json:
        cells = results.tally.cells()
        found = {
            "cells": [_figures(one) | {"facts": status.facts.get(one.cell, {})} for one in cells],
            "groups": [_figures(one) | {"group": one.group} for one in results.tally.groups()],
            "checks": [check._asdict() for check in results.checks()],
            "kappa": results.tally.kappa(len(manifest.judges))[0],
            "notes": wording.remarks(manifest, status),
            "warnings": results.warnings,
            "manifest": manifest.model_dump(),
        }
        output.document(run_json(standing) | found)
    else:
        output.lines([summary_text(results, status, escape=printable).rstrip()])
    if run.is_private and status.state not in ("running", "finished"):
        retry = " --retry-errors" * bool(status.counts.errors)
        budget = " --budget USD" * standing.is_out_of_budget
        output.note(f"`ktw eval resume {manifest.short_id}{retry}{budget}` goes on")
    return 0 if status.passed else 1


def _figures(one: Figures) -> dict[str, object]:
    return {
        "cell": one.cell,
        "samples": one.samples,
        "passes": one.passes,
        "failures": one.failures,
        "errors": one.errors,
        "rates": {name: rate._asdict() for name, rate in one.rates.items()},
        "amounts": {name: spread._asdict() for name, spread in one.amounts.items()},
        "modes": one.modes,
    }


def sample_line(sample: Sample) -> str:
    parts = [sample.case, sample.cell, sample.result, wording.label(sample.mode)]
    parts += [shorten(sample.detail.question, _MAX_QUESTION), sample.error]
    if sample.result != "pass" and (wanted := [i for i in sample.detail.expected if i.entry]):
        more = f" and {len(wanted) - 1:,} more" * (len(wanted) > 1)
        parts.append(f"expected {wanted[0].entry} ({wanted[0].text}){more}")
    return printable(" · ".join(filter(None, parts)))
