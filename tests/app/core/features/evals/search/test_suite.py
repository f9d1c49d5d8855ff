import json
import subprocess
import sys

import pytest
from pydantic import ValidationError

from benchmarks.data import unpack
from ktw_tui.core.features.evals.search import other_indexes
from ktw_tui.core.features.evals.search.freezing import freeze_questions
from ktw_tui.core.features.evals.search.generating import KINDS
from ktw_tui.core.features.evals.search.suite import SearchSettings, SearchSuite
from ktw_tui.core.features.evals.search.variants import EMBEDDING, VARIANTS
from ktw_tui.core.features.evals.suite import Attempt
from ktw_tui.core.system import git
from ktw_tui.core.system.errors import BadInput
from ktw_tui.core.system.token_count import count_tokens
from ktw_tui.main import main
from tests.support import topic_index, uid

BROKER, COOKIES = uid("Use a broker"), uid("Session cookies")


@pytest.fixture
def evaluate(workspace, tmp_path):
    """Gives each sample's verdict and attempt, by cell and question."""

    def run(project, rows=None, **given):
        if rows:
            (path := tmp_path / "q.json").write_text(json.dumps(rows))
            given["questions"] = path
        settings = SearchSettings(**given)
        plan = SearchSuite.plan(settings, workspace(project), tmp_path / "inputs")
        suite = SearchSuite(settings, tmp_path / "inputs")
        for cell in plan.cells:
            suite.prepare(cell)
        samples = {}
        for case in suite.cases():
            attempt = Attempt(case, settings)
            samples[case.cell, case.id] = suite.run(case, attempt), attempt
        assert len(samples) == plan.cases
        return samples

    return run


def test_tokens_are_those_that_the_commands_print(shop, evaluate, capsys, monkeypatch):
    def printed(*commands):
        outputs = [(main(command), capsys.readouterr().out)[1] for command in commands]
        return sum(map(count_tokens, outputs))

    monkeypatch.chdir(shop.path)
    walk = {"start": uid("Poll the database"), "follow": "successors"}
    rows = [
        {"id": "second", "question": "invoices broker", "expected": [BROKER]},
        {"id": "miss", "question": "invoices broker", "expected": [COOKIES]},
        {"id": "none", "question": "zebra", "expected": [COOKIES]},
        {"id": "walk", "question": "What then?", "expected": [BROKER], "graph": walk},
    ]
    samples = evaluate(shop, rows)
    find = ["find", "invoices broker"]
    for key, passes, commands in [
        (("ktw-bm25", "second"), True, [find, ["show", BROKER]]),
        (("ktw-bm25", "miss"), False, [find, ["show", uid("Invoice queue")]]),
        (("ktw-bm25", "none"), False, [["find", "zebra"]]),
        (("entry-index", "miss"), True, [["index"], ["show", COOKIES]]),
        (("filter-graph", "walk"), True, [["graph", walk["start"], "--down"], ["show", BROKER]]),
    ]:
        passed, attempt = samples[key]
        assert (passed, attempt.amounts["calls"]) == (passes, len(commands)), key
        assert attempt.amounts["tokens"] == printed(*commands), key
    for cell in ("ktw-bm25", "plain-bm25", "whoosh"):
        rates = samples[cell, "second"][1].rates
        assert rates == {"recall@1": 0, "recall@5": 1, "recall@10": 1, "MRR": 0.5}, cell


def test_the_baseline_reads_every_index_and_misses_a_topic_that_none_lists(shop, evaluate):
    shop.write("web/context/index.md", topic_index([]))
    rows = [{"id": one, "question": "Why?", "expected": [one]} for one in (BROKER, COOKIES)]
    samples = evaluate(shop, rows, variants=["baseline"])
    passed, attempt = samples["baseline", BROKER]
    read = ("context/index.md", "web/context/index.md", "context/queue.md")
    assert attempt.amounts["tokens"] == sum(count_tokens((shop / one).read_text()) for one in read)
    assert (passed, attempt.rates, samples["baseline", COOKIES][0]) == (True, {}, False)


def test_the_commands_answer_every_question_made_from_decision_records(adrs, evaluate):
    samples = evaluate(adrs, variants=["baseline", "filter-graph"])
    assert {"supersedes-1", "thought-chain-1", "constraint-1"} <= {name for _, name in samples}
    assert all(passed for passed, _ in samples.values())


def test_no_entries_and_an_unknown_variant_are_refused(repo, evaluate):
    with pytest.raises(BadInput, match="has no entries"):
        evaluate(repo)
    with pytest.raises(ValidationError, match="'grep' is not a variant; choose from baseline"):
        SearchSettings(variants=["grep"])


def test_compiling_whoosh_prints_no_warning(tmp_path):
    script = (
        f"import pathlib, sys, {other_indexes.__name__} as w; sys.pycache_prefix = sys.argv[1];"
        "print(w.WhooshIndex([], pathlib.Path(sys.argv[1])).search('word', 1))"
    )
    done = subprocess.run([sys.executable, "-B", "-c", script, tmp_path], capture_output=True)
    assert (done.stdout, done.stderr) == (b"[]\n", b"")


