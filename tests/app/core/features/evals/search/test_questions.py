import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ktw_tui.core.features.evals.search.freezing import freeze_questions, load_frozen
from ktw_tui.core.features.evals.search.generating import KINDS, LOOKUP, generate
from ktw_tui.core.features.evals.search.grading import grade
from ktw_tui.core.features.evals.search.phrasing import sentences, title_share
from ktw_tui.core.features.evals.search.question_sets import read_questions
from ktw_tui.core.features.evals.search.questions import (
    SearchQuestion,
    as_text,
    write_questions,
)
from ktw_tui.core.system.errors import BadInput
from tests.support import entry, topic, uid

A, B, C, COPY, WRONG = map(uid, "abcde")
ROW = {"id": "q", "question": "Why?", "expected": [uid("Use a broker")]}


def asking(*expected, **fields):
    return SearchQuestion(id="q", question="Why?", expected=list(expected), **fields)


def test_any_one_answers_a_question_and_a_short_id_will_do():
    graded = grade(asking(A, B), [WRONG, A[:7], B[:8].upper(), A])
    assert graded.is_right == [False, False, True, True]
    assert (graded.recall_at(1), graded.recall_at(5), graded.recall_at(10)) == (0, 1, 1)
    assert (graded.reciprocal_rank, graded.is_first_right) == (1 / 3, False)
    assert (
        grade(asking("decisions.md#one-two"), ["decisions", "decisions.md#one"]).recall_at(10) == 0
    )


def test_a_list_counts_each_entry_once_however_many_copies_are_found():
    graded = grade(asking(A, B, C, is_list=True, copies={A: [COPY]}), [COPY, A, B, WRONG])
    assert graded.ranks == [1, 2]
    assert (graded.recall_at(1), graded.recall_at(2), graded.recall_at(5)) == (1, 1, 2 / 3)
    assert graded.recall_at(10) == 2 / 3


def test_a_file_as_windows_saves_it_is_frozen_with_whole_ids(shop, workspace, tmp_path):
    rows = [ROW | {"id": 7, "expected": [uid("Use a broker")[:8].upper()]}]
    path = shop.write("q.json", "\ufeff" + json.dumps(rows, indent=1).replace("\n", "\r\n"))
    frozen = freeze_questions(path, workspace(shop), tmp_path / "inputs", 42)
    (question,) = load_frozen(tmp_path / "inputs")
    assert frozen.questions == [question]
    assert (question.id, question.titles) == ("7", {uid("Use a broker"): "Use a broker"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[{", "is not JSON"),
        ("[" * 100_000, "is not JSON"),
        ("[]", "must be a list of 1 to"),
        (b"[\xff]", "not UTF-8"),
        ([ROW, ROW], "2 questions have the id 'q'"),
        ([ROW, ROW | {"expected": []}], "question 2: expected"),
        ([ROW | {"expect": A}], "question 1: expect: unknown key"),
        ([ROW | {"question": "\ud800"}], "question 1: question"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_cause(folder, workspace, content, cause):
    path = folder.write("q.json", json.dumps(content) if isinstance(content, list) else content)
    with pytest.raises(BadInput, match=cause):
        read_questions(path, workspace(folder))


def test_an_answer_that_the_project_lacks_is_refused(shop, workspace, tmp_path):
    path = shop.write("q.json", json.dumps([ROW | {"expected": [A]}]))
    with pytest.raises(BadInput, match=f"question q: no entry has the id '{A}'"):
        freeze_questions(path, workspace(shop), tmp_path, 42)


def test_made_questions_cover_six_kinds_and_give_no_title_away(shop, workspace, tmp_path):
    opened = workspace(shop)
    made = generate(opened, 42)
    assert list(dict.fromkeys(one.kind for one in made)) == list(KINDS[:6])
    answers = {
        one.question: {opened.entry(name).hit.title for name in one.expected} for one in made
    }
    assert answers["What supersedes “Poll the database”?"] == {"Use a broker"}
    assert answers["Which entries are open or need review?"] == {
        "Dead letter limit",
        "Session cookies",
    }
    assert answers["Which entries led up to “Invoice queue”, directly or through others?"] == {
        "Dead letter limit",
        "Use a broker",
        "Poll the database",
    }
    for one in made:
        shares = [title_share(one.question, title) for title in answers[one.question]]
        assert one.source and (one.kind == LOOKUP or max(shares) <= 0.4)

    write_questions(path := tmp_path / "new/q.json", made)
    assert read_questions(path, opened) == made == generate(opened, 42)
    with pytest.raises(BadInput, match="already exists"):
        write_questions(path, made[:1])
    assert path.read_text() == as_text(made)


def test_only_a_commit_that_added_one_entry_and_hides_its_title_gives_a_question(repo, workspace):
    one, two, three, four = (entry(f"{name} policy") for name in ("Alpha", "Beta", "Gamma", "Zeta"))
    repo.project({"a": topic("A", one, two)}).commit("Start with two whole entries together")
    repo.project({"a": topic("A", one, two, three)})
    commit = repo.commit("Stop retrying payments after midnight.")
    repo.project({"a": topic("A", one, three), "b": topic("B", two)})
    repo.commit("Move something between separate files")
    repo.project({"b": topic("B", two, four)}).commit("Write down the zeta policies properly")
    made = [one for one in generate(workspace(repo), 42) if one.source.startswith("commit")]
    assert [(one.question, one.expected, one.source) for one in made] == [
        (
            "What is the reason behind this change: Stop retrying payments after midnight?",
            [uid("Gamma policy")],
            f"commit {commit[:12]}",
        )
    ]


@given(st.text("ab c.\n`*[]()#~-:H", max_size=200))
def test_a_sentence_is_one_line_without_emphasis(text):
    prose = f"**Reason:** Plain [words](x.md) come *first* here always.\n\n{text}"
    first, *others = sentences(prose)
    assert first == ("Reason", "Plain words come first here always")
    assert not any(set("\n`*") & set(sentence) for _, sentence in others)
