import json
from datetime import datetime

import pytest

from tests import clones
from tests.support import BACK, GO, Folder, write_rules

READY = "hand in: proofread and signed"


@pytest.fixture
def rules(repo):
    return write_rules(repo)


def test_the_json_has_oddkits_shape(rules):
    answer = rules.json("gate", "send", "for", "review,", "signed", code=1)
    assert answer["result"] == {
        "status": "NOT_READY",
        "transition": {"from": "draft", "to": "review"},
        "prerequisites": {
            "met": ["signed"],
            "unmet": ["Check the spelling."],
            "unknown": [],
            "required_met": 1,
            "required_total": 2,
        },
        "governance_source": "knowledge_base",
        "governance_uris": ["odd/gate/prerequisites.md", "odd/gate/transitions.md"],
    }
    assert (answer["action"], answer["state"]) == ("gate", None)
    assert list(answer["debug"]) == ["duration_ms", "generated_at"]
    assert datetime.fromisoformat(answer["server_time"]).tzname() == "UTC"
    assert answer["assistant_text"] == rules.ktw("gate", "send for review, signed").stdout.strip()
    assert answer["scores"][0]["words"] == ["send", "review"]


def test_context_is_appended_and_may_come_from_stdin(rules):
    assert rules.ktw("gate", "hand in").returncode == 1
    assert rules.ktw("gate", "hand in", "--context", "-", stdin="proofread\nsigned").returncode == 0


def test_the_fallback_says_why_and_an_override_is_echoed(rules):
    done = rules.ktw("gate", "ship it", "--knowledge-base", "nowhere", "--json")
    answer = json.loads(done.stdout)
    assert answer["result"]["governance_source"] == "minimal"
    assert answer["debug"]["knowledge_base_url"] == "nowhere"
    for told in (done.stderr, answer["assistant_text"], answer["fallback_reason"]):
        assert "nowhere is not a folder" in told


@pytest.mark.parametrize(
    ("arguments", "code", "phase", "passed"),
    [
        ([READY], 0, "review", ["earlier", "draft → review"]),
        (["hand in"], 1, "draft", ["earlier"]),
        (["hello"], 0, "draft", ["earlier"]),
        (["hand in, not proofread, signed", "--strict"], 1, "draft", ["earlier"]),
    ],
)
def test_only_a_move_that_passes_updates_the_state(rules, arguments, code, phase, passed):
    state = {"phase": "draft", "gates_passed": ["earlier"], "other": [1]}
    answer = rules.json("gate", *arguments, "--state", json.dumps(state), code=code)
    assert answer["state"] == {"phase": phase, "gates_passed": passed, "other": [1]}


@pytest.mark.parametrize(
    ("moves", "sentence", "failures"),
    [
        ([GO], READY, []),
        ([GO], "do not hand in; proofread, signed", ["1 piece of advice"]),
    ],
)
def test_strict_changes_the_exit_code_and_not_the_status(repo, moves, sentence, failures):
    write_rules(repo, moves)
    lenient = repo.json("gate", sentence)
    strict = repo.json("gate", sentence, "--strict", code=len(failures))
    assert (strict["result"], strict["strict_failures"]) == (lenient["result"], failures)


def test_a_negated_prerequisite_is_not_ready(repo):
    answer = repo.json("gate", "ship it, tests are not done", code=1)
    assert (answer["result"]["status"], answer["result"]["prerequisites"]["met"]) == (
        "NOT_READY",
        [],
    )
    assert "inside a negation: “tests are not done”" in answer["assistant_text"]


