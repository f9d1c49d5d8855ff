"""A PASS is given only by rules that were read whole."""

from ...model.entry import Problem
from ...system.errors import BadInput
from .matching import PASS, GateVerdict
from .rules import FOLDER, PREREQUISITES, Rules

_HARMLESS = ("front matter", "has no gap message")


def damage_of(rules: Rules) -> str:
    """The first fault that may have cost a rule, with its cure. Empty if there is none."""
    if rules.fallback_reason and not rules.is_absent:
        cure = "mend that, or drop --knowledge-base" if rules.is_named else f"mend {FOLDER}/"
        return f"{rules.fallback_reason}; {cure}"
    rows = [one for one in rules.broken_rows if not any(h in one.message for h in _HARMLESS)]
    return _with_cure(rows[0]) if rows else ""


def why_no_verdict(rules: Rules, verdict: GateVerdict) -> str:
    """Empty if the verdict stands. NOT_READY always does, as it lets nothing through."""
    if verdict.outcome.status != PASS:
        return ""
    if damage := damage_of(rules):
        return damage
    undefined = [check.id for check in verdict.checks if check.rule is None]
    if not (undefined and verdict.winner):
        return ""
    move = verdict.winner.transition
    cure = f"correct the id, or add its row to {PREREQUISITES.file}"
    return f"{move.path}:{move.line}: undefined prerequisite {undefined[0]!r}; {cure}"


def require_valid_rules(rules: Rules, verdict: GateVerdict) -> None:
    if reason := why_no_verdict(rules, verdict):
        raise BadInput(f"no verdict, as the rules could not be read whole: {reason}")


def _with_cure(row: Problem) -> str:
    return f"{row.path}:{row.line}: {row.message}; mend it, and run `ktw gate --lint`"
