"""What every form of `ktw gate` says about the rules that it used."""

from collections.abc import Sequence

from ..core.features.gate.rules import MINIMAL, Rules
from ..core.model.entry import Problem
from . import formats, output


def shared_json(root: str, problems: Sequence[Problem]) -> dict[str, object]:
    return {"root": root, "warnings": [problem._asdict() for problem in problems]}


def warn(root: str, rules: Rules, *, says_why: bool = True) -> None:
    formats.warn_of(rules.broken_rows, root)
    if rules.source == MINIMAL and says_why:
        output.note(f"using the built-in rules, because {rules.fallback_reason}")