def test_without_a_move_the_text_says_that_nothing_was_checked(repo):
    done = repo.ktw("gate", "merge this PR")
    assert (done.returncode, "PASS" in done.stdout) == (0, False)
    assert done.stdout.startswith("Gate: nothing was checked")
    assert repo.json("gate", "merge this PR")["result"]["status"] == "PASS"


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ([BACK, GO.replace("|", "", 1)], "transitions.md:6: row skipped"),
        (["go | a | b | ghost | hand in"], "transitions.md:5: undefined prerequisite 'ghost'"),
        (["go | a | b | | hand in", GO], "transitions.md:6: duplicate key"),
        ([], "has no usable row"),
    ],
)
@pytest.mark.parametrize("flag", ["--json", "--save", "--state={}"])
def test_damaged_rules_give_no_pass(repo, moves, cause, flag):
    done = write_rules(repo, moves).ktw("gate", "hand in", flag)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout, cause in line) == (2, "", True)
    assert not (repo / ".ktw").exists()


def test_rules_and_cases_outside_a_sparse_checkout_are_read_from_git(rules, tmp_path):
    rules.json("gate", "hand in", "--save")
    rules.write("src/a.py", "")
    rules.commit()
    clone = clones.sparse(rules, tmp_path / "sparse", "src")
    assert clone.json("gate", "hand in", code=1)["result"]["governance_source"] == "knowledge_base"
    assert clone.ktw("gate", "--cases").stdout == "1 case, 0 failed\n"
    assert "sparse-checkout add" in clone.ktw("gate", "--init").stderr
    unfetched = clones.clone(rules, tmp_path / "partial", "--sparse", "--filter=blob:none")
    done = unfetched.ktw("gate", "hello")
    assert (done.returncode, "sparse-checkout add" in done.stderr) == (2, True)


def test_rules_in_a_submodule_that_is_not_checked_out_give_no_pass(repo):
    repo.write(".gitmodules", '[submodule "odd"]\n\tpath = odd\n\turl = ../odd\n')
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},odd")
    (repo / "odd").mkdir()
    done = repo.ktw("gate", "hand in")
    assert (done.returncode, "git submodule update" in done.stderr) == (2, True)


def test_a_broken_row_is_named_at_every_call(repo):
    write_rules(repo, [GO, "broken | row"])
    assert "odd/gate/transitions.md:6: row skipped" in repo.ktw("gate", READY).stderr
    done = repo.ktw("gate", "--lint", cwd="odd")
    assert (done.returncode, done.stdout[:22]) == (1, "gate/transitions.md:6:")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "say what you want to do next"),
        ([" "], "the sentence is empty"),
        (["go", "--state", "{"], "not valid JSON"),
        (["go", "--state", '{"a": NaN}'], "not valid JSON"),
        (["go", "--state", '{"gates_passed": 3}'], "must be an object like"),
        (["go", "--against", "HEAD"], "--against does not go with"),
        (["go", "--lint"], "takes no TEXT"),
        (["-", "--context", "-"], "only one argument"),
        (["--cases", "--against", "--output=x"], "not a git revision"),
        (["go", "--state", '{"a": 1e999}'], "not valid JSON"),
        (["hello", "--save", "--expect", "NOT_READY"], "matches no transition"),
        (["--init"], "already has both"),
        (["long " * 25_000, "long " * 25_000], "over 200,000 characters"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_wrong_use_is_one_line(rules, arguments, cause):
    done = rules.ktw("gate", *arguments)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout, cause in line) == (2, "", True)


def test_init_writes_rules_that_judge_like_the_built_in_ones_and_overwrites_nothing(repo):
    before = repo.json("gate", "ready to build", code=1)["result"]
    assert len(repo.json("gate", "--init")["written"]) == 2
    after = repo.json("gate", "ready to build", code=1)["result"]
    assert after == before | {"governance_source": "knowledge_base"}
    assert repo.json("gate", "--lint")["findings"] == []
    (repo / "odd/gate/prerequisites.md").unlink()
    repo.write("odd/gate/transitions.md", "mine")
    assert repo.json("gate", "--init")["written"] == ["odd/gate/prerequisites.md"]
    assert (repo / "odd/gate/transitions.md").read_text() == "mine"


