"""Records that are not in the working tree are read from git, or else their absence is named."""

import pytest

from tests import clones
from tests.support import Folder, entry, titles, topic, uid

ADR = "# Poll slowly\n\n## Status\n\nAccepted\n"


@pytest.fixture
def origin(repo):
    repo.project({"orders": topic("Orders", entry("One queue"))}, children={"svc": "svc"})
    repo.project({"pay": topic("Pay", entry("Pay once"))}, at="svc", parent="..")
    repo.write("docs/adr/0001-poll.md", ADR)
    repo.write("attic/adr/0001-old.md", ADR)
    repo.write(".ktw/config.toml", '[index]\nexclude = ["attic"]\n')
    repo.write("lib/a.py", "# Zebras go first, because the lions are slow.\na = 1\n")
    repo.write("src/main.py", "")
    repo.hand_off(dead_ends=["Polling"])
    repo.commit()
    return repo


def test_a_sparse_checkout_answers_as_a_whole_one(origin, tmp_path):
    clone = clones.sparse(origin, tmp_path / "clone", "src")
    listed = clone.json("index")
    assert (titles(listed["hits"]), listed["warnings"]) == (
        titles(origin.json("index")["hits"]),
        [],
    )
    assert clone.ktw("handoff", "check", "polling").returncode == 1
    assert "Add retries." in clone.ktw("handoff", "brief", "orders").stdout
    (shown,) = clone.json("show", uid("One queue"), "--history")["entries"]
    assert (shown["history"]["uncommitted"], shown["history"]["caveat"]) == (False, None)
    assert "comments outside the sparse checkout" in clone.ktw("find", "zebras").stderr
    assert "lib/ (outside the sparse checkout; 1 file)" in clone.ktw("cache").stdout

    origin.write("docs/adr/0001-poll.md", ADR.replace("slowly", "often"))
    origin.write(".ktw/config.toml", "")
    origin.commit()
    clone.git("pull", "-q")
    assert sorted(titles(clone.json("find", "poll type:record")["hits"])) == [
        "Poll often",
        "Poll slowly",
    ]


@pytest.mark.parametrize(
    "command",
    [
        ("new", "Two queues", "--topic", "orders", "--reason", "Load."),
        ("new", "Two queues", "--topic", "other", "--reason", "Load."),
        ("status", uid("One queue"), "open"),
    ],
)
def test_no_file_outside_the_checkout_is_written_over(origin, tmp_path, command):
    clone = clones.sparse(origin, tmp_path / "clone", "src")
    done = clone.ktw("entry", *command, "--yes")
    assert (done.returncode, "git sparse-checkout add" in done.stderr) == (2, True)
    assert not (clone / "context").exists()


def test_what_a_partial_clone_has_not_fetched_is_named_and_no_check_passes(origin, tmp_path):
    clone = clones.clone(origin, tmp_path / "clone", "--sparse", "--filter=blob:none")
    assert "git sparse-checkout add" in clone.ktw("find", "queue").stderr
    origin.git("rm", "-q", ".ktw/config.toml")
    origin.commit()
    clone.git("pull", "-q")
    assert "no hits in what could be read" in clone.ktw("find", "queue").stderr
    done = clone.ktw("handoff", "check", "polling")
    assert (done.returncode, done.stdout) == (2, "")
    assert "not fetched; run `git sparse-checkout add`" in done.stderr
    clone.git("sparse-checkout", "add", ".ktw")
    assert clone.ktw("handoff", "check", "polling").returncode == 1


def test_a_damaged_handoff_lets_no_step_pass(origin):
    origin.write(".ktw/handoffs/2026-01/damaged.json", "{")
    done = origin.ktw("handoff", "check", "batching")
    assert (done.returncode, "damaged.json" in done.stderr) == (2, True)
    assert origin.ktw("handoff", "check", "polling").returncode == 1


