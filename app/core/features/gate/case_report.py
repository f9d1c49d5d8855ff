"""Running the saved test cases, and comparing their verdicts with those at a git revision."""

from typing import NamedTuple

from ...model.entry import Problem
from ...system.errors import NotFound
from .cases import FOLDER, CaseResult, GateCase, load_suite
from .loader import RuleLoader
from .matching import GateOutcome
from .rule_errors import why_no_verdict
from .rules import Rules


class CaseReport(NamedTuple):
    """How the test cases did under today's rules and, if asked, under those at `revision`."""

    rules: Rules
    results: list[CaseResult]
    unreadable: list[Problem]
    has_rule_errors: bool
    revision: str | None
    earlier_rules: Rules | None
    before: dict[GateCase, GateOutcome]

    @property
    def failed(self) -> list[CaseResult]:
        return [one for one in self.results if not one.passes]

    @property
    def changed(self) -> list[CaseResult]:
        return [one for one in self.results if self.before and self.before[one.case] != one.outcome]


def run_cases(loader: RuleLoader, revision: str | None) -> CaseReport:
    earlier = None if revision is None else loader.at(revision)
    suite = load_suite(loader.root)
    if not suite.cases and not suite.problems:
        raise NotFound(f"{FOLDER}/ has no cases; save one with `ktw gate TEXT --save`")
    rules = loader.with_family()
    has_errors = any(
        (one.fallback_reason or one.broken_rows) and not one.is_absent for one in rules.all_sets
    ) or any(why_no_verdict(rules.for_path(one.path), one.verdict(rules)) for one in suite.cases)
    before = dict(suite.run(earlier)) if earlier else {}
    results = suite.run(rules)
    return CaseReport(rules, results, suite.problems, has_errors, revision, earlier, before)
