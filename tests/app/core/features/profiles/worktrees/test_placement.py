"""Where a topic starts, and what a new worktree has."""

import json
import shutil
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from ktw_tui.core.features.profiles import controls, switching, typos
from ktw_tui.core.features.profiles.checkouts import FolderGone, worktree_of
from ktw_tui.core.features.profiles.worktrees.creation import short_name
from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.project.ignored_changes import IgnoredPaths
from ktw_tui.core.system.errors import BadInput, Refused
from tests.checkouts import Topics, state_of
from tests.sessions import OPERATOR, pin, user_config
from tests.support import Folder, config


def test_the_second_topic_gets_a_worktree_that_the_main_checkout_does_not_see(shop, topics):
    shop.write("README.md", "# Shop\n\nIt sells walruses.\n")
    shop.write(".gitignore", "!*/\n")
    shop.commit()
    tree = shop / ".ktw-worktrees/billing"
    assert [topics.start("cart"), topics.start("billing")] == topics.running == [shop.path, tree]
    assert worktree_of(topics.topic("cart")) is None
    assert worktree_of(topics.topic("billing")) == (str(tree), "ktw/billing")
    assert shop.git("status", "--porcelain") == ""
    with closing(Workspace(str(shop.path))) as workspace:
        assert [hit.path for hit in workspace.find("walruses").hits] == ["README.md"]
        changed = [str(tree / "README.md"), handoff := str(tree / ".ktw/handoffs/a.json")]
        assert IgnoredPaths(workspace.project).without(changed) == {handoff}
    assert topics.start("shared", "here") == shop.path
    topics.stop("billing")
    assert topics.at(tree).start("inner") == shop / ".ktw-worktrees/inner"


def test_config_sets_the_default_and_only_the_users_own(shop, topics):
    user_config('[profiles]\nstart_in = "worktree"\n')
    assert [topics.start("a").name, topics.start("b", "here")] == ["a", shop.path]
    user_config('[profiles]\nstart_in = "here"\n')
    assert topics.start("c") == shop.path
    for line in ('start_in = "here"', 'worktree_setup = ["touch", "ran"]'):
        shop.write(".ktw/config.toml", f"[profiles]\n{line}\n")
        with pytest.raises(BadInput, match=line.split()[0]):
            topics.start("d", "worktree")


def test_starts_at_the_same_time_take_different_checkouts(shop, topics):
    """Each has its own controller, so only locks and the store are shared, as among processes."""
    with ThreadPoolExecutor(4) as pool:
        folders = list(pool.map(lambda name: topics.at(shop.path).start(name), "abcd"))
    assert len(set(folders)) == 4 and shop.path in folders


def test_a_conversation_resumes_in_its_folder_or_not_at_all(shop, topics, tmp_path):
    shop.git("worktree", "add", "-q", str(tree := tmp_path / "tree"))
    topics.at(tree).start("a")
    topics.stop("a")
    shop.git("worktree", "move", str(tree), str(moved := tmp_path / "moved"))
    assert (topics.start("a"), topics.topic("a").session.method) == (moved, "resume")
    topics.stop("a")
    with pytest.raises(Refused, match=r"only be resumed in .*moved"):
        topics.start("a", "here")
    topics.at(moved).start("b")
    with pytest.raises(Refused, match="where b is running"):
        topics.start("a")
    topics.stop("b")
    shop.git("worktree", "remove", str(moved))
    for where in (None, "here"):
        with pytest.raises(FolderGone, match="--here --fresh"):
            topics.start("a", where)
    assert topics.running == []
    assert topics.start("a", "here", fresh=True) == shop.path
    assert topics.topic("a").session.method == "fresh"


def test_an_agent_is_not_stopped_for_a_switch_into_a_folder_that_is_gone(topics):
    shutil.rmtree(topics.start("a", "worktree"))
    launch = topics.topic("a").session.launch
    pin(topics.controller, "a", model="opus")
    controls.answer(topics.controller, OPERATOR, "a", "now")
    switching.switch(topics.controller, "a")
    topic = topics.topic("a")
    assert topic.session.launch == launch and "is gone" in topic.notice.text
    assert topic.failures == 0


def test_a_record_without_a_checkout_resumes_where_it_ran(shop, topics, tmp_path):
    shop.git("worktree", "add", "-q", str(tree := tmp_path / "tree"))
    topics.at(tree).start("a")
    topics.stop("a")
    with closing(sqlite3.connect(topics.controller.store.path)) as db, db:
        db.execute("UPDATE topics SET record = json_remove(record, '$.checkout')")
    assert worktree_of(topics.topic("a")) == (str(tree), "tree")
    assert (topics.start("a"), topics.topic("a").session.method) == (tree, "resume")


