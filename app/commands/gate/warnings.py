"""What every form of `ktw gate` says about the rules that it used."""

from ...core.features.gate.rules import MINIMAL, Rules
from .. import formats
from ..context import Context


def rule_warnings(context: Context, rules: Rules) -> list[str]:
    return [*formats.warnings_of(context, rules.broken_rows), *fallback_notes(rules)]


def fallback_notes(rules: Rules) -> list[str]:
    note = f"using the built-in rules, because {rules.fallback_reason}"
    return [note] if rules.source == MINIMAL else []
