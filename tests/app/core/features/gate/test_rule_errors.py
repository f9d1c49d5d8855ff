"""Damage to the rule files never turns NOT_READY into PASS."""

import random

import pytest

from ktw_tui.core.features.gate.loader import RuleLoader
from ktw_tui.core.features.gate.matching import evaluate
from ktw_tui.core.features.gate.rule_errors import why_no_verdict
from tests.support import BACK, GO, SIGNED, write_rules

MOVES = [BACK, GO, "print | review | done | signed | publish"]
NOT_READY = ["hand in", "hand in, signed", "hand in, proofread", "publish", "publish, not signed"]


def at_a_pipe(new):
    def damage(line, pick):
        at = pick([at for at, character in enumerate(line) if character == "|"] or [0])
        return line[:at] + new + line[at + 1 :]

    return damage


def anywhere(new):
    def damage(line, pick):
        at = pick(range(len(line) + 1))
        return line[:at] + new + line[at:]

    return damage


DAMAGES = [
    *map(at_a_pipe, ["", "||", "\\|", "\n|", "\n\n", "¦", "l"]),
    *map(anywhere, ["|", "\n", "\udcff"]),
    lambda line, pick: line[: pick(range(2, max(line.rfind("|", 0, -1), 3)))],
    lambda line, _: line.replace("signed", "singed", 1),
    lambda line, _: f"{line}\n{line.replace('proofread, signed', '')}",
    lambda line, _: f"<<<<<<< HEAD\n=======\n{line}\n>>>>>>> other",
    lambda line, _: f"\n{line}\n|---|---|",
    lambda line, pick: f"{pick(['## Notes', '```', '<!--', '---', '<div>', '# '])}\n{line}",
    lambda line, pick: f"{pick(['#', '# ', '- ', '// '])}{line}",
]


def passes(rules, sentence):
    verdict = evaluate(rules, sentence)
    return verdict.outcome.status == "PASS" and not why_no_verdict(rules, verdict)


@pytest.mark.parametrize("seed", range(4))
def test_no_damage_lets_a_sentence_through(folder, seed):
    pick = random.Random(seed).choice
    loader = RuleLoader(str(write_rules(folder, MOVES).path))
    assert passes(loader.current(), "hand in, proofread, signed")
    for path in sorted((folder / "odd/gate").iterdir()):
        whole = path.read_text()
        for damage in DAMAGES * 4:
            lines = whole.split("\n")
            at = pick([at for at, line in enumerate(lines) if line])
            lines[at] = damage(lines[at], pick)
            path.write_text("\n".join(lines), errors="surrogateescape")
            rules = loader.current()
            assert [one for one in NOT_READY if passes(rules, one)] == [], "\n".join(lines)
        path.write_text(whole)


@pytest.mark.parametrize("name", ["odd", "odd/gate", "odd/gate/transitions.md"])
def test_rules_in_another_letter_case_are_not_taken_for_none(folder, name):
    path = write_rules(folder) / name
    path.rename(path.with_name(path.name.upper()))
    rules = RuleLoader(str(folder.path)).current()
    assert not passes(rules, "hand in")
    assert rules.source == "knowledge_base" or "another case" in rules.fallback_reason


def test_a_fault_that_costs_no_rule_withholds_nothing(rules_of):
    rules = rules_of([GO, "other | a | b | ghost | publish"], [SIGNED, "proofread | proofread | "])
    assert rules.problems
    assert passes(rules, "hand in, proofread, signed")
