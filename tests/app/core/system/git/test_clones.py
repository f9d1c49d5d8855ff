"""The commands in every kind of clone: each answers, or says what is missing and how to get it."""

import re

import pytest

from ktw_tui.tui.pages.code_pages import code_links
from tests import clones
from tests.support import entry, topic, uid, write_rules

APPLE = uid("Apple")


def fill(repo):
    repo.write("README.md", "# Fruit\n")
    repo.commit("begin")
    repo.write("src/a.py", "LIMIT = 1\n")
    repo.project({"a": topic("T", entry("Apple", types=["constraint"], status="open"))})
    repo.commit("add", author="Old Name")
    repo.write("src/a.py", "LIMIT = 1\nOTHER = 2\n")
    repo.write("context/a.md", topic("T", entry("Apple", types=["constraint"])))
    repo.write(".mailmap", "New Name <test@example.org> Old Name <test@example.org>\n")
    repo.commit("decide")
    return repo


@pytest.fixture(params=["installed git", "recent git"])
def source(request, folder, monkeypatch):
    if request.param == "recent git":
        clones.use_recent_git(monkeypatch)
    return fill(folder.init())


def history(folder):
    return folder.json("show", APPLE, "--history")["entries"][0]["history"]


def checked(folder, code=0):
    checks = folder.json("doctor", code=code)["checks"]
    return next(check for check in checks if check["name"] == "repository")


def follow(folder, advice):
    folder.git(*re.search("`git (.*?)`", advice)[1].split())


def assert_whole(folder):
    found = history(folder)
    assert (found["added"]["subject"], found["added"]["author"]) == ("add", "New Name")
    assert (found["last_changed"]["subject"], found["caveat"]) == ("decide", None)
    folder.write("src/a.py", "LIMIT = 9\nOTHER = 2\n")
    assert [hit["id"] for hit in folder.json("why", "--diff")["hits"]] == [APPLE]


@pytest.mark.parametrize("kind", ["sha256", "reftable"])
def test_other_formats_answer_like_any_repository(tmp_path, monkeypatch, kind):
    path = tmp_path / kind
    repo = clones.sha256(path) if kind == "sha256" else clones.reftable(path, monkeypatch)
    assert_whole(fill(repo))
    assert checked(repo)["state"] == "ok"
    write_rules(repo).commit()
    repo.hand_off()
    repo.commit()
    repo.hand_off()
    assert repo.json("contract", "list")["problems"] == []


@pytest.mark.parametrize("make", [clones.partial, clones.treeless, clones.shallow])
def test_what_a_clone_lacks_is_named_with_a_cure_that_works(source, tmp_path, make):
    clone = make(source, tmp_path / "clone")
    kind, stored = "shallow" if make is clones.shallow else "partial", clones.objects(clone)
    found = history(clone)
    assert (found["added"], found["last_changed"], found["uncommitted"]) == (None, None, False)
    assert f"{kind} clone" in found["caveat"]
    for arguments in (["src/a.py:1"], ["--diff"]):
        said = clone.ktw("why", *arguments).stderr
        assert f"{kind} clone" in said and "touches no" not in said and "no history" not in said
        clone.write("src/a.py", "LIMIT = 9\nOTHER = 2\n")
    assert f"{kind} clone" in clone.ktw("why", "--diff", "HEAD^!").stderr
    assert kind in checked(clone)["found"]
    assert clones.objects(clone) == stored

    follow(clone, found["caveat"])
    assert_whole(clone)
    assert checked(clone)["state"] == "ok"


def test_a_treeless_clone_still_takes_a_handoff_and_makes_questions(repo, tmp_path):
    clone = clones.treeless(fill(repo), tmp_path / "clone")
    clone.hand_off()
    assert "partial clone" in clone.json("contract", "list")["unchecked"]
    done = clone.ktw("eval", "questions")
    assert done.returncode == 0 and "from commits are missing" in done.stderr


def test_a_sparse_clone_has_all_history_and_names_what_is_left_out(repo, tmp_path):
    fill(repo).hand_off()
    repo.commit()
    clone = clones.sparse(repo, tmp_path / "clone", "src", "context")
    assert "sparse" in checked(clone)["found"]
    assert clone.json("contract", "list")["problems"] == []
    clone.hand_off()
    clone.git("sparse-checkout", "set", "--no-cone", "/*", "!/.mailmap")
    assert not (clone / ".mailmap").exists()
    assert_whole(clone)


def test_the_users_settings_change_no_answer(repo):
    fill(repo)
    questions = repo.ktw("eval", "questions").stdout
    settings = "log.follow=true log.showRoot=false color.ui=always i18n.logOutputEncoding=UTF-16"
    for setting in [*settings.split(), "diff.renames=copies", "blame.ignoreRevsFile=gone"]:
        repo.git("config", *setting.split("="))
    assert repo.ktw("eval", "questions").stdout == questions
    assert_whole(repo)
    assert "missing file gone" in repo.ktw("why", "src/a.py").stderr
    assert "missing file gone" in checked(repo)["found"]


def test_a_repository_that_git_refuses_is_named_with_gits_cure(repo, monkeypatch):
    fill(repo)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "safe.directory" in checked(repo, code=1)["found"]
    done = repo.ktw("why", "--diff")
    assert done.returncode == 2 and "safe.directory" in done.stderr


def test_an_entrys_code_says_when_git_could_not_look(repo, tmp_path, workspace):
    opened = workspace(clones.treeless(fill(repo), tmp_path / "clone"))
    links, failure = code_links(opened, opened.entry(APPLE).hit)
    assert links == [] and "partial clone" in failure
