import json
import shutil

import pytest
import yaml

from ktw_tui.core.sources.handoffs.stored import digest_of
from tests.support import SOURCE_ROOT, payload


def stored(repo):
    return sorted(path for path in repo.path.glob(".ktw/handoffs/**/*") if path.is_file())


def test_a_handoff_is_one_file_with_its_ids_predecessor_commit_and_branch(project):
    first = project.hand_off("locks")
    project.write("h.yaml", "\ufeff" + yaml.safe_dump(payload(risk=1)).replace("\n", "\r\n"))
    done = project.ktw(
        "handoff", "add", "h.yaml", "--topic", "locks", "--task", "7", CODEX_THREAD_ID="s1"
    )
    assert "'risk' is not a field of the contract" in done.stderr
    second = project.json("handoff", "show", "-", stdin=done.stdout)
    assert json.loads((project / second["path"]).read_text()) == {
        "format": 1,
        "id": second["id"],
        "project": "example",
        "topic": "locks",
        "session": "s1",
        "task": "7",
        "predecessor": first["id"],
        "created_at": second["created_at"],
        "commit": project.git("rev-parse", "HEAD"),
        "branch": "main",
        "extracted_by": None,
        "payload_digest": digest_of(payload(risk=1)),
        "payload": payload(risk=1),
    }
    assert len(stored(project)) == 2


def test_a_handoff_that_fails_is_not_written(repo):
    arguments = ("handoff", "add", "-", "--topic", "t")
    text = json.dumps(payload(status="finished", ruled_out=[{"approach": "x"}]))
    faults = repo.json(*arguments, stdin=text, code=1)["faults"]
    assert [fault["path"] for fault in faults] == ["status", "ruled_out[0].reason"]
    assert "ktw: ruled_out[0].reason: is missing\n" in repo.ktw(*arguments, stdin=text).stderr
    assert not (repo / ".ktw").exists()


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        ([], 2, "no command given"),
        (["add", "-"], 2, "--topic"),
        (["add", "-", "--topic", "../../x"], 2, "is not a valid topic"),
        (["add", "-", "--topic", "a\nb"], 2, "one line"),
        (["add", "-", "--topic", "t", "--after", "ffffffff"], 1, "no handoff has the id"),
        (["add", "missing.json", "--topic", "t"], 2, "missing.json cannot be read"),
        (["add", "big.json", "--topic", "t"], 2, "over 1,000,000 bytes"),
        (["show", "../../etc/passwd"], 1, "no handoff has the id"),
        (["review", "../x", "--approve"], 1, "no handoff has the id"),
        (["check", "?!"], 2, "no words"),
        (["brief", "nothing"], 1, "has no handoff"),
        (["brief", "t", "--budget", "5"], 2, "at least 200"),
    ],
)
def test_an_expected_failure_is_one_line(repo, arguments, code, cause):
    repo.write("big.json", " " * 1_000_001)
    done = repo.ktw("handoff", *arguments, stdin=json.dumps(payload()))
    (line,) = done.stderr.splitlines()
    assert (done.returncode, cause in line, stored(repo)) == (code, True, [])


def test_nothing_is_written_through_a_link_out_of_the_repository(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo / ".ktw").symlink_to(tmp_path / "outside")
    done = repo.ktw("handoff", "add", "-", "--topic", "t", stdin=json.dumps(payload()))
    assert (done.returncode, list((tmp_path / "outside").iterdir())) == (2, [])


def test_secrets_reach_no_file(repo):
    secret = "ghp_" + "a1" * 18
    written = repo.hand_off(current_state=f"Pushed with {secret}.")
    repo.json("handoff", "review", written["id"], "--needs-changes", "--note", secret)
    assert written["notes"] == ["1 secret masked: GitHub token in current_state"]
    assert not any(secret in path.read_text() for path in repo.path.glob(".ktw/**/*.json"))


