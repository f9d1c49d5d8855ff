"""Static word vectors, against the model's own numbers and on what they are for."""

import os
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.index.vectors import word_model
from ktw_tui.core.index.vectors.word_vectors import (
    DIMENSIONS,
    direction,
    signs,
    similarity,
    text_vector,
)
from ktw_tui.core.system.folders import cache_base


def alike(first, second):
    return similarity(text_vector(first), text_vector(second))


@pytest.mark.parametrize(
    ("text", "paraphrase", "unrelated"),
    [
        ("raise the timeout", "wait longer before timing out", "rename the column"),
        ("delete the folder", "remove the directory", "sign the invoice"),
        ("out of RAM", "memory is exhausted", "the font is too small"),
    ],
)
def test_a_paraphrase_is_nearer_than_an_unrelated_text(text, paraphrase, unrelated):
    assert alike(text, paraphrase) > alike(text, unrelated) + 0.15


def test_a_texts_vector_is_that_of_the_models_own_floats():
    words = ["cache", "memory", "thread", "python", "money"]
    rows = [row for word in words for row in word_model.split(word.encode(), 1)]
    exact = sum(
        np.frombuffer(word_model.floats(row, DIMENSIONS), "<f2").astype(float) for row in rows
    )
    assert np.dot(text_vector(" ".join(words)), exact) / np.linalg.norm(exact) > 0.99


def test_case_punctuation_order_and_stop_words_change_nothing():
    assert text_vector("\ufeff Why is the CACHE\r\nso_slow?") == text_vector("slow cache")


@pytest.mark.parametrize("text", ["", "the of", "12 + 3", "缓存很慢", "\udcff"])
def test_a_text_without_english_words_is_like_nothing(text):
    assert alike(text, text) == alike(text, "cache") == 0


@given(st.text() | st.text("abcxyzQ ", max_size=3000))
def test_any_text_has_a_length_of_one_or_no_vector(text):
    assert np.linalg.norm(text_vector(text)) in (0, pytest.approx(1))


@given(st.text("abeinrst", min_size=1, max_size=20).map(str.encode))
def test_a_word_is_split_into_its_longest_pieces(word):
    known, rest = dict(zip(*word_model._pieces(), strict=True)), b" " + word
    for row in word_model.split(word, 30):
        longest = next(rest[:end] for end in range(len(rest), 0, -1) if rest[:end] in known)
        assert row == known[longest]
        rest = rest.removeprefix(longest)
    assert not rest


def test_two_words_differ_in_as_many_signs_as_their_dimensions_do():
    for pair in combinations([b"cache", b"malformed", b"folder", b"directory"], 2):
        first, second = (np.array(direction([word])) >= 0 for word in pair)
        assert (signs(pair[0]) ^ signs(pair[1])).bit_count() == (first != second).sum()


@pytest.mark.parametrize("damage", [b"", b"cut\nshort", None])
def test_a_damaged_or_unwritable_list_of_pieces_changes_nothing(damage):
    whole = word_model._pieces()
    path = Path(cache_base(), word_model.PIECES_FILE)
    path.unlink(missing_ok=True)
    os.makedirs(path if damage is None else path.parent, exist_ok=True)
    if damage is not None:
        path.write_bytes(damage)
    assert word_model._pieces.__wrapped__() == whole
    assert damage is None or path.read_bytes() == word_model.piece_list()
