"""The default rank: keyword hits, reordered by static word vectors."""

import pytest

from ktw_tui.core.index.search import rescoring
from ktw_tui.core.index.vectors import word_model, word_vectors
from ktw_tui.core.system.errors import BadInput
from tests.support import entry, titles, topic

QUESTION = "why is the folder erased"
MEANT, OTHER = "Second", "First"


@pytest.fixture
def project(repo):
    other = entry(OTHER, "The folder icon has a yellow colour.")
    meant = entry(MEANT, "The folder gets deleted, removed and wiped afterwards.")
    return repo.project({"notes": topic("Notes", other, meant, entry("Third", "Erasing a disk."))})


def test_the_default_puts_first_what_says_it_in_other_words_and_bm25_does_not(project):
    question = "why is the folder destroyed"
    default, plain = project.json("find", question), project.json("find", question, "--rank=bm25")
    assert titles(default["hits"]) == [MEANT, OTHER]
    assert titles(plain["hits"]) == [OTHER, MEANT]
    assert (default["total"], default["hints"]) == (plain["total"], plain["hints"])
    assert project.json("find", question)["hits"] == default["hits"]


def test_a_symbols_name_counts_as_its_words(repo, workspace):
    comment = "// This is done first, because the queue must be idle by then.\n"
    for name, symbol in (("a", "paintYellowIcon"), ("b", "deleteDirectory")):
        repo.write(f"{name}.js", f"{comment.replace('first', name * 5)}function {symbol}() {{}}\n")
    found = workspace(repo).find("erase folder queue", rank="rescored")
    assert found.hits[0].path == "b.js"


@pytest.mark.parametrize("text", ["folder", "why the folder", "folder 目录 删除", "type:record"])
def test_fewer_than_two_english_words_keep_the_keyword_order(project, workspace, text):
    opened = workspace(project)
    assert opened.find(text, rank="rescored").hits == opened.find(text, rank="bm25").hits != []


def test_more_hits_never_reorder_the_first_and_none_is_lost(repo, workspace):
    things = ["deleted", "yellow", "wiped clean", "large", "a rose in the garden"]
    many = (entry(f"Entry {n}", f"The folder {n} is {things[n % 5]}.") for n in range(50))
    opened = workspace(repo.project({"many": topic("Many", *many)}))
    whole = opened.find(QUESTION, rank="rescored").hits
    assert sorted(titles(whole)) == sorted(titles(opened.find(QUESTION, rank="bm25").hits))
    assert [hit.score for hit in whole] == sorted((hit.score for hit in whole), reverse=True)
    for limit in (1, 10, rescoring.RESCORED + 5):
        assert opened.find(QUESTION, limit=limit, rank="rescored").hits == whole[:limit]


def test_without_the_model_keywords_rank_and_a_hint_says_why(project, workspace, monkeypatch):
    monkeypatch.setattr(word_model, "_PACKAGE", "not_installed")
    monkeypatch.setattr(word_model, "_weights", word_model._weights.__wrapped__)
    for remembered in (word_vectors.word_vector, word_vectors._piece_vector):
        remembered.cache_clear()
    with pytest.raises(BadInput):
        word_vectors.text_vector("folder")
    found, plain = (workspace(project).find(QUESTION, rank=one) for one in ("rescored", "bm25"))
    assert found.hits == plain.hits
    assert "install ktw-tui again" in found.hints[0]
