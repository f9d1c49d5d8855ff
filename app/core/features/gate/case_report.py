"""Running the saved test cases, and comparing their verdicts with those at a git revision."""

from typing import NamedTuple

from ...model.entry import Problem
from .cases import GateCase, load_suite
from .loader import RuleLoader
from .matching import GateOutcome
from .rule_errors import why_no_verdict
from .rules import Rules

Results = list[tuple[GateCase, GateOutcome]]


class CaseReport(NamedTuple):
    """The verdict of each test case under today's rules and, if asked, under earlier ones."""

    rules: Rules
    results: Results
    unreadable: list[Problem]
    has_rule_errors: bool
    revision: str | None
    earlier_rules: Rules | None
    before: dict[GateCase, GateOutcome]

    @property
    def failed(self) -> Results:
        return [(case, outcome) for case, outcome in self.results if not case.accepts(outcome)]

    @property
    def changed(self) -> Results:
        return [(case, now) for case, now in self.results if self.before.get(case, now) != now]


def run_cases(loader: RuleLoader, revision: str | None = None) -> CaseReport:
    earlier = None if revision is None else loader.at(revision)
    (cases, unreadable), rules = load_suite(loader.root), loader.with_family()
    own = (one for one in rules.all_sets if not one.is_absent)
    has_errors, results = any(one.fallback_reason or one.broken_rows for one in own), []
    for case in cases:
        results.append((case, (verdict := case.verdict(rules)).outcome))
        has_errors |= bool(why_no_verdict(rules.for_path(case.path), verdict))
    before = {case: case.verdict(earlier).outcome for case in cases} if earlier else {}
    return CaseReport(rules, results, unreadable, has_errors, revision, earlier, before)
