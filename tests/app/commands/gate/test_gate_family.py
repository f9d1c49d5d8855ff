"""A member keeps its own rules, and each case is judged by the rules of its member."""

import pytest

from tests.support import GO, Folder, write_rules


@pytest.fixture
def family(repo):
    repo.project({}, children={"svc": "svc", "web": "web"})
    repo.project({}, at="svc", parent="..").project({}, at="web", parent="..")
    write_rules(Folder(repo / "svc")).write("src/a.py", "")
    repo.commit()
    return repo


def test_a_members_rules_hold_in_its_folder_alone(family):
    codes = [family.ktw("gate", "hand in", cwd=at).returncode for at in ("svc/src", ".", "web")]
    assert codes == [1, 0, 0]
    assert family.ktw("gate", "--init", cwd="svc").returncode == 2


def test_cases_keep_their_rules_wherever_they_are_run_from(family):
    saved = [family.json("gate", "hand in", "--save", cwd=at) for at in ("svc", ".")]
    assert [one["path"].startswith("svc/") for one in saved] == [True, False]
    for at in (".", "svc", "web"):
        assert family.ktw("gate", "--cases", cwd=at).stdout == "2 cases, 0 failed\n"
    write_rules(Folder(family / "svc"), moves=[GO.replace("proofread, signed", "")])
    found = family.json("gate", "--cases", "--against", "HEAD", code=1)
    assert (found["failed"], found["changed"]) == (1, 1)


def test_a_members_damaged_rules_are_found_from_the_root(family):
    family.ktw("gate", "ship it", "--save")
    (family / "svc/odd/gate/transitions.md").unlink()
    assert family.ktw("gate", "--cases").returncode == 1
    checks = {one["name"]: one["state"] for one in family.json("doctor", code=1)["checks"]}
    assert checks["gate"] == "broken"


def test_a_misplaced_pipe_gives_no_pass(repo):
    write_rules(repo, ["go | a | b | | is_signed hand in"], ["is_signed | signed | Sign it."])
    done = repo.ktw("gate", "hand in")
    assert (done.returncode, "a | is misplaced" in done.stderr) == (2, True)
