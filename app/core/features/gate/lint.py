"""Faults in the rules themselves."""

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
    found = [*rules.problems, *_ids(rules), *_hopeless(rules.transitions)]
    for transition in rules.transitions:
        found += _empty_terms(transition)
    for rule in rules.prerequisites.values():
        found += _empty_terms(rule)
        if not any(term.stems for term in rule.terms):
            found.append(_at(rule, f"{rule.id!r} can never be met: its check has no word"))
    return sorted(found)


def _at(rule: Transition | Prerequisite, message: str) -> Problem:
    return Problem(rule.path, rule.line, message)


def _ids(rules: Rules) -> Iterator[Problem]:
    for move in rules.transitions:
        for name in move.prerequisites:
            if rules.prerequisite(name) is None:
                yield _at(move, f"undefined prerequisite {name!r}, so this move cannot pass")
    used = {name.lower() for move in rules.transitions for name in move.prerequisites}
    for name, rule in rules.prerequisites.items():
        if name not in used:
            yield _at(rule, f"unused prerequisite {rule.id!r}: no transition names it")


def _empty_terms(rule: Transition | Prerequisite) -> list[Problem]:
    return [
        _at(rule, f"{term.written!r} stems to nothing: stop words and single letters do not count")
        for term in rule.terms
        if not term.stems
    ]


def _hopeless(transitions: Sequence[Transition]) -> Iterator[Problem]:
    table = weights(tuple(transitions))
    for row, move in enumerate(transitions):
        if table[row] and (rivals := _always_beaten_by(table, row)):
            names = " or ".join(repr(transitions[rival].key) for rival in rivals)
            yield _at(move, f"{move.key!r} can never win: {names} wins on any of its words")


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
