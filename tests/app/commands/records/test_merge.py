"""Merging two branches' records with real git: the driver, and mending afterwards."""

import os
import shutil
import subprocess

import pytest

from tests.support import BIN, Folder, entry, topic, uid

PATH = "context/orders.md"
OLD = entry("Old", "**Reason:** old.")
OURS, THEIRS = entry("Ours", "**Reason:** ours."), entry("Theirs", "**Reason:** theirs.")
BOTH = topic("Orders", OLD, OURS, THEIRS)
FORMS = {
    "plain": str,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "open end": str.rstrip,
}


@pytest.fixture(autouse=True)
def on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")


def git(repo, *arguments, **environment):
    env = os.environ | {"GIT_EDITOR": "true"} | environment
    return subprocess.run(["git", *arguments], cwd=repo.path, env=env, capture_output=True)


def diverge(repo, ours=(OLD, OURS), theirs=(OLD, THEIRS), form=str, driver=False):
    repo.project({"orders": form(topic("Orders", OLD))})
    if driver:
        assert repo.json("setup", "--yes")["merge_driver"] == "add"
    repo.commit()
    repo.git("checkout", "-q", "-b", "other")
    repo.write(PATH, form(topic("Orders", *theirs))), repo.commit()
    repo.git("checkout", "-q", "main")
    repo.write(PATH, form(topic("Orders", *ours))), repo.commit()


def text(repo, path=PATH):
    return (repo / path).read_bytes().decode()


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_with_the_driver_git_merges_cleanly(repo, form):
    diverge(repo, form=form, driver=True)
    assert git(repo, "merge", "other").returncode == 0
    assert text(repo) == form(BOTH)


@pytest.mark.parametrize("lacks", ["ktw", "a working ktw", "config"])
def test_without_the_driver_it_is_an_ordinary_conflict(repo, tmp_path, lacks):
    diverge(repo, driver=True)
    programs = Folder(tmp_path / "bin")
    (programs / "git").symlink_to(shutil.which("git"))
    if lacks == "a working ktw":
        programs.write("ktw", "#!/bin/sh\nexit 1\n").chmod(0o755)
    if lacks == "config":
        repo.git("config", "--remove-section", "merge.ktw")
    assert git(repo, "merge", "other", PATH=str(programs.path)).returncode == 1
    assert all(one in text(repo) for one in ("<<<<<<<", "** ours.", "** theirs."))


@pytest.mark.parametrize(
    ("command", "form", "setting"),
    [
        ("merge", "plain", "merge.conflictStyle=zdiff3"),
        ("rebase", "windows", "merge.conflictStyle=diff3"),
        ("cherry-pick", "open end", "merge.conflictStyle=merge"),
    ],
)
def test_a_conflict_is_mended_and_git_goes_on(repo, command, form, setting):
    diverge(repo, form=FORMS[form])
    assert git(repo, "-c", setting, command, "other").returncode == 1
    conflicted = text(repo)
    assert (repo.json("entry", "merge")["written"], text(repo)) == (False, conflicted)
    assert repo.json("entry", "merge", "--yes", cwd="context")["conflicts"] == []
    added = (THEIRS, OURS) if command == "rebase" else (OURS, THEIRS)
    assert text(repo) == FORMS[form](topic("Orders", OLD, *added))
    assert git(repo, command, "--continue").returncode == 0
    assert "nothing to change" in repo.ktw("entry", "merge").stdout


def test_a_checkout_with_converted_line_ends_keeps_them(repo):
    diverge(repo)
    repo.git("config", "core.autocrlf", "true")
    git(repo, "merge", "other")
    repo.json("entry", "merge", "--yes")
    assert text(repo) == BOTH.replace("\n", "\r\n")


@pytest.mark.parametrize("driver", [True, False])
def test_new_topics_of_both_sides_are_in_the_index(repo, driver):
    diverge(repo, (OLD,), (OLD,), driver=driver)
    for branch, topics in (("other", ("bank", "billing")), ("main", ("books", "billing"))):
        repo.git("checkout", "-q", branch)
        for name in topics:
            repo.json("entry", "new", f"{name} {branch}", "--topic", name, "--reason=r", "--yes")
        repo.commit()
    assert git(repo, "merge", "other").returncode == (not driver)
    repo.json("entry", "merge", "--yes")
    assert (
        "## B\n\n- [bank.md](bank.md) — bank other\n"
        "- [billing.md](billing.md) — billing main; billing other\n"
        "- [books.md](books.md) — books main\n\n## C"
    ) in text(repo, "context/index.md")
    assert len(repo.json("index", "--topic", "billing")["hits"]) == 2
    assert (repo.git("ls-files", "-u"), repo.ktw("lint", "--strict").returncode) == ("", 0)


