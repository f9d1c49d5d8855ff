from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.gate.lint import lint_rules
from ktw_tui.core.features.gate.matching import evaluate
from ktw_tui.core.features.gate.rules import Rules, transitions_from
from tests.support import BACK, GO, PROOFREAD, SIGNED


@pytest.mark.parametrize(
    ("move", "check", "expected"),
    [
        (BACK, "", []),
        ("back | a | b | ghost | rework", "", ["transitions.md:6 undefined prerequisite 'ghost'"]),
        (BACK, "idle | word | Gap.", ["prerequisites.md:7 unused prerequisite 'idle'"]),
        (
            "GO | a | b | | rework",
            "",
            ["transitions.md:6 duplicate key 'GO', first used on line 5"],
        ),
        (BACK, SIGNED, ["prerequisites.md:7 row skipped: duplicate id 'signed'"]),
        ("back | a", "", ["transitions.md:6 row skipped: the header has 5 cells"]),
        ("back | a | b | | rework, if not", "", ["transitions.md:6 'if not' never matches"]),
        ("back | a | b | |", "", ["transitions.md:6 'back' is never chosen: its Detection"]),
        (
            "twin | a | b | | hand in, send for reviewing",
            "",
            ["transitions.md:6 'twin' is never chosen: its words always select 'go'"],
        ),
        (
            "back | a | b | shut | rework",
            "shut | to be | Gap.",
            [
                "prerequisites.md:7 'shut' can never be met",
                "prerequisites.md:7 'to be' never match",
            ],
        ),
    ],
)
def test_each_fault_is_named_with_file_and_line(rules_of, move, check, expected):
    findings = lint_rules(rules_of([GO, move], [PROOFREAD, SIGNED, check]))
    lines = [f"{path.removeprefix('odd/gate/')}:{line} {text}" for path, line, text in findings]
    assert len(lines) == len(expected)
    assert all(map(str.startswith, lines, expected)), lines


_WORDS = ["red", "green", "blue", "pink"]


@given(st.lists(st.lists(st.sampled_from(_WORDS), min_size=1, max_size=4), min_size=1, max_size=5))
def test_a_transition_is_said_never_to_win_exactly_if_no_sentence_picks_it(terms):
    rows = [(at, [f"t{at}", "a", "b", "", " ".join(row)]) for at, row in enumerate(terms, start=1)]
    rules = Rules(transitions_from(rows, "t.md", []), {})
    sentences = (" ".join(words) for n in range(1, 5) for words in combinations(_WORDS, n))
    winners = {won.transition.line for text in sentences if (won := evaluate(rules, text).winner)}
    assert {finding.line for finding in lint_rules(rules)} == {at for at, _ in rows} - winners
