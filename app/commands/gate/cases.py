"""The output of `ktw gate --save` and `ktw gate --cases`."""

from collections.abc import Iterator

from ...core.features.gate.case_report import CaseReport
from ...core.features.gate.cases import GateCase, SavedCase
from ...core.model.entry import Problem
from ...core.system.text import counted, shorten
from .. import formats
from ..context import Context
from ..reply import Reply
from .warnings import rule_warnings


def cases_reply(context: Context, result: SavedCase | CaseReport) -> Reply:
    if isinstance(result, SavedCase):
        case, _, rules, notes = result
        shared = {"notes": notes, "root": context.root, "warnings": rules.broken_rows}
        return Reply(
            [formats.problem_line(context, Problem(case.path, 0, result.message))],
            lambda: _case_json(case) | shared,
            notes=[*notes, *rule_warnings(context, rules)],
        )
    rule_sets = filter(None, (*result.rules.all_sets, result.earlier_rules))
    return Reply(
        _report_lines(context, result),
        lambda: _report_json(context, result),
        notes=[
            *formats.warnings_of(context, result.unreadable),
            *(warning for rules in rule_sets for warning in rule_warnings(context, rules)),
        ],
        code=1 if result.failed or result.unreadable or result.has_rule_errors else 0,
    )


def _report_lines(context: Context, report: CaseReport) -> Iterator[str]:
    def line(case: GateCase, remark: str) -> str:
        message = f"“{shorten(case.input, 100)}” {remark}"
        return formats.problem_line(context, Problem(case.path, case.line, message))

    for case, now in report.failed:
        yield f"FAIL {line(case, f'is {now}, expected {case.expected}')}"
    for case, now in report.changed:
        yield f"CHANGED {line(case, f'is {now}, was {report.before[case]}')}"
    summary = f"{counted(len(report.results), 'case')}, {len(report.failed)} failed"
    if report.unreadable:
        summary += f", {len(report.unreadable)} more unreadable"
    if report.earlier_rules:
        summary += f", {len(report.changed)} changed since {report.revision}"
    yield summary + "; but the rule files have errors" * report.has_rule_errors


def _report_json(context: Context, report: CaseReport) -> dict[str, object]:
    broken_rows = (row for rules in report.rules.all_sets for row in rules.broken_rows)
    return {
        "total": len(report.results),
        "failed": len(report.failed),
        "unreadable": len(report.unreadable),
        "changed": len(report.changed) if report.earlier_rules else None,
        "cases": [
            {
                **_case_json(case),
                "actual": outcome.json(),
                "holds": case.accepts(outcome),
                "before": report.before[case].json() if report.before else None,
            }
            for case, outcome in report.results
        ],
        "governance_source": report.rules.source,
        "root": context.root,
        "warnings": [*broken_rows, *report.unreadable],
    }


def _case_json(case: GateCase) -> dict[str, object]:
    return case._asdict() | {"expected": case.expected.json()}
