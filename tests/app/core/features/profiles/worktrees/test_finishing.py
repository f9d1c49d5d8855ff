"""Reviewing, merging and discarding a topic's work."""

import shutil
import threading
from contextlib import closing
from pathlib import Path

import pytest

from ktw_tui.core.features.handoffs.check import check_step
from ktw_tui.core.features.handoffs.store import HandoffStore
from ktw_tui.core.features.handoffs.writing import HandoffLabels, write_handoff
from ktw_tui.core.features.profiles.worktrees import changes, finishing
from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.system.errors import BadInput, NeedsConfirmation, NotFound, Refused
from tests import clones
from tests.checkouts import Topics, state_of
from tests.sessions import pin
from tests.support import Folder, payload


def edit(folder, old, new):
    folder.write("cart.py", (folder / "cart.py").read_text().replace(old, new))


def test_the_change_is_all_that_the_target_lacks_and_reading_it_writes_nothing(shop, topics):
    tree = topics.stopped_in_worktree("a")
    tree.write("done.txt", "1\n2\n")
    tree.commit("Do a part")
    edit(tree, "a = 1", "a = 9")
    tree.write("new é.txt", "no newline")
    tree.write("logo.bin", b"\0\1")
    tree.write("debug.log", "ignored\n")
    shop.write("theirs.txt", "x\n")
    shop.commit()
    before = state_of(shop), clones.objects(shop)
    found = changes.changes_of(str(shop.path), topics.topic("a"))
    assert [(one.path, one.lines, one.is_committed) for one in found.files] == [
        ("cart.py", (1, 1), False),
        ("done.txt", (2, 0), True),
        ("logo.bin", None, False),
        ("new é.txt", (1, 0), False),
    ]
    assert [subject for _, subject in found.commits] == ["Do a part"]
    assert "+a = 9" in found.patch and "b/new é.txt" in found.patch
    assert changes.lines_changed(str(shop.path), topics.topic("a")) == found.lines == (4, 1)
    finishing.plan_finish(topics.controller, "a")
    assert (state_of(shop), clones.objects(shop)) == before


def test_finishing_merges_and_keeps_only_what_git_does_not_have(shop, topics):
    shop.write(".env", "KEY=1")
    tree = topics.stopped_in_worktree("a")
    edit(tree, "a = 1", "a = 9")
    for name in (".env", "build/result.csv", "__pycache__/cart.pyc", "same.txt"):
        tree.write(name, "KEY=1")
    edit(shop, "e = 5", "e = 0")
    shop.commit()
    shop.write("same.txt", "KEY=1")
    done = topics.finish("a", message="Raise a")
    assert (shop / "cart.py").read_text() == "a = 9\nb = 2\nc = 3\nd = 4\ne = 0\n"
    assert shop.git("log", "-1", "--format=%s", "HEAD^2") == "Raise a"
    assert shop.git("status", "--porcelain") == ""
    assert shop.git("for-each-ref", "--format=%(refname)") == "refs/heads/main"
    assert len(shop.git("worktree", "list").split("\n")) == 1 and not tree.path.exists()
    kept = Path(done.removed.kept_folder)
    assert [*kept.rglob("*")] == [kept / "build", kept / "build/result.csv"]
    assert (topics.start("a"), topics.topic("a").session.method) == (shop.path, "fresh")


