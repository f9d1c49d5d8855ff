"""Static word vectors, against the model's own numbers and on what they are for."""

import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.index.vectors import word_model
from ktw_tui.core.index.vectors.word_vectors import DIMENSIONS, similarity, text_vector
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
    rows = [word_model.pieces()[f" {word}".encode()] for word in words]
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


@pytest.mark.parametrize("damage", [b"", b"cut\nshort", None])
def test_a_damaged_or_unwritable_list_of_pieces_changes_nothing(damage):
    whole = word_model.pieces()
    path = Path(cache_base(), word_model.PIECES_FILE)
    path.unlink(missing_ok=True)
    os.makedirs(path if damage is None else path.parent, exist_ok=True)
    if damage is not None:
        path.write_bytes(damage)
    assert word_model.pieces.__wrapped__() == whole
    assert damage is None or path.read_bytes() == word_model.piece_list()
