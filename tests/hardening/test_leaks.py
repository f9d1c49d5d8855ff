"""No secret, and nothing that git ignores, reaches a file that is meant to be committed."""

import json
import shutil

import pytest

from tests.app.core.features.evals.memory import stand_in
from tests.stub_eval import finished
from tests.support import Folder, entry, payload, topic

TOKEN = "gh" + "p_" + "aB3" * 12
COLOURED = f"\x1b[32m{TOKEN[:12]}\x1b[0m{TOKEN[12:]}"
PRIVATE = topic(
    "Plans",
    entry("Buy the zeppelin works", "**Rejected alternative:** leasing airships costs far more."),
)
PUBLIC = topic("Queue", entry("Orders go through a queue"))
SEARCH = ("eval", "search", "--variants", "ktw-bm25")


def committable(repo):
    repo.git("add", "-A")
    return repo.git(
        "diff", "--cached", "--text", repo.git("hash-object", "-t", "tree", "/dev/null")
    )


@pytest.fixture
def project(repo):
    repo.project({"queue": PUBLIC}).commit()
    return repo


def test_every_way_of_writing_masks_and_says_so(project):
    handoff = project.hand_off(goal=COLOURED)
    old = project.json("index", "--topic", "queue")["hits"][0]["id"]
    row = {"key": "k", "required": False, "readers": ["a"], "semantics": COLOURED, "shape": {}}
    new = ("entry", "new", f"Use {COLOURED}", "--topic", "keys", "--yes")
    answers = [
        handoff,
        project.json(*new, "--reason", COLOURED, "--rejected", "A", "--rejected", COLOURED),
        project.json("entry", "status", old, "superseded", "--reason", COLOURED, "--yes"),
        project.json("handoff", "review", handoff["id"], "--approve", "--note", COLOURED),
        project.json("contract", "add", "-", stdin=json.dumps(row)),
        project.json("gate", f"ship it with {COLOURED}", "--save"),
    ]
    assert [one["notes"] for one in answers] == [
        ["1 secret masked: GitHub token in goal"],
        [
            "3 secrets masked: GitHub token in the title; GitHub token in the reason; "
            "GitHub token in an alternative"
        ],
        ["1 secret masked: GitHub token in the reason"],
        ["1 secret masked: GitHub token in the note"],
        ["1 secret masked: GitHub token in semantics"],
        ["1 secret masked: GitHub token in the sentence"],
    ]
    assert "aB3" not in committable(project) + json.dumps(answers)


def test_repeated_prose_is_all_kept(project):
    flags = ("--rejected", "A", "--reason", "One.", "--rejected", "-", "--reason", "Two.")
    project.json("entry", "new", "T", "--topic", "queue", "--yes", *flags, stdin="B")
    written = (project / "context/queue.md").read_text().split("\n\n")[-4:]
    rejected = "**Rejected alternative:**"
    assert written == ["**Reason:** One.", "Two.", f"{rejected} A", f"{rejected} B\n"]


def test_a_first_entry_from_a_commit_is_masked(repo):
    commit = repo.commit(f"Rotate the key\n\nThe old one, {TOKEN}, was in a log.")
    notes = repo.json("entry", "new", "--from", commit, "--topic", "keys", "--yes")["notes"]
    assert "1 secret masked: GitHub token in the reason" in notes
    assert "aB3" not in committable(repo)


def test_a_run_stores_and_exports_no_secret(repo):
    run = finished(repo, "pass error", text=COLOURED, reason=COLOURED)
    assert "aB3" not in (run.folder / "samples.jsonl").read_text() + run.manifest.settings.reason
    assert "GitHub token" in repo.json("eval", "export")["notes"][0]
    assert "aB3" not in committable(repo)


def test_a_secret_cannot_name_a_topic(project):
    done = project.ktw("handoff", "add", "-", "--topic", TOKEN, stdin=json.dumps(payload()))
    assert (done.returncode, "GitHub token" in done.stderr) == (2, True)


def test_numbers_dates_and_branches_are_stored_as_given(project):
    state = "MAX_TOKEN=4096 on sk-1234-fix-login-redirect, first_pass: 2024-03-05"
    written = project.hand_off(current_state=state, first_pass="2024-03-05")
    assert (written["payload"]["current_state"], "masked" in json.dumps(written)) == (state, False)


@pytest.mark.parametrize(
    ("stored", "step"),
    [("Set MAX_TOKEN=[masked]", "set MAX_TOKEN=4096"), ("Run mysql -pOtter2pw",) * 2],
)
def test_a_dead_end_matches_as_the_first_release_stored_it(project, stored, step):
    project.write("handoffs/a.md", f"# Handoff\n\n## Ruled out\n\n- {stored}\n")
    assert project.ktw("handoff", "check", step).returncode == 1


def test_a_brief_masks_what_was_stored_in_clear(project):
    project.write("context/queue.md", topic("Queue", entry("Orders", f"It uses {TOKEN} today.")))
    brief = project.json("handoff", "brief", "queue")
    assert "aB3" not in json.dumps(brief)
    assert brief["notes"][0].startswith("1 secret masked in the brief: GitHub token")


@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude", "../global"])
def test_an_export_has_only_the_scores_of_ignored_entries(repo, rules):
    repo.git("config", "core.excludesFile", str(repo / "../global"))
    repo.project({"plans": PRIVATE}).write(rules, "context/\n")
    repo.json(*SEARCH)
    assert (
        "zeppelin"
        in repo.ktw("eval", "samples").stdout + repo.ktw("--json", "eval", "samples").stdout
    )
    shutil.rmtree(repo / "context")
    exported = repo.json("eval", "export")
    assert exported["notes"] == ["only the scores are exported, since git ignores context/plans.md"]
    text = committable(repo)
    assert ("zeppelin" in text, "airships" in text, '"result":"pass"' in text) == (
        False,
        False,
        True,
    )


