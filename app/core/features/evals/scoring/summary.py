"""`summary.md`. Its tables are padded, so it reads as well in a terminal as rendered."""

import re
from collections.abc import Callable, Sequence

from ....system.text import printable
from ..storage.manifest import RunStatus
from . import wording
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
    budget = status.changed.get("budget", manifest.settings.budget)
    state = ": ".join(filter(None, [wording.outcome(status).capitalize(), status.reason]))
    totals = [wording.counts(tally.counts, manifest.total), wording.duration(status.seconds)]
    facts = [
        state,
        " · ".join(filter(None, [*totals, wording.cost(status, budget)])),
        f"Run {manifest.id} · {wording.origin(manifest)}",
        *results.warnings,
    ]
    if manifest.judges:
        value = wording.kappa(*tally.kappa(len(manifest.judges)), len(manifest.judges))
        facts.append(f"Judged by {', '.join(manifest.judges)}. Fleiss' kappa: {value}")
    checks = [[c.claim, "yes" if c.holds else "NO", c.found] for c in results.checks()]
    errors = [[f"{count:,}", error] for error, count in tally.commonest_errors(_MAX_ERRORS)]
    hashes = [[name, value] for name, value in (manifest.data | manifest.prompts).items()]
    by_kind = _rates(groups, "kind") if len({one.group for one in groups}) > 1 else []
    tables = {
        "Checks": [["check", "holds", "found"], *checks],
        "Rates, with 95% intervals; errors stay in the denominator": _rates(cells),
        "Medians, with interquartile ranges; errors left out": _amounts(cells),
        "Preparation": _facts(status),
        "Failure modes": _modes(cells),
        "Rates by kind of question": by_kind,
        "Medians by kind of question": _amounts(groups) if by_kind else [],
        "Commonest errors": [["samples", "error"], *errors],
        "Inputs": [["name", "SHA-256"], *hashes],
    }
    parts = [f"# {escape(manifest.title)}", _bullets(facts, escape)]
    parts += [f"## {name}\n\n{_table(rows, escape)}" for name, rows in tables.items() if rows[1:]]
    if remarks := wording.remarks(manifest, status):
        parts.append(f"## Notes\n\n{_bullets(remarks, escape)}")
    return "\n\n".join(parts) + "\n"


def _rates(rows: Sequence[CellStats], grouping: str = "") -> list[list[str]]:
    names = list(dict.fromkeys(name for row in rows for name in row.rates))
    header = ["cell", "samples", "passed", "failed", "errors"]
    table = [
        [grouping] * bool(grouping) + header + ["pass rate" if n == PASS else n for n in names]
    ]
    for row in rows:
        counts = [f"{n:,}" for n in (row.samples, row.passes, row.failures, row.errors)]
        rates = [row.rates.get(name) for name in names]
        shown = [f"{wording.share(r.value)} ({wording.interval(r)})" if r else "" for r in rates]
        table.append([row.group] * bool(grouping) + [row.cell, *counts, *shown])
    return table


def _amounts(rows: Sequence[CellStats]) -> list[list[str]]:
    return _by_cell(
        {
            " · ".join(filter(None, [row.group, row.cell])): {
                name: f"{wording.number(name, one.median)} ({wording.quartiles(name, one)})"
                for name, one in row.amounts.items()
            }
            for row in rows
        }
    )


def _facts(status: RunStatus) -> list[list[str]]:
    return _by_cell(
        {
            cell: {name: wording.number(name, value) for name, value in facts.items()}
            for cell, facts in status.facts.items()
        }
    )


def _modes(rows: Sequence[CellStats]) -> list[list[str]]:
    modes = sorted({mode for row in rows for mode in row.modes})
    return _by_cell(
        {row.cell: {wording.label(m): f"{row.modes.get(m, 0):,}" for m in modes} for row in rows}
    )


def _by_cell(values: dict[str, dict[str, str]]) -> list[list[str]]:
    names = list(dict.fromkeys(name for row in values.values() for name in row))
    rows = [[cell, *(row.get(name, "") for name in names)] for cell, row in values.items() if row]
    return [["cell", *names], *rows]


def _bullets(lines: Sequence[str], escape: _Escape) -> str:
    return "\n".join(f"- {escape(line)}" for line in lines)


def _table(rows: Sequence[Sequence[str]], escape: _Escape) -> str:
    header, *body = [[escape(text) for text in row] for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(header, *body, strict=True)]
    lines = [header, ["-" * width for width in widths], *body]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