def test_submodules(repo, tmp_path):
    inner = Folder(tmp_path / "inner").init()
    inner.project({"pay": topic("Pay", entry("Pay once"))}, parent="..").commit()
    for name in ("svc", "theirs"):
        repo.git(
            "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(inner.path), name
        )
    repo.project({}, children={"svc": "svc"}).commit()
    assert [hit["path"] for hit in repo.json("find", "once")["hits"]] == ["svc/context/pay.md"]
    assert "submodules were not searched; run `ktw -C FOLDER find` for theirs" in (
        repo.ktw("find", "zebra").stderr
    )
    clone = clones.clone(repo, tmp_path / "clone")
    for command, code in (("find once", 0), ("handoff check polling", 2), ("doctor", 1)):
        done = clone.ktw(*command.split())
        assert done.returncode == code
        assert "git submodule update --init" in done.stdout + done.stderr


def test_a_brief_says_that_a_handoff_was_skipped(origin):
    origin.write(".ktw/handoffs/2026-01/damaged-one.json", "{")
    assert "not every handoff could be read" in origin.json("handoff", "brief", "orders")["text"]
    for command in ("brief billing", "show damaged-one", "review damaged-one --approve"):
        done = origin.ktw("handoff", *command.split())
        assert (done.returncode, "damaged-one.json" in done.stderr) == (2, True)
    assert "in what could be read" in origin.ktw("handoff", "list", "--topic", "billing").stderr


def test_a_member_whose_folder_was_renamed_lets_no_step_pass(origin):
    origin.git("mv", "svc", "service")
    done = origin.ktw("handoff", "check", "batching")
    assert (done.returncode, "its folder is missing" in done.stderr) == (2, True)


def test_setup_writes_over_no_file_outside_the_checkout(origin):
    origin.write("AGENTS.md", "# Ours\n")
    origin.commit()
    origin.git("sparse-checkout", "set", "--no-cone", "/src/")
    done = origin.ktw("setup", "--yes")
    assert (done.returncode, "git sparse-checkout add" in done.stderr) == (2, True)
    assert not (origin / "AGENTS.md").exists()
    assert origin.ktw("doctor").returncode == 0


@pytest.mark.parametrize("patterns", [["/src/"], ["/*", "!/svc/context/pay.md"]])
def test_lint_passes_no_project_that_it_cannot_see(origin, patterns):
    origin.git("sparse-checkout", "set", "--no-cone", *patterns)
    done = origin.ktw("lint")
    assert (done.returncode, "outside the sparse checkout" in done.stderr) == (2, True)
    checks = {one["name"]: one["state"] for one in origin.json("doctor")["checks"]}
    assert checks["lint"] == "skipped"


def test_exported_runs_outside_the_checkout_are_read(origin, tmp_path):
    origin.ktw("eval", "search")
    assert origin.ktw("eval", "export").returncode == 0
    origin.commit()
    whole = clones.clone(origin, tmp_path / "whole")
    clone = clones.sparse(origin, tmp_path / "clone", "src")
    for command in ("list", "samples"):
        assert clone.ktw("eval", command).stdout == whole.ktw("eval", command).stdout != ""


def test_a_shallow_clone_does_not_pass_a_change_whose_history_it_lacks(origin, tmp_path):
    origin.write("later.txt", "")
    origin.commit()
    clone = clones.shallow(origin, tmp_path / "clone")
    clone.write("lib/a.py", "a = 2\n")
    done = clone.ktw("why", "--diff")
    assert (done.returncode, "git fetch --unshallow" in done.stderr) == (2, True)


def test_a_submodule_with_records_that_is_no_member_is_named(origin, tmp_path):
    outer = Folder(tmp_path / "outer").init()
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(origin.path), "sub")
    outer.commit()
    outer.write("sub/lib/a.py", "a = 2\n")
    for command, code in (("why --diff", 2), ("handoff check polling", 0), ("doctor", 0)):
        done = outer.ktw(*command.split())
        assert (done.returncode, "ktw -C sub" in done.stdout + done.stderr) == (code, True)


def test_a_member_s_topic_is_checked_by_its_short_name_from_the_root(repo):
    repo.project({}, children={"svc": "svc", "web": "web"})
    for member in ("svc", "web"):
        repo.project({}, at=member, parent="..")
    check = ("handoff", "check", "polling", "--topic", "sync")
    repo.hand_off("svc/sync", dead_ends=["Polling"])
    assert repo.ktw(*check).returncode == 1
    repo.hand_off("web/sync")
    done = repo.ktw(*check)
    assert (done.returncode, "give one of svc/sync, web/sync" in done.stderr) == (2, True)