def test_each_obstacle_is_named_and_changes_nothing(shop, topics):
    tree = topics.stopped_in_worktree("a")
    edit(tree, "a = 1", "a = 9")
    tree.write("new.log", "theirs")
    tree.git("add", "-f", "new.log")

    def refused(cause, message="", **options):
        before = state_of(shop)
        with pytest.raises((Refused, BadInput), match=cause):
            topics.finish("a", message=message, **options)
        assert state_of(shop) == before

    refused("uncommitted changes .*add --commit", message=None)
    refused("there is no branch main~0", into="main~0")
    edit(shop, "a = 1", "a = 7")
    refused(r"main has uncommitted changes in .*\(cart.py\)")
    shop.commit()
    refused("would conflict in cart.py")
    shop.git("reset", "-q", "--hard", "HEAD^")
    mine = shop.write("new.log", "mine")
    refused(r"would overwrite .*\(new.log\)")
    mine.unlink()
    mine = shop.write("new.log/inside", "mine")
    refused(r"would overwrite .*\(new.log/inside\)")
    mine.unlink()
    mine, _ = shop.write("old.log", "mine"), tree.write("old.log/inside", "theirs")
    tree.git("add", "-f", "old.log")
    refused(r"would overwrite .*\(old.log\)")
    mine.unlink()
    hook = shop.write(".git/hooks/pre-commit", "#!/bin/sh\necho no way >&2; exit 1\n")
    hook.chmod(0o755)
    refused("no way")
    hook.unlink()
    shown = finishing.plan_finish(topics.controller, "a")
    tree.write("late.txt", "")
    refused("changed after it was shown", shown=shown)
    shop.git("worktree", "lock", str(tree.path))
    refused("is locked")
    shop.git("worktree", "unlock", str(tree.path))
    topics.at(tree.path).start("guest", "here")
    refused("guest is running")
    topics.stop("guest")
    topics.start("a")
    refused("a is running")
    topics.stop("a")
    tree.commit()
    tree.git("checkout", "-q", "--detach", "HEAD^")
    refused("has left its branch")


def test_a_worktree_of_the_users_is_merged_and_never_removed(shop, topics, tmp_path):
    shop.git("worktree", "add", "-q", str((tree := Folder(tmp_path / "tree")).path))
    topics.at(tree.path).start("a")
    topics.stop("a")
    with pytest.raises(NotFound, match="no worktree that ktw made"):
        topics.discard("a")
    tree.write("x.txt", "x")
    shop.git("branch", "release")
    assert topics.finish("a", message="", into="release").removed is None
    assert shop.git("show", "release:x.txt") == "x" and not (shop / "x.txt").exists()
    topics.remove("a")
    assert (tree / "x.txt").exists()

    made = topics.stopped_in_worktree("b")
    shop.git("worktree", "remove", str(made.path))
    shop.git("worktree", "add", "-q", str(made.path), "ktw/b")
    topics.discard("b")
    assert made.git("status", "-sb") == "## ktw/b"


def test_a_submodules_commits_outlive_the_worktree(shop, topics, tmp_path):
    library = Folder(tmp_path / "library").init()
    library.commit()
    local = ("-c", "protocol.file.allow=always", "submodule", "-q")
    shop.git(*local, "add", str(library.path), "lib")
    shop.commit()
    tree = topics.stopped_in_worktree("a")
    tree.git(*local, "update", "--init")
    (inner := Folder(tree / "lib")).write("fix.txt", "fix")
    with pytest.raises(Refused, match=r"a submodule .*\(lib\)"):
        topics.finish("a", message="")
    commit = inner.commit("Unpushed")
    Folder(tree / "scratch").init().write("idea.txt", "idea")
    kept = Path(topics.finish("a", message="").removed.kept_folder)
    assert shop.git("rev-parse", "HEAD:lib") == commit
    assert Folder(kept / "lib").git("log", "-1", "--format=%H") == commit
    assert Folder(kept / "lib").git("status", "--porcelain") == ""
    assert Folder(kept / "scratch").git("status", "--porcelain") == "?? idea.txt"


@pytest.mark.parametrize("kind", ["sha256", "reftable"])
def test_the_printed_command_brings_discarded_work_back(kind, tmp_path, monkeypatch):
    path = tmp_path / kind
    repo = clones.sha256(path) if kind == "sha256" else clones.reftable(path, monkeypatch)
    repo.write("cart.py", "a = 1\n")
    repo.commit()
    tree = (topics := Topics(repo.path, tmp_path / "running")).stopped_in_worktree("a")
    tree.write("new.txt", "new")
    tree.git("update-index", "--assume-unchanged", "cart.py")
    tree.write("cart.py", "hidden from git\n")
    removed = topics.discard("a")
    assert (removed.branch, removed.kept_names) == ("ktw/a", ["cart.py"])
    repo.git(*removed.restore_command.split()[1:])
    assert (repo / ".ktw-worktrees/a.restored-1/new.txt").read_text() == "new"
    assert repo.git("status", "--porcelain") == "" and not (repo / "new.txt").exists()


