"""Rule files as people save them."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.gate.loader import RuleLoader
from ktw_tui.core.features.gate.tables import read_table
from tests.support import BACK, GO, PROOFREAD, SIGNED, gate_table, transitions, write_rules


def each_row(change):
    def apply(text):
        lines = text.split("\n")
        cells = (line[1:-1].split("|") if line.startswith("|") else None for line in lines)
        return "\n".join(
            f"|{'|'.join(change(row))}|" if row else line
            for line, row in zip(lines, cells, strict=True)
        )

    return apply


SAVED_AS = {
    "crlf and bom": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "heading case": lambda text: re.sub(r"^.*\n\n.*", lambda found: found[0].upper(), text),
    "heading level": lambda text: re.sub(r"## (.*)", r"# Rules\n### 2. **\1** ###", text),
    "underlined heading": lambda text: re.sub(r"## (.*)", r"\1\n-----", text),
    "reordered columns": each_row(lambda cells: cells[::-1]),
    "extra column": each_row(lambda cells: ["---" if "---" in cells else "Owner", *cells]),
    "no padding": each_row(lambda cells: [cell.strip() for cell in cells]),
    "alignment colons": lambda text: text.replace("---", ":-:"),
    "backticked ids": lambda text: re.sub(r"\b(go|signed|proofread)\b", r"`\1`", text),
    "quoted cells": each_row(
        lambda cells: [c if '"' in c or "-" in c else f'"{c}"' for c in cells]
    ),
    "curly quotes": lambda text: re.sub(r'"(.*)"', r"“\1”", text),
    "no outer pipes": lambda text: re.sub(r"(?m)^\| ?| ?\|$", "", text),
    "blank lines": lambda text: text.replace("\n", "\n\n"),
    "indented": lambda text: text.replace("\n|", "\n    |"),
    "no last newline": str.rstrip,
    "empty row": lambda text: text.replace("-|\n", "-|\n|||\n"),
    "a row in a comment": lambda text: text.replace("-|\n", "-|\n<!-- | old | row | -->\n"),
    "comments on a row": lambda text: re.sub(
        r"(?m)^(\| [bs].*)", r"<!-- a --> \1 <!-- b -->", text
    ),
    "a legend": lambda text: (
        f"{text}\nModes are `a|b|c`.\n\n### Legend\n\n| To | Means |\n|-|-|\n|a|b|"
    ),
    "a rule between rows": lambda text: re.sub(r"(?m)^\| [bs]", r"\nLater\n---\n\g<0>", text),
    "quoted": lambda text: text.replace("\n|", "\n> |"),
    "linked ids": lambda text: text.replace("proofread, signed", "[proofread](p.md) and signed"),
    "a remark in the heading": lambda text: text.replace("\n", " (v2)\n", 1),
    "none": lambda text: text.replace("| |", "| — |"),
    "other tables": lambda text: (
        f"|a|b|\n|-|-|\n|||\n\n{text}\n## Notes\n\n| x | y |\n|-|-|\n|1|2|"
    ),
    "an example": lambda text: text.replace("\n\n", "\n\nAs a | b:\n\n```\n| x | y |\n```\n", 1),
}


def content(rules):
    return (
        [move[:5] for move in rules.transitions],
        [rule[:3] for rule in rules.prerequisites.values()],
        rules.problems,
    )


@pytest.mark.parametrize("variant", SAVED_AS)
def test_a_variant_gives_the_clean_result_at_its_own_lines(folder, variant):
    loader = RuleLoader(str(write_rules(folder).path))
    clean = content(loader.current())
    for path in (folder / "odd/gate").iterdir():
        path.write_bytes(SAVED_AS[variant](path.read_text()).encode())
    rules = loader.current()
    assert (rules.source, content(rules)) == ("knowledge_base", clean)
    for rule in (*rules.transitions, *rules.prerequisites.values()):
        assert rule[0] in (folder / rule.path).read_text().split("\n")[rule.line - 1]


def test_a_gap_message_loses_its_quotes_and_keeps_an_escaped_pipe(rules_of):
    rules = rules_of([GO], [r'signed | ink | "Sign `a \| b` as "you""'])
    assert rules.prerequisite("signed").gap == 'Sign `a | b` as "you"'


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("| half | a | b |", "the header has 5 cells and this has 3"),
        ("| more | a | b | | x | y |", r"write a | inside a cell as \|"),
        ("| | a | b | | x |", "Transition Key is empty"),
        ("| key | a | | | x |", "To is empty"),
        ("wrapped from the line above", "this has 1"),
        ("<<<<<<< HEAD", "unresolved merge conflict"),
        ("=======", "this has 1"),
        (">>>>>>> theirs", "this has 1"),
        ("---", "this has 1"),
        ("<!-- never closed", "this has 1"),
    ],
)
def test_a_broken_row_is_named_by_line_and_the_others_are_kept(folder, line, cause):
    write_rules(folder).write("odd/gate/transitions.md", f"{transitions(GO)}{line}\n| {BACK} |\n")
    rules = RuleLoader(str(folder.path)).current()
    assert [move.key for move in rules.transitions] == ["go", "back"]
    ((path, number, message),) = rules.problems
    assert (path, number) == ("odd/gate/transitions.md", 6)
    assert cause in message


def test_a_fence_that_is_not_closed_is_named():
    table = read_table(gate_table("T", "a", "one") + "```\n| two |\n", "T", ["a"])
    assert table.problems == [(6, "this code fence is not closed, and hides the rest")]


def test_of_two_prerequisites_with_one_id_the_first_counts(rules_of):
    rules = rules_of([GO], [PROOFREAD, SIGNED, "Signed | other | Other."])
    assert rules.prerequisite("signed").gap == "Sign it."
    assert rules.problems[0][1:] == (
        7,
        "row skipped: duplicate id 'Signed', first defined on line 6",
    )


_PIECES = st.sampled_from(
    ["|", "|", " | ", "\\|", "x", "é", "`", "-", ":", '"', " ", "\t", "\\", "*"]
)


@given(st.lists(st.lists(_PIECES, max_size=9).map("".join), max_size=6))
def test_no_row_with_a_word_is_dropped_in_silence(rows):
    table = read_table(gate_table("T", "a | b", *rows, "last | row"), "T", ["a", "b"])
    accounted = {line for line, _ in (*table.rows, *table.problems)}
    assert {line for line, row in enumerate(rows, start=5) if "x" in row} <= accounted
    assert table.rows[-1] == (5 + len(rows), ["last", "row"])