@pytest.mark.parametrize("is_gone", [True, False])
def test_a_run_of_the_first_release_exports_no_entry_that_is_gone(repo, is_gone):
    repo.project({"plans": PRIVATE, "queue": PUBLIC})
    (repo / repo.json(*SEARCH)["folder"] / "read-ignored").unlink()
    if is_gone:
        (repo / "context/plans.md").unlink()
    notes = repo.json("eval", "export")["notes"]
    (samples,) = repo.path.glob(".ktw/evals/runs/*/samples.jsonl")
    assert ("zeppelin" in samples.read_text(), "are gone" in str(notes)) == (not is_gone, is_gone)


@pytest.mark.parametrize(
    ("write", "rules"),
    [
        (stand_in.write_zip, "*.zip"),
        (stand_in.write_single, "*.json"),
        (stand_in.write_folder, "unpacked/"),
        (stand_in.write_folder, "unpacked/*"),
        (stand_in.write_folder, "*.json"),
    ],
)
def test_a_sample_of_ignored_data_stays_out_of_commits(repo, write, rules):
    repo.write(".gitignore", f"{rules}\nlocal/\n")
    draw = ("eval", "sample", str(write(repo)), "--out")
    done = repo.ktw(*draw, "sample")
    assert (done.returncode, "git ignores" in done.stderr) == (1, True)
    assert len(repo.json(*draw, "local")["files"]) == 2
    assert "ground_truth_answer" not in committable(repo)


@pytest.mark.parametrize(("name", "opening"), [("plans.md", "# Plans\n\n"), ("plans.py", "# ")])
def test_an_entry_is_not_drafted_from_an_ignored_note_or_comment(repo, name, opening):
    repo.project({"queue": PUBLIC}, children={"private": "private"})
    private = Folder(repo / "private").init().project({"more": PUBLIC}, id="private", parent="..")
    private.write(name, f"{opening}We buy a zeppelin, because leasing costs far more.\nx = 1\n")
    repo.write(".gitignore", "private/\n")
    source = repo.json("find", "zeppelin")["hits"][0]["id"]
    done = repo.ktw("entry", "new", "--from", source, "--topic", "queue", "--yes")
    assert (done.returncode, f"git ignores private/{name}" in done.stderr) == (1, True)
    assert "zeppelin" not in committable(repo)


def test_an_export_follows_rules_that_came_after_the_run(repo):
    repo.project({"plans": PRIVATE}).json(*SEARCH)
    repo.write(".gitignore", "context/\n")
    repo.json("eval", "export")
    assert "zeppelin" not in committable(repo)


def test_an_export_without_git_respects_gitignore(folder):
    folder.project({"plans": PRIVATE}).write(".gitignore", "context/\n")
    folder.json(*SEARCH)
    folder.json("eval", "export")
    assert "zeppelin" not in committable(folder.init())


def test_questions_leave_out_an_ignored_member_that_is_a_repository(repo):
    repo.project({"queue": PUBLIC}, children={"private": "private"})
    Folder(repo / "private").init().project({"plans": PRIVATE}, id="private", parent="..")
    repo.write(".gitignore", "private/\nlocal/\n")
    assert "zeppelin" not in repo.ktw("eval", "questions").stdout
    for out in ("questions.json", "local/questions.json"):
        repo.json("eval", "questions", "--out", out)
    text = committable(repo)
    assert ("airships" in text, "Which entry" in text) == (False, True)
    assert "airships" in (repo / "local/questions.json").read_text()


def test_a_dataset_of_ignored_entries_stays_out_of_commits(repo):
    repo.project({"plans": PRIVATE}).write(".gitignore", "context/\n")
    grow = ("eval", "dataset", "--mode", "identical", "--times", "2", "--out")
    assert (repo.ktw(*grow, "big").returncode, (repo / "big").exists()) == (1, False)
    grown = Folder(repo / repo.json(*grow, "../big")["root"])
    assert "git ignores" in grown.ktw("eval", "questions").stderr


def test_a_dead_end_of_an_ignored_handoff_is_not_promoted(project):
    project.write(".gitignore", ".ktw/\n")
    handoff = project.hand_off(dead_ends=["Lease a zeppelin"])["id"]
    done = project.ktw("entry", "dead-end", handoff, "--yes")
    assert (done.returncode, "git ignores .ktw/handoffs/" in done.stderr) == (1, True)
    project.git("add", "-f", ".ktw")
    assert project.json("entry", "dead-end", handoff, "--yes")["written"]


def test_the_index_does_not_quote_an_ignored_topic(project):
    project.write(".gitignore", "context/plans.md\n")
    project.json("entry", "new", "Buy a zeppelin", "--topic", "plans", "--reason", "Why", "--yes")
    assert "zeppelin" not in committable(project)


def test_a_decision_record_does_not_link_to_an_ignored_title(repo):
    repo.project({"plans": PRIVATE}).write(".gitignore", "context/\n")
    repo.write(
        "docs/adr/0001-walk.md", "# 1. Walk\n\n## Status\n\nAccepted\n\n## Decision\n\nWalk.\n"
    )
    new = repo.json("find", "zeppelin")["hits"][0]["id"]
    done = repo.ktw("entry", "supersede", "docs/adr/0001-walk.md", "--by", new, "--yes")
    assert (done.returncode, "git ignores context/plans.md" in done.stderr) == (1, True)