def test_a_moved_or_copied_repository_uses_its_own_worktrees(shop, topics, tmp_path):
    topics.start("main")
    topics.stop("main")
    original = topics.stopped_in_worktree("a")
    copy = shutil.copytree(shop.path, tmp_path / "copy")
    topics.at(copy).discard("a")
    assert original.git("rev-parse", "--git-common-dir") == str(shop / ".git")
    moved = shop.path.rename(tmp_path / "moved")
    assert topics.at(moved).start("main") == moved
    assert Folder(topics.at(moved).start("a")).git("status", "-sb") == "## ktw/a"


def test_what_is_in_the_way_is_named_and_nothing_changes(shop, topics, tmp_path):
    shop.git("branch", "ktw/a")
    shop.git("branch", "ktw/b/old")
    shop.write(".ktw-worktrees/c/mine.txt", "mine")
    plain, empty = Folder(tmp_path / "plain"), Folder(tmp_path / "empty").init()
    linked = Folder(tmp_path / "linked").init()
    (linked / ".ktw-worktrees").symlink_to(plain.path)
    linked.commit()
    before = state_of(shop)
    for root, name, cause in [
        (shop, "a", "the branch ktw/a is in the way"),
        (shop, "b", "the branch ktw/b/old is in the way"),
        (shop, "c", "worktrees/c is in the way"),
        (plain, "a", "not in a git repository"),
        (empty, "a", "has no commit"),
        (linked, "a", "worktrees is in the way"),
    ]:
        with pytest.raises(Refused, match=cause):
            (there := topics.at(root.path)).start(name, "worktree")
        assert there.controller.overview().statuses == []
    assert (state_of(shop), topics.running, [*plain.path.iterdir()]) == (before, [], [])


def test_a_new_worktree_gets_the_included_files_and_is_set_up_until_that_succeeds(shop, topics):
    shop.write(".worktreeinclude", "\ufeff.env\r\n\r\nbuild/*.cfg\r\nnotes.txt\r\nnew.key\r\n")
    for name in (".env", "build/:a b.cfg", "build/big.o", "notes.txt", "new.key", ".codex/x"):
        shop.write(name, name)
    shop.write(".gitignore", (shop / ".gitignore").read_text() + "new.key\n")
    script = "import os; open('ran.log', 'a').write(os.environ['KTW_TOPIC']); open('ready')"
    user_config(f"[profiles]\nworktree_setup = {json.dumps([sys.executable, '-Sc', script])}\n")
    with pytest.raises(BadInput, match=r"worktree_setup exited with status 1.*ready"):
        topics.start("a", "worktree")
    assert topics.running == []
    tree = Folder(shop / ".ktw-worktrees/a")
    tree.write("ready", "")
    tree.write(".env", "edited")
    for _ in range(2):
        topics.start("a")
        topics.stop("a")
    assert tree.git("ls-files", "--others").split("\n") == [
        *(".env", "build/:a b.cfg", "ran.log", "ready")
    ]
    assert [(tree / name).read_text() for name in (".env", "ran.log")] == ["edited", "aa"]
    assert (tree / ".codex").is_dir()


def test_projects_in_subfolders_keep_their_place_and_notice_each_other(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "ktw_tui.core.features.profiles.worktrees.occupancy.SessionHost", lambda _: api.host
    )
    for name in ("api", "web"):
        shop.write(f"{name}/.keep-the-why", config())
    api, web = (Topics(shop / name, tmp_path / "running") for name in ("api", "web"))
    assert api.start("a") == shop / "api"
    with pytest.raises(Refused, match=r"web/.keep-the-why is not committed"):
        web.start("b")
    shop.commit()
    Folder(folder := web.start("b")).write("page.html", "<p>")
    assert folder == shop / ".ktw-worktrees/b/web"
    web.stop("b")
    web.at(folder).finish("b", message="")
    assert (shop / "web/page.html").exists() and not folder.exists()


def test_any_topic_has_its_own_safe_branch_name(shop):
    names = ["hub/auth", "hub-auth", "hub auth", "-x", "a.lock", "日本", "中国", "x" * 150, "@{"]
    assert len({*map(short_name, names)}) == len(names)
    for name in names:
        shop.git("check-ref-format", "--branch", short_name(name))


def test_a_slip_is_told_from_a_new_name():
    known = ["billing", "cart", "auth", "task-1", "topic-a", "rate-limit", "hub/delivery", "v1.2"]
    slips = ["biling", "Billling", "billnig", "billinf", "crat", "rate_limit", "hub/delivry"]
    new = ["BILLING", "card", "oauth", "task-2", "topic-b", "billing2", "billing-api", "v12", "?"]
    assert [name for name in (*slips, *new) if typos.closest(name, known)] == slips
