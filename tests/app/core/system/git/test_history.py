"""What GitPython reads for us holds in every kind of repository."""

import os
import subprocess
import sys

import pytest

from ktw_tui.core.system import git
from ktw_tui.core.system.git import history
from ktw_tui.core.system.git.commit_diff import commit_diff
from tests import clones
from tests.support import entry, topic


@pytest.fixture(params=["plain", "sha256", "reftable"])
def any_repo(request, repo, tmp_path, monkeypatch):
    if request.param == "reftable":
        return clones.reftable(tmp_path / "reftable", monkeypatch)
    return clones.sha256(tmp_path / "sha256") if request.param == "sha256" else repo


def test_commits_and_their_diffs_are_read(any_repo):
    root = str(any_repo.path)
    any_repo.write(".mailmap", "Right Name <a@example.org>\n")
    first = any_repo.commit("First")
    any_repo.write('a\t"b" [c].txt', "one\n")
    any_repo.git("add", ".")
    who = ("--author=Wrong <a@example.org>", "--date=2026-01-31T23:30:00-05:30")
    any_repo.git("commit", "-q", *who, "-m", "Second\n\nIts \x01 body.")
    (last,) = history.log(root, paths=['a\t"b" [c].txt'], with_body=True, name_status=True)
    assert (last.author, last.date.isoformat()) == ("Right Name", "2026-01-31T23:30:00-05:30")
    assert (last.subject, last.body, last.parents) == ("Second", "Its \x01 body.\n", [first])
    assert last.changes == 'A\0a\t"b" [c].txt\0'
    assert [one.commit for one in history.log(root)] == [last.commit, first]
    (changed,) = commit_diff(root, last.commit).files
    assert changed == ('a\t"b" [c].txt', ["new"], ["@@ -0,0 +1 @@", "+one"], 0)


@pytest.mark.parametrize(
    ("written", "year"), [("1000000000 +9999", 2001), ("", 1970), (f"{10**15} +0000", 1970)]
)
def test_an_impossible_date_does_not_stop_the_log(repo, written, year):
    tree = repo.git("rev-parse", f"{repo.commit()}^{{tree}}")
    people = "".join(f"{role} A <a@example.org> {written}\n" for role in ("author", "committer"))
    stored = repo.write(".git/odd", f"tree {tree}\n{people}\nOdd\n")
    commit = repo.git("hash-object", "-w", "-t", "commit", "--literally", stored)
    (found,) = history.log(str(repo.path), commit)
    assert (found.author, found.date.year, found.subject) == ("A", year, "Odd")


def test_a_hooks_variables_do_not_choose_the_repository(repo, tmp_path, monkeypatch):
    commit, other = repo.commit(), clones.sha256(tmp_path / "other")
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))
    assert [one.commit for one in history.log(str(repo.path))] == [commit]


def test_a_failure_has_gits_own_words(repo):
    with pytest.raises(git.GitError, match="git log failed: bad revision 'nowhere'"):
        history.log(str(repo.path), "nowhere")


def test_loading_gitpython_starts_no_git_and_leaves_the_environment_alone(folder):
    folder.write("git", f"#!/bin/sh\n: > {folder / 'ran'}\n").chmod(0o755)
    script = (
        "import os; before = dict(os.environ); import ktw_tui.core.system.git.gitpython; "
        "assert os.environ == before"
    )
    environment = os.environ | {"PATH": str(folder.path), "GIT_PYTHON_REFRESH": "error"}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
    assert not (folder / "ran").exists()


def test_the_hot_path_does_not_load_gitpython(repo):
    repo.project({"a": topic("A", entry("Apple", "`a.py` stays short."))})
    repo.write("a.py", "A = 1\n")
    repo.commit()
    commands = [["find", "apple"], ["why", "a.py:1"], ["gate", "start coding"]]
    script = (
        f"import sys; from ktw_tui.main import main; codes = [main(one) for one in {commands}]; "
        "assert 2 not in codes and 'git' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=repo.path, check=True)
