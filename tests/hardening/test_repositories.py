"""Every command group, in repositories that are not at their best."""

import subprocess

import pytest

from tests.hardening.tour import (
    READS,
    SLOW,
    WRITES,
    astray,
    furnish,
    ktw,
    mounted,
    tour,
)
from tests.support import Folder, entry, topic

ODD_NAME = "é e\u0301 #{pid} [x];"


def without_commits(repo, _):
    return repo.path


def a_detached_worktree_of_a_shallow_clone(repo, tmp_path):
    repo.commit(), repo.commit()
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(tmp_path / "shallow"))
    Folder(tmp_path / "shallow").git("worktree", "add", "-q", "--detach", str(tmp_path / "tree"))
    return tmp_path / "tree"


def a_rebase_that_stopped_at_a_conflict(repo, _):
    base = repo.commit()
    repo.write("queue.py", "LIMIT = 2\n"), repo.commit()
    repo.git("checkout", "-q", "-b", "side", base)
    repo.write("queue.py", "LIMIT = 3\n"), repo.commit()
    subprocess.run(["git", "rebase", "main"], cwd=repo.path, capture_output=True)
    assert (repo / ".git/rebase-merge").is_dir()
    return repo.path


@pytest.mark.parametrize(
    "state",
    [without_commits, a_detached_worktree_of_a_shallow_clone, a_rebase_that_stopped_at_a_conflict],
)
def test_every_command_works_in(repo, tmp_path, state):
    assert astray(tour(state(furnish(repo), tmp_path), READS | WRITES)) == {}


def test_every_command_works_on_paths_with_spaces_and_accents(
    tmp_path, runtime_folder, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path / f"home {ODD_NAME}"))
    for kind in ("CACHE", "CONFIG", "STATE"):
        monkeypatch.delenv(f"XDG_{kind}_HOME")
    monkeypatch.setenv("KTW_RUNTIME_DIR", str(runtime_folder / ODD_NAME))
    repo = furnish(Folder(tmp_path / ODD_NAME).init())
    repo.commit()
    assert astray(tour(repo.path, READS | WRITES | SLOW)) == {}


@pytest.mark.parametrize("spellings", [("café", "cafe\u0301"), ("cafe\u0301", "café")])
def test_a_topic_is_the_same_however_its_accent_is_encoded(repo, spellings):
    written, typed = spellings
    furnish(repo).write("context/cafe\u0301.md", topic("Coffee", entry("Beans")))
    ktw(repo.path, "handoff", "add", "payload.json", "--topic", written)
    ktw(repo.path, "profile", "bind", written)
    assert "Beans" in ktw(repo.path, "index", "--topic", typed).out
    assert "partial · café" in ktw(repo.path, "handoff", "list", "--topic", typed).out
    assert ktw(repo.path, "handoff", "check", "polling", "--topic", typed).code == 1
    assert ktw(repo.path, "profile", "set", typed, "--thinking", "max", "--yes").code == 0


READ_ONLY = 'mount --bind -o ro "$DISK" "$DISK"'
FULL = """cp -a "$DISK" "$DISK.copy"; mount -t tmpfs -o size=2m full "$DISK"
cp -a "$DISK.copy/." "$DISK"; cat /dev/zero > "$DISK/filler" || true"""


@pytest.mark.parametrize(
    ("script", "cause"),
    [(READ_ONLY, ("Read-only file system",)), (FULL, ("No space left", "disk is full"))],
    ids=["read-only", "full"],
)
def test_a_disk_that_takes_nothing_is_read_and_loses_nothing(tmp_path, monkeypatch, script, cause):
    repo = furnish(Folder(tmp_path / "disk/project").init())
    repo.commit()
    for kind in ("CACHE", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / "disk" / kind))
    writes = [*WRITES, "eval search"]
    results, changed = mounted(script, repo.path, [*READS, *writes])

    assert astray({command: results[command] for command in READS}) == {}
    assert "the cache cannot be used" in results["find orders"].err
    for command in writes:
        code, _, err = results[command]
        assert code == 2 and any(words in err.splitlines()[-1] for words in cause), command
    # An empty database is a valid one.
    assert {path: size for path, size in changed.items() if ".sqlite" not in path or size} == {}


def test_pins_outlast_a_later_git_init(folder):
    folder.project({"orders": topic("Orders", entry("Polling"))})
    ktw(folder.path, "profile", "bind", "orders", "--yes")
    assert ktw(folder.path, "profile", "set", "orders", "--model", "sonnet", "--yes").code == 0
    folder.git("init", "-q")
    assert "sonnet" in ktw(folder.path, "profile", "show", "orders").out