def test_with_no_arguments_it_makes_questions_and_reports_by_kind(shop):
    run = shop.json("eval", "search")
    assert (run["passed"], run["errors"]) == (True, 0)
    cells = {cell["cell"]: cell for cell in run["cells"]}
    assert list(cells) == [name for name in VARIANTS if name not in EMBEDDING]
    assert cells["filter-graph"]["rates"]["recall@10"]["value"] == 1
    assert [name for name, cell in cells.items() if not cell["facts"]] == ["baseline"]
    assert all(kind in json.dumps(run["groups"]) for kind in KINDS[:6])


def test_the_commands_grow_a_project_and_print_its_questions(shop, capsys, tmp_path):
    out = str(tmp_path / "large")
    assert main(["-C", str(shop.path), "eval", "dataset", "--out", out, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["entries"] == 30
    assert main(["-C", out, "eval", "questions", "--per-kind", "1"]) == 0
    assert [row["kind"] for row in json.loads(capsys.readouterr().out)] == list(KINDS[:6])


def test_plain_bm25_has_its_known_recall_on_real_data(data, evaluate, tmp_path):
    family = unpack(data, "peps-1k", tmp_path)
    samples = evaluate(family, questions=data / "questions.json", variants=["plain-bm25"])
    means = [
        sum(attempt.rates[f"recall@{k}"] for _, attempt in samples.values()) / len(samples)
        for k in (1, 5, 10)
    ]
    assert means == pytest.approx([0.39, 0.64, 0.71], abs=0.02)


@pytest.fixture
def plain(repo):
    """No record and no document: one reason in a commit, and one in a comment."""
    comment = (
        "# The worker sleeps ten seconds between attempts, because the gateway\n"
        "# bans any client that calls it more often than that.\n"
    )
    repo.write("src/net.py", f"import time\n\n\n{comment}def pause():\n    time.sleep(10)\n")
    body = "Amounts are stored as whole cents everywhere, because floats lose money."
    repo.commit(f"Change the schema\n\n{body}")
    return repo


def test_a_repository_without_records_is_asked_about_its_commits_and_comments(plain, evaluate):
    samples = evaluate(plain)
    assert [one["question"] for one in plain.json("eval", "questions")["questions"]] == [
        "Why is this so: Amounts are stored as whole cents everywhere?",
        "Why is this so: The worker sleeps ten seconds between attempts?",
    ]
    assert {key for key, (passed, _) in samples.items() if not passed} == {
        (cell, name) for cell in ("baseline", "entry-index") for name in ("commit-1", "comment-1")
    }


def sets_for(commit, *expected):
    asked = [{"question": "gateway bans, whole cents", "expected": [one]} for one in expected]
    other = {"repo": "x/other", "commit": "f" * 40, "questions": asked[:1]}
    return [other, {"repo": "x/this", "commit": commit, "questions": asked}]


def test_of_several_sets_this_repositorys_is_asked_by_commit_and_by_lines(plain, evaluate):
    earlier = git.head(str(plain.path))
    plain.write("later.txt", "x")
    plain.commit("Later")
    spans = [("src/net.py", 5, 9), ("src/net.py", 1, 3), ("../gone.py", 4, 5)]
    places = [dict(zip(("path", "line", "end_line"), one, strict=True)) for one in spans]
    samples = evaluate(plain, sets_for(earlier, {"commit": earlier}, *places))
    for cell in ("ktw-rescored", "whoosh"):
        passes = [passed for (name, _), (passed, _) in samples.items() if name == cell]
        assert passes == [True, True, False, False]


def test_bad_sets_are_refused_with_their_cause(plain, evaluate):
    head = git.head(str(plain.path))
    for rows, cause in [
        (sets_for("e" * 40, {"commit": head}), "has questions for x/other at f+, x/this at e+;"),
        (sets_for("--all", {"commit": head}), "set 2: commit"),
        (sets_for(head, {"commit": "d" * 40}), "question q1: no entry"),
        (sets_for(head, {"path": "a", "line": 2}), "question 1: expected: end_line"),
        (sets_for(head, {"path": "a", "line": 2, "end_line": 1}), "is before line 2"),
    ]:
        with pytest.raises(BadInput, match=cause):
            evaluate(plain, rows)


def test_a_run_on_records_alone_leaves_out_questions_on_commits(shop, workspace, tmp_path):
    rows = [{"id": kind, "kind": kind, "question": "Why?", "expected": [BROKER]} for kind in KINDS]
    path = shop.write("q.json", json.dumps(rows))
    frozen = freeze_questions(path, workspace(shop), tmp_path, 42, records_only=True)
    assert [one.id for one in frozen.questions] == list(KINDS[:6])
    assert frozen.notes[0].startswith("Left out: 2 questions")