@pytest.mark.parametrize("driver", [True, False])
def test_a_real_conflict_stays_inside_its_entry(repo, driver):
    ours = entry("Old", "**Reason:** mine.", evidence="inferred")
    diverge(repo, (ours, OURS), (entry("Old", "**Reason:** yours."), THEIRS), driver=driver)
    assert git(repo, "merge", "other").returncode == 1
    answer = repo.json("entry", "merge", "--yes", code=1)
    assert answer["conflicts"] == [{"path": PATH, "title": "Old"}]
    marked = "<<<<<<< ours\n**Reason:** mine.\n=======\n**Reason:** yours.\n>>>>>>> theirs"
    assert text(repo) == topic("Orders", entry("Old", marked, evidence="inferred"), OURS, THEIRS)
    assert repo.git("ls-files", "-u")


def test_what_was_typed_since_is_kept(repo):
    diverge(repo)
    git(repo, "merge", "other")
    repo.write(PATH, text(repo).replace("** old.", "** typed."))
    repo.json("entry", "merge", "--yes")
    assert text(repo) == BOTH.replace("** old.", "** typed.")


def test_committed_markers_are_mended_too(repo):
    diverge(repo)
    git(repo, "merge", "other"), repo.commit()
    repo.json("entry", "merge", "--yes")
    assert (text(repo), repo.git("diff", "--cached")) == (BOTH, "")


def test_deleting_the_markers_is_mended_but_choosing_a_side_is_not(repo):
    diverge(repo)
    git(repo, "merge", "other")
    lines = text(repo).splitlines(keepends=True)
    repo.git("checkout", "--ours", PATH)
    assert repo.json("entry", "merge", "--yes")["changes"] == []
    assert repo.json("entry", "merge", PATH)["changes"] != []
    repo.write(PATH, "".join(line for line in lines if line[0] not in "<=>"))
    repo.json("entry", "merge", "--yes")
    assert text(repo) == BOTH


def test_a_deleted_file_and_other_files_are_left_to_the_user(repo):
    diverge(repo)
    repo.git("rm", "-q", PATH), repo.commit()
    git(repo, "merge", "other")
    answer = repo.json("entry", "merge", "--yes", code=1)
    assert (answer["changes"], "git rm" in answer["notes"][0]) == ([], True)
    assert repo.ktw("entry", "merge", "context/README.md").returncode == 2


def test_the_driver_merges_a_status_with_a_link_in_an_odd_folder(repo):
    repo.project({}, context="my [why]/")
    path = "my [why]/it's.md"
    repo.write(path, topic("Orders", OLD))
    repo.json("setup", "--merge-driver", "--yes"), repo.commit()
    repo.git("checkout", "-q", "-b", "other")
    repo.write(path, topic("Orders", entry("Old", see=[uid("A")]))), repo.commit()
    repo.git("checkout", "-q", "main")
    repo.write(path, topic("Orders", entry("Old", status="open", see=[uid("B")]))), repo.commit()
    assert git(repo, "merge", "other").returncode == 0
    assert text(repo, path) == topic("Orders", entry("Old", status="open", see=map(uid, "BA")))


@pytest.mark.parametrize("before", [None, "", "\ufeff* text=auto\r\n*.png binary"])
def test_setup_is_undone_byte_for_byte(repo, before):
    repo.project({})
    if before is not None:
        repo.write(".gitattributes", before)
    config = text(repo, ".git/config")
    assert "merge.ktw.driver" in repo.ktw("setup").stdout
    for part in ("--agent=claude", "--no-merge-driver"):
        assert repo.json("setup", part, "--yes")["merge_driver"] is None
    assert text(repo, ".git/config") == config
    repo.json("setup", "--yes")
    assert repo.git("check-attr", "merge", PATH).endswith("merge: ktw")
    assert "nothing to change" in repo.ktw("setup", "--yes").stdout
    assert repo.json("setup", "--undo", "--yes")["merge_driver"] == "remove"
    assert text(repo, ".git/config") == config
    assert before == (text(repo, ".gitattributes") if (repo / ".gitattributes").exists() else None)


def test_what_blocks_the_driver_does_not_block_the_agents(repo):
    repo.project({}).write(".gitattributes", "é".encode("utf-16"))
    answer = repo.json("setup", "--yes")
    assert (answer["written"], answer["merge_driver"]) == (True, None)
    assert "not UTF-8" in answer["notes"][-1]
