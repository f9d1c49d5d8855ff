"""The cache is never stale, and re-reads only what changed."""

import os
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ktw_tui.core.features.graph.neighbourhood import neighbourhood_of
from ktw_tui.core.project import listing
from ktw_tui.core.project.git_listing import listing_ahead
from ktw_tui.core.system import walk
from tests.support import Folder, config, entry, titles, topic


def put(folder, name, *names):
    return folder.write(f"context/{name}.md", topic(name, *map(entry, names)))


def served(index):
    return titles(index.find("").hits)


@pytest.fixture
def clock(monkeypatch):
    """Sets the listing's clock ahead. Files just written are otherwise too young to be trusted."""

    class Clock:
        ahead = 10

        def time(self):
            return time.time() + self.ahead

    monkeypatch.setattr(listing, "time", Clock())
    return listing.time


@pytest.fixture(params=["git", "no git"])
def project(request, folder, clock):
    folder.project({"a": topic("a", entry("Apple")), "b": topic("b", entry("Birch"))})
    if request.param == "git":
        folder.init().commit()
    return folder


@pytest.fixture
def committed(repo, clock):
    repo.project({"a": topic("a", entry("Apple")), "b": topic("b", entry("Birch"))}).commit()
    return repo


def test_edits_additions_and_deletions_show_in_the_next_query(project, workspace):
    index = workspace(project)
    assert served(index) == ["Apple", "Birch"]
    put(project, "a", "Acorn")
    (project / "context/b.md").unlink()
    put(project, "c", "Cedar")
    assert served(index) == ["Acorn", "Cedar"]
    assert index.find("apple birch").total == 0


def test_a_second_edit_shows_even_with_the_same_size_and_mtime(project, workspace, clock):
    clock.ahead = 0
    path = put(project, "a", "Acorn")
    before = path.stat()
    assert served(workspace(project)) == ["Acorn", "Birch"]
    put(project, "a", "Aspen")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert served(workspace(project)) == ["Aspen", "Birch"]


def test_only_changed_files_are_read(project, workspace):
    assert workspace(project).refresh().synced.files_read == 2
    assert workspace(project).refresh().synced.files_read == 0
    put(project, "a", "Almond")
    project.write("src/logo.png", "")
    assert workspace(project).refresh().synced.files_read == 1


def test_a_commit_changes_the_key_and_no_file_is_read_again(committed, workspace):
    index = workspace(committed)
    clean = index.refresh().key
    put(committed, "a", "Acorn")
    dirty = index.refresh().key
    committed.commit()
    after = index.refresh()
    assert len({clean, dirty, after.key}) == 3
    assert after.synced.files_read == 0


def test_a_checkout_a_stash_and_a_pull_show(committed, workspace, tmp_path):
    committed.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Folder(tmp_path / "clone")
    index, cloned = workspace(committed), workspace(clone)
    assert served(index) == served(cloned) == ["Apple", "Birch"]
    committed.git("checkout", "-qb", "other")
    put(committed, "a", "Acorn")
    committed.commit()
    assert served(index) == ["Acorn", "Birch"]
    committed.git("checkout", "-q", "main")
    assert served(index) == ["Apple", "Birch"]
    put(committed, "b", "Beech")
    assert served(index) == ["Apple", "Beech"]
    committed.git("stash", "-q")
    assert served(index) == ["Apple", "Birch"]
    clone.git("pull", "-q", "origin", "other")
    assert served(cloned) == ["Acorn", "Birch"]


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_was_told_to_overlook_shows(committed, workspace, flag):
    index = workspace(committed)
    served(index)
    committed.git("update-index", flag, "context/a.md")
    put(committed, "a", "Acorn")
    assert served(index) == ["Acorn", "Birch"]


