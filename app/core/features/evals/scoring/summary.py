"""A run's `summary.md`. Its tables are padded, so that it reads well in a terminal too."""

import re
from collections.abc import Callable, Sequence

from ....system.text import printable
from ..storage.manifest import RunStatus
from . import tables, wording
from .results import RunResults
from .tally import PASS, CellStats

_MAX_ERRORS = 10
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|(?<=\d)[.)](?= )")
_Escape = Callable[[str], str]


def _literal(text: str) -> str:
    return _MARKUP.sub(lambda found: f"\\{found[0]}", printable(text))


def summary_text(results: RunResults, status: RunStatus, *, escape: _Escape = _literal) -> str:
    manifest, tally = results.run.manifest, results.tally
    cells, groups = tally.cells(), tally.groups()
    state = ": ".join(filter(None, [wording.outcome(status).capitalize(), status.reason]))
    totals = [wording.counts(tally.counts, manifest.total), wording.duration(status.seconds)]
    facts = [
        state,
        wording.dotted(*totals, wording.cost(status, status.settings(manifest).budget)),
        f"Run {manifest.id} · {wording.origin(manifest)}",
        *results.warnings,
    ]
    if manifest.judges:
        value = wording.kappa(*tally.kappa(len(manifest.judges)), len(manifest.judges))
        facts.append(f"Judged by {', '.join(manifest.judges)}. Agreement (Fleiss' kappa): {value}")
    checks = [[c.claim, "yes" if c.holds else "NO", c.found] for c in results.checks()]
    errors = [[f"{count:,}", error] for error, count in tally.commonest_errors(_MAX_ERRORS)]
    hashes = [[name, value] for name, value in (manifest.data | manifest.prompts).items()]
    by_kind = _rates(groups, "kind") if len({one.group for one in groups}) > 1 else []
    sections = {
        "Checks that the run must meet": [["check", "met", "found"], *checks],
        "Rates, with 95% intervals; errors count as not passed": _rates(cells),
        "Medians, with interquartile ranges; errors left out": _rows(tables.medians(cells)),
        "Index build": _rows(tables.builds(status)),
        "Failure modes": _rows(tables.failure_modes(cells)),
        "Rates by kind of question": by_kind,
        "Medians by kind of question": _rows(tables.medians(groups)) if by_kind else [],
        "Most common errors": [["samples", "error"], *errors],
        "Inputs": [["name", "SHA-256"], *hashes],
    }
    parts = [f"# {escape(manifest.title)}", _bullets(facts, escape)]
    parts += [
        f"## {name}\n\n{text_table(rows, escape)}" for name, rows in sections.items() if rows[1:]
    ]
    if remarks := wording.remarks(manifest, status):
        parts.append(f"## Notes\n\n{_bullets(remarks, escape)}")
    return "\n\n".join(parts) + "\n"


def _rates(rows: Sequence[CellStats], grouping: str = "") -> list[list[str]]:
    names = tables.column_names(row.rates for row in rows)
    header = [grouping] * bool(grouping) + ["variant", "samples", "passed", "failed", "errors"]
    table = [header + ["pass rate" if name == PASS else name for name in names]]
    for row in rows:
        counts = [f"{n:,}" for n in (row.samples, row.passes, row.failures, row.errors)]
        shown = [_text(*tables.rate(row.rates[n])) if n in row.rates else "" for n in names]
        table.append([row.group] * bool(grouping) + [row.cell, *counts, *shown])
    return table


def _rows(table: tables.Table) -> list[list[str]]:
    names = tables.column_names(table.values())
    rows = [[at, *(_text(*row.get(n, ())) for n in names)] for at, row in table.items() if row]
    return [["variant", *names], *rows]


def _text(number: str = "", between: str = "") -> str:
    return f"{number} ({between})" if between else number


def _bullets(lines: Sequence[str], escape: _Escape) -> str:
    return "\n".join(f"- {escape(line)}" for line in lines)


def text_table(rows: Sequence[Sequence[str]], escape: _Escape) -> str:
    header, *body = [[escape(text) for text in row] for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(header, *body, strict=True)]
    lines = [header, ["-" * width for width in widths], *body]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
