"""`ktw gate --save` and `ktw gate --cases`"""

from argparse import Namespace

from ..core.features.gate import cases
from ..core.features.gate.damage import require_whole, why_withheld
from ..core.features.gate.matching import (
    NOT_READY,
    UNKNOWN_MODE,
    GateOutcome,
    evaluate,
    with_context,
)
from ..core.features.gate.rulebook import Rulebook
from ..core.model.entry import Problem
from ..core.system.errors import BadInput, NotFound
from ..core.system.masking import Masker
from ..core.system.text import counted, printable, shorten
from . import formats, output
from .gate_warnings import shared_json, warn


def save(rulebook: Rulebook, options: Namespace) -> int:
    root, rules, context = rulebook.root, rulebook.with_family(), options.context or ""
    verdict = evaluate(rules, with_context(options.text, context))
    require_whole(rules, verdict)
    outcome = verdict.outcome
    if options.expect == NOT_READY and outcome.target == UNKNOWN_MODE:
        raise BadInput("the sentence states no move, so nothing is checked; reword it")
    expected = outcome._replace(status=options.expect or outcome.status)
    masker = Masker()
    case, before = cases.save_case(root, options.text, context, expected, masker, rules)
    for note in masker.notes():
        output.note(note)
    if options.json:
        output.document(
            _case_json(case) | {"notes": masker.notes()} | shared_json(root, rules.broken_rows)
        )
    else:
        saved = Problem(case.path, 0, cases.saved_message(case, before))
        output.lines([formats.problem_line(saved, root)])
    warn(root, rules)
    return 0


def run_suite(rulebook: Rulebook, options: Namespace) -> int:
    root = rulebook.root
    earlier = None if options.against is None else rulebook.at(options.against)
    suite = cases.load_suite(root)
    if not suite.cases and not suite.problems:
        raise NotFound(f"{cases.FOLDER}/ has no cases; save one with `ktw gate TEXT --save`")
    rules = rulebook.with_family()
    results = suite.run(rules)
    before = dict(suite.run(earlier)) if earlier else {}
    changed = [(case, now) for case, now in results if before.get(case, now) != now]
    failed = [result for result in results if not result.holds]

    def line(label: str, case: cases.GateCase, remark: str) -> str:
        found = Problem(case.path, case.line, f"“{shorten(case.input, 100)}” {remark}")
        return f"{label} {formats.problem_line(found, root)}"

    used = list(rules.family.values()) or [rules]
    are_whole = all(one.is_absent or not (one.fallback_reason or one.broken_rows) for one in used)
    are_whole &= not any(
        why_withheld(rules.for_path(case.path), case.verdict(rules)) for case in suite.cases
    )
    if options.json:
        output.document(
            {
                "total": len(results),
                "failed": len(failed),
                "unreadable": len(suite.problems),
                "changed": len(changed) if earlier else None,
                "cases": [_result_json(result, before.get(result.case)) for result in results],
                "governance_source": rules.source,
                **shared_json(
                    root, [*(p for one in used for p in one.broken_rows), *suite.problems]
                ),
            }
        )
    else:
        since = options.against
        output.lines(line("FAIL", c, f"is {now}, expected {c.expected}") for c, now in failed)
        output.lines(line("CHANGED", c, f"is {now}, was {before[c]}") for c, now in changed)
        summary = f"{counted(len(results), 'case')}, {len(failed)} failed"
        summary += f", {len(suite.problems)} more unreadable" * bool(suite.problems)
        summary += f", {len(changed)} changed since {since}" * bool(earlier)
        summary += "; but the rules could not be read whole" * (not are_whole)
        output.lines([printable(summary)])
    formats.warn_of(suite.problems, root)
    for one in filter(None, (*used, earlier)):
        warn(root, one)
    return 1 if failed or suite.problems or not are_whole else 0


def _case_json(case: cases.GateCase) -> dict[str, object]:
    return case._asdict() | {"expected": case.expected.json()}


def _result_json(result: cases.Result, before: GateOutcome | None) -> dict[str, object]:
    return _case_json(result.case) | {
        "actual": result.outcome.json(),
        "holds": result.holds,
        "before": before and before.json(),
    }