def test_check_exits_1_only_on_the_same_step(repo):
    written = repo.hand_off(dead_ends=["Poll the supplier"])
    answer = repo.json("handoff", "check", "polling the suppliers!", code=1)
    dead_end = {"approach": "Poll the supplier", "reason": "Poll the supplier lost orders."}
    dead_end |= {"kind": "dead_end", "number": 1, "disputed": False}
    assert answer["ruled_out"] == [dead_end | {"handoff": written["id"], "topic": "orders"}]
    near = repo.json("handoff", "check", "poll the supplier hourly")
    assert (near["ruled_out"], near["related"][0]["kind"]) == ([], "near_match")
    assert (answer["verdict"], near["verdict"]) == ("ruled_out", "possible")
    elsewhere = repo.ktw("handoff", "check", "poll the supplier", "--topic", "prices")
    assert (elsewhere.returncode, "'prices' has no handoffs" in elsewhere.stderr) == (0, True)


def test_list_filters_and_find_finds_handoffs_even_if_git_ignores_them(repo):
    repo.write(".gitignore", ".ktw/\n")
    first = repo.hand_off(status="done", risk="A zeppelin may fall.")["id"]
    second = repo.hand_off("prices")["id"]
    repo.json("handoff", "review", second[:8], "--approve")

    def listed(*options):
        return [one["id"] for one in repo.json("handoff", "list", *options)["handoffs"]]

    assert listed() == [second, first]
    assert (
        listed("--topic", "orders")
        == listed("--status", "done")
        == listed("--unreviewed")
        == [first]
    )
    (hit,) = repo.json("find", "zeppelins", "--type", "handoff", "--topic", "orders")["hits"]
    assert (hit["id"], hit["type"], hit["status"]) == (first, ["handoff"], "done")


@pytest.mark.parametrize("contract", ["deleted", "corrupt"])
def test_readers_show_any_fields_without_the_contract_and_name_a_bad_file(repo, contract):
    good = repo.hand_off(dead_ends=["Polling"])["id"]
    odd = {"status": {"phase": 2}, "ruled_out": "Mail", "x": [[None], {"y": "\x1b[2J"}]}
    repo.write(
        ".ktw/handoffs/odd.json", json.dumps({"id": "odd-shape", "topic": "orders", "payload": odd})
    )
    bad = {"cut": '{"id": ', "newer": '{"format": 2}', "list": "[]", "latin": b"\xe9", "empty": ""}
    for name, content in bad.items():
        repo.write(f".ktw/handoffs/{name}.json", content)
    repo.write(".ktw/reviews/cut.json", "{")
    for path in repo.path.glob(".ktw/contract/*.json"):
        path.write_text("{")
    if contract == "deleted":
        shutil.rmtree(repo / ".ktw/contract")

    answer = repo.json("handoff", "list")
    assert [one["id"] for one in answer["handoffs"]] == [good, "odd-shape"]
    assert len({one["path"] for one in answer["warnings"]}) == len(bad) + 1
    shown = repo.ktw("handoff", "show", "odd-shape")
    assert "  phase: 2\nruled_out: Mail\nx:\n  - - null\n  - y: \ufffd[2J" in shown.stdout
    assert "newer.json: skipped: it was saved by a newer ktw" in shown.stderr
    assert repo.ktw("handoff", "check", "mail").returncode == 1
    assert "- Polling — " in repo.ktw("handoff", "brief", "orders").stdout


def test_a_store_of_format_1_opens_whole(repo):
    shutil.copytree(SOURCE_ROOT / "tests/fixtures/store-format-1", repo / ".ktw")
    (handoff,) = repo.json("handoff", "list")["handoffs"]
    assert (handoff["payload"], handoff["review"]) == (payload(dead_ends=["Polling"]), "approved")
    contract = repo.json("contract")
    assert (len(contract["rows"]), contract["rows"][-1]["key"]) == (6, "risk")
    assert repo.json("gate", "--cases")["total"] == 1


def test_retract_withdraws_a_dead_end(repo):
    own = repo.hand_off(dead_ends=["Mail", "Polling"])["id"]
    done = repo.json("handoff", "retract", own[:8], "2", "--reason", "The limit is gone.")
    assert (done["handoff"], done["number"], done["approach"]) == (own, 2, "Polling")
    assert repo.ktw("handoff", "check", "polling").stdout.startswith("clear")
    assert "Dead end 2: Polling\n  Retracted: " in repo.ktw("handoff", "show", own).stdout