def test_the_parse_is_cached_between_calls_and_never_stale(rules):
    def imports():
        return rules.ktw("gate", "rework", PYTHONPROFILEIMPORTTIME="1").stderr

    assert "markdown_it" in imports()
    assert not any(name in imports() for name in ("markdown_it", "yaml", "pydantic", "textual"))
    write_rules(rules, [GO, BACK.replace("draft", "drift")])
    assert rules.json("gate", "rework")["result"]["transition"]["to"] == "drift"


def test_text_is_never_a_terminal_escape(repo):
    escape = "\x1b[31m"
    write_rules(
        repo, [f"k{escape} | a{escape} | b | x, y{escape} | send"], [f"x | ink | {escape}!"]
    )
    for arguments in (
        [f"not send{escape}"],
        [escape, "send", "--save", "--expect=pass"],
        ["--cases"],
        ["--lint"],
    ):
        done = repo.ktw("gate", *arguments)
        assert done.stdout
        assert "\x1b" not in done.stdout + done.stderr


def test_saved_cases_are_a_regression_suite(rules):
    assert rules.ktw("gate", "--cases").returncode == 1
    rules.json("gate", "hand in", "--context", "proofread\r\nsigned", "--save")
    rules.json("gate", "rework", "--save")
    rules.commit()
    assert rules.ktw("gate", "--cases").stdout == "2 cases, 0 failed\n"

    write_rules(rules, [GO, "back | review | draft | signed | rework"])
    done = rules.ktw("gate", "--cases", "--against", "HEAD")
    failure, change, summary = done.stdout.splitlines()
    assert failure.endswith("is NOT_READY (review → draft), expected PASS (review → draft)")
    assert change.endswith("“rework” is NOT_READY (review → draft), was PASS (review → draft)")
    assert (done.returncode, summary) == (1, "2 cases, 1 failed, 1 changed since HEAD")

    assert "instead of PASS" in rules.ktw("gate", "rework", "--save").stdout
    answer = rules.json("gate", "--cases", "--against", "HEAD")
    assert (answer["total"], answer["failed"], answer["changed"]) == (2, 0, 1)


def test_cases_fail_if_the_rules_under_test_were_not_all_used(repo):
    repo.json("gate", "hello", "--save")
    assert repo.ktw("gate", "--cases").returncode == 0
    assert repo.ktw("gate", "--cases", "--knowledge-base", "nowhere").returncode == 1
    assert write_rules(repo, [GO, "broken | row"]).ktw("gate", "--cases").returncode == 1
    (repo / "odd/gate/transitions.md").unlink()
    assert repo.ktw("gate", "--cases").returncode == 1


def test_cases_written_by_a_person_are_read_and_never_rewritten(rules):
    lines = [
        '\ufeff{"input": "rework", "to": "Draft", "status": "pass", "note": "mine"}',
        "",
        '{"input": "rework"',
        '{"input": "hello", "status": "PASS"}',
        '{"format": 2, "input": "hello", "to": "unknown", "status": "PASS"}',
    ]
    path = rules.write(".ktw/gate-cases/mine.jsonl", "\r\n".join(lines))
    answer = rules.json("gate", "--cases", code=1)
    assert (answer["total"], answer["failed"]) == (1, 0)
    causes = {3: "Invalid JSON", 4: "to: Field required", 5: "newer ktw"}
    assert [causes[one["line"]] in one["message"] for one in answer["warnings"]] == [True] * 3
    refused = rules.ktw("gate", "rework", "--save", "--expect", "not_ready")
    assert (refused.returncode, "mine.jsonl:1 already expects" in refused.stderr) == (2, True)
    assert list(path.parent.iterdir()) == [path]


def test_cases_saved_on_two_branches_merge(rules, tmp_path):
    rules.commit()
    rules.git("clone", "-q", ".", str(tmp_path / "other"))
    other = Folder(tmp_path / "other")
    for folder, sentence in ((rules, "../../rework"), (other, READY)):
        for text in (sentence, "hand in"):
            folder.json("gate", text, "--save")
        folder.commit()
    rules.git("pull", "-q", "--no-rebase", "--no-edit", str(other.path))
    assert rules.json("gate", "--cases")["total"] == 3
