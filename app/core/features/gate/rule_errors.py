"""Errors in the rule files. While there is one, the gate gives no PASS."""

from ...system.errors import BadInput
from .matching import PASS, GateVerdict
from .rules import FOLDER, PREREQUISITES, Rules

_HARMLESS = ("front matter", "has no gap message")


def why_no_verdict(rules: Rules, verdict: GateVerdict) -> str:
    """The first error and how to fix it, or empty. NOT_READY stands, as it lets nothing through."""
    if verdict.outcome.status != PASS:
        return ""
    if rules.fallback_reason and not rules.is_absent:
        fix = "fix that, or leave out --knowledge-base" if rules.is_named else f"fix {FOLDER}/"
        return f"{rules.fallback_reason}; {fix}"
    for path, line, message in rules.broken_rows:
        if not any(harmless in message for harmless in _HARMLESS):
            return f"{path}:{line}: {message}; fix it, and run `ktw gate --lint`"
    if not (verdict.undefined and verdict.winner):
        return ""
    transition, name = verdict.winner.transition, verdict.undefined[0]
    fix = f"correct the id, or add its row to {PREREQUISITES.file}"
    return f"{transition.path}:{transition.line}: undefined prerequisite {name!r}; {fix}"


def require_valid_rules(rules: Rules, verdict: GateVerdict) -> None:
    if reason := why_no_verdict(rules, verdict):
        raise BadInput(f"no verdict, because the rule files have errors: {reason}")
