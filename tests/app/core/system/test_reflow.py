import random

import pytest

from ktw_tui.core.system.reflow import reflowed

FULL = "This line was filled with words until it reached the margin of"


def lines(text):
    return [lead + words for lead, words in reflowed(text)]


def test_wrapped_prose_and_list_items_are_joined():
    text = f"{FULL}\nthe page.\n\n- {FULL}\n  an item.\n12. {FULL}\n    another."
    assert reflowed(text) == [
        ("", f"{FULL} the page."),
        ("", ""),
        ("- ", f"{FULL} an item."),
        ("12. ", f"{FULL} another."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Short line\nand another",
        f"{FULL}\n    code()",
        f"    {FULL}\n    code()",
        f"```\n{FULL}\ncode()\n```",
        f"{FULL}\n* an item",
        f"{FULL}\n> a quote",
        f"{FULL}\nbefore    12 ms",
        f"{FULL}\nSigned-off-by: A <a@example.invalid>",
    ],
)
def test_lines_that_were_laid_out_stay(text):
    assert lines(text) == text.split("\n")


def test_no_word_is_lost_or_moved():
    choose = random.Random(1).choices
    for _ in range(300):
        text = "".join(choose([FULL, "\n", "\n", " ", "\t", "- ", "1. ", "```", "é", ";"], k=30))
        assert " ".join(lines(text)).split() == text.split()
