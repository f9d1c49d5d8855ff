"""Finding mistakes in the rule files: `ktw gate --lint`."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ...model.entry import Problem
from .matching import score_of, weights
from .rules import MINIMAL, Prerequisite, Rules, Transition

# Whether some set of words lets a row win can only be settled by trying them all.
_MAX_STEMS_TO_TRY = 10


def lint_rules(rules: Rules) -> list[Problem]:
    if rules.source == MINIMAL:
        return sorted(rules.problems)
    found = [*rules.problems, *_id_problems(rules), *_never_chosen(rules.transitions)]
    for transition in rules.transitions:
        found += _empty_terms(transition)
    for rule in rules.prerequisites.values():
        found += _empty_terms(rule)
        if not any(term.stems for term in rule.terms):
            found.append(_at(rule, f"{rule.id!r} can never be met: its Check cell has no words"))
    return sorted(found)


def _at(rule: Transition | Prerequisite, message: str) -> Problem:
    return Problem(rule.path, rule.line, message)


def _id_problems(rules: Rules) -> Iterator[Problem]:
    for transition in rules.transitions:
        for name in transition.prerequisites:
            if rules.prerequisite(name) is None:
                yield _at(
                    transition, f"undefined prerequisite {name!r}, so this transition cannot pass"
                )
    used = {name.lower() for transition in rules.transitions for name in transition.prerequisites}
    for name, rule in rules.prerequisites.items():
        if name not in used:
            yield _at(rule, f"unused prerequisite {rule.id!r}: no transition names it")


def _empty_terms(rule: Transition | Prerequisite) -> list[Problem]:
    return [
        _at(rule, f"{term.written!r} never matches: stop words and single letters are ignored")
        for term in rule.terms
        if not term.stems
    ]


def _never_chosen(transitions: Sequence[Transition]) -> Iterator[Problem]:
    table = weights(tuple(transitions))
    for row, transition in enumerate(transitions):
        if table[row] and (rivals := _always_beaten_by(table, row)):
            names = " or ".join(repr(transitions[rival].key) for rival in rivals)
            yield _at(
                transition, f"{transition.key!r} is never chosen: its words always select {names}"
            )


def _always_beaten_by(table: Sequence[dict[str, float]], row: int) -> list[int]:
    """Empty if the row can win, or if that cannot be ruled out quickly."""
    own = list(table[row])
    rivals = [at for at, weight in enumerate(table) if at != row and weight.keys() & own]

    def beats(rival: int, stems: Sequence[str]) -> bool:
        return (score_of(table[rival], stems), -rival) > (score_of(table[row], stems), -row)

    for rival in rivals:
        if all(beats(rival, [stem]) for stem in own):
            return [rival]
    if len(own) > _MAX_STEMS_TO_TRY:
        return []
    winners = set()
    for size in range(1, len(own) + 1):
        for stems in combinations(own, size):
            winner = next((rival for rival in rivals if beats(rival, stems)), None)
            if winner is None:
                return []
            winners.add(winner)
    return sorted(winners)