def test_a_topic_is_forgotten_only_if_that_loses_no_work(shop, topics):
    tree = topics.stopped_in_worktree("biling")
    pin(topics.controller, "biling", model="opus")
    draft = tree.write("draft.txt", "")
    with pytest.raises(Refused, match="has work in its worktree"):
        topics.remove("biling", confirmed=True)
    draft.unlink()
    with pytest.raises(NeedsConfirmation):
        topics.remove("biling")
    assert topics.remove("Biling", confirmed=True).kept_folder is None
    assert topics.controller.overview().statuses == [] and not tree.path.exists()
    assert shop.git("for-each-ref", "--format=%(refname)") == "refs/heads/main"
    with pytest.raises(NotFound):
        topics.remove("biling")


def test_handoffs_are_seen_from_every_checkout_before_and_after_the_end(shop, topics):
    def hand_off(folder, name):
        with closing(Workspace(str(folder.path))) as workspace:
            store = HandoffStore(workspace)
            write_handoff(store, payload(dead_ends=[f"Plan {name}"]), HandoffLabels(name))

    def seen_from(folder):
        with closing(Workspace(str(folder.path))) as workspace:
            store = HandoffStore(workspace)
            found = [store.load(one).topic for one in store.chains.handoffs.values()]
            assert store.problems == [] and check_step(store, "Plan b").ruled_out
            return sorted(found)

    a, b = topics.stopped_in_worktree("a"), topics.stopped_in_worktree("b")
    for folder, name in ((a, "a"), (b, "b"), (shop, "main")):
        hand_off(folder, name)
    assert seen_from(shop) == seen_from(a) == ["a", "b", "main"]
    topics.discard("b")
    assert seen_from(a) == ["a", "b", "main"]
    topics.finish("a", message="")
    assert seen_from(shop) == ["a", "b", "main"]


def test_a_merge_commit_runs_its_hooks_on_the_merged_files(shop, topics):
    tree = topics.stopped_in_worktree("a")
    tree.write("ours.txt", "ours\n")
    tree.commit()
    shop.write("theirs.txt", "theirs\n")
    tip = shop.commit()
    gate = shop.write(".git/hooks/pre-merge-commit", "#!/bin/sh\ncat ours.txt theirs.txt; exit 1\n")
    trailer = shop.write(".git/hooks/commit-msg", '#!/bin/sh\nprintf "\\nChecked: yes" >> "$1"\n')
    for hook in (gate, trailer):
        hook.chmod(0o755)
    before = shop.git("for-each-ref")
    with pytest.raises(Refused, match=r"nothing was merged.*ours.*theirs"):
        topics.finish("a")
    assert (shop.git("for-each-ref"), tree.git("status", "-sb")) == (before, "## ktw/a")
    gate.write_text("#!/bin/sh\n")
    assert topics.finish("a").refs == ()
    assert shop.git("rev-parse", "HEAD^1") == tip and "Checked: yes" in shop.git("log", "-1")
    assert (shop / "ours.txt").exists() and not tree.path.exists()


def test_a_renamed_worktree_is_not_taken_for_a_deleted_one(shop, topics):
    tree = topics.stopped_in_worktree("a")
    tree.write("draft.txt", "unsaved")
    renamed = tree.path.rename(tree.path.with_name("other"))
    for act in (topics.discard, topics.remove, topics.finish):
        with pytest.raises(Refused, match=f"renamed; .*git worktree repair {renamed}"):
            act("a")
    shop.git("worktree", "repair", str(renamed))
    assert shop.git("show", f"{topics.discard('a').refs[0]}:draft.txt") == "unsaved"
    shutil.rmtree(topics.stopped_in_worktree("b").path)
    with pytest.raises(Refused, match=r"is gone.*discard b"):
        topics.remove("b")


def test_the_plan_waits_for_a_handoff_that_is_being_written(shop, topics):
    tree = topics.stopped_in_worktree("a")
    (writing := topics.controller.locations.lock("a", "handoff")).take()
    late = threading.Timer(0.5, lambda: (tree.write("handoff.json", "{}"), writing.release()))
    late.start()
    shown = finishing.plan_finish(topics.controller, "a")
    late.join()
    topics.finish("a", message="", shown=shown)
    assert (shop / "handoff.json").exists()