def test_a_change_of_config_shows(project, workspace):
    project.write("why/z.md", topic("z", entry("Zinnia")))
    project.write("docs/guide.md", "# Guide\n\nWords.\n")
    index = workspace(project)
    assert served(index) == ["Apple", "Birch"]
    project.write(".keep-the-why", config(context="why/"))
    assert served(index) == ["Zinnia"]
    project.write(".ktw/config.toml", '[index]\nnotes = ["docs"]\n')
    assert served(index) == ["Guide", "Zinnia"]


def test_a_link_follows_its_target_in_another_file(project, workspace):
    project.write("context/a.md", topic("a", entry("Apple", see=["c.md#cedar"])))
    index = workspace(project)

    def state():
        return [link.state for link in neighbourhood_of(index, "context/a.md").links]

    assert state() == ["dangling"]
    put(project, "c", "Cedar")
    assert state() == ["resolved"]


def test_without_git_size_and_mtime_are_trusted_for_ten_minutes(
    folder, workspace, clock, monkeypatch
):
    monkeypatch.setattr(walk.files, "stat_stamp", lambda _: "a file system that shows no change")
    index = workspace(folder.project({"a": topic("a", entry("Apple"))}))
    served(index)
    put(folder, "a", "Acorn")
    clock.ahead += 540
    assert served(index) == ["Apple"]
    clock.ahead += 61
    assert served(index) == ["Acorn"]


def test_the_variables_of_a_git_hook_do_not_mislead(committed, workspace, tmp_path, monkeypatch):
    other = Folder(tmp_path / "other").init()
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))
    monkeypatch.setenv("GIT_WORK_TREE", str(other.path))
    assert served(workspace(committed)) == ["Apple", "Birch"]


def test_a_repository_is_served_where_git_is_not_installed(committed, workspace, monkeypatch):
    monkeypatch.setenv("PATH", "")
    index = workspace(committed)
    assert served(index) == ["Apple", "Birch"]
    assert not index.refresh().synced.uses_git


_NAMES = st.sampled_from("abc")
_STEPS = (
    st.tuples(st.just("write"), _NAMES, st.sampled_from(["Elm", "Fir", "Oak"]))
    | st.tuples(st.just("delete"), _NAMES)
    | st.tuples(st.just("git"), st.sampled_from(["add -A", "reset -q --hard", "clean -qf"]))
    | st.just(("commit",))
)


@settings(max_examples=15)
@given(steps=st.lists(_STEPS, min_size=4, max_size=12))
def test_any_sequence_of_changes_serves_what_is_on_disk(steps, tmp_path_factory, workspace, clock):
    repo = Folder(tmp_path_factory.mktemp("steps")).init().project({})
    repo.commit()
    index = workspace(repo)
    for action, *arguments in steps:
        if action == "write":
            put(repo, arguments[0], " ".join(arguments))
        elif action == "delete":
            (repo / f"context/{arguments[0]}.md").unlink(missing_ok=True)
        elif action == "git":
            repo.git(*arguments[0].split())
        else:
            repo.commit()
        paths = sorted(repo.path.glob("context/?.md"))
        assert served(index) == [path.read_text().split("\n")[2][3:] for path in paths]


def test_a_listing_that_is_asked_ahead_is_the_same(committed, workspace):
    put(committed, "a", "Acorn")
    put(committed, "new one", "Cedar")
    index = workspace(committed)
    before = index.index.listing
    with listing_ahead(str(committed.path)):
        ahead = index.index.listing
    assert (ahead.fingerprint, ahead.stamps) == (before.fingerprint, before.stamps)
    assert served(index) == ["Acorn", "Birch", "Cedar"]


def test_config_outside_a_sparse_checkout_counts_again_once_git_is_back(repo):
    repo.write("docs/a.md", "# A\n\nThe zebra is kept because it is quick.\n")
    repo.write(".ktw/config.toml", '[index]\nexclude = ["docs"]\n')
    repo.commit()
    repo.git("sparse-checkout", "set", "docs")
    assert repo.json("find", "zebra", PATH="/nonexistent")["total"] == 1
    assert repo.json("find", "zebra")["total"] == 0
