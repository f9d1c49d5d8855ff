"""No state of the cache fails a query."""

import contextlib
import hashlib
import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from ktw_tui.core.index.storage import cache
from tests.support import entry, titles, topic


@pytest.fixture
def project(repo):
    fillers = (entry(f"Filler {n}", "Some words. " * 20) for n in range(200))
    repo.project({"a": topic("A", entry("Apple"), *fillers)}).commit()
    return repo


@pytest.fixture
def stored(project, private_home, workspace):
    """The folder of a filled cache."""
    index = workspace(project)
    index.refresh()
    index.close()
    name = hashlib.sha256(str(project.path).encode()).hexdigest()
    return private_home / "cache/keep-the-why" / name


def alter(stored, statement):
    with contextlib.closing(sqlite3.connect(stored / "index.sqlite3")) as db, db:
        db.execute(statement)


def test_reading_writes_nothing_into_the_repository(project, stored):
    assert (stored / "index.sqlite3").is_file()
    assert project.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("name", ["index.sqlite3", "project.json"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: random.Random(1).randbytes(len(data)),
        lambda data: data[: len(data) // 3].ljust(len(data), b"\0"),
    ],
    ids=["empty", "cut", "noise", "zeroed"],
)
def test_a_corrupt_cache_is_rebuilt(project, stored, workspace, name, damage):
    (stored / name).write_bytes(damage((stored / name).read_bytes()))
    index = workspace(project)
    assert titles(index.find("apple").hits) == ["Apple"]
    assert not index.memory_reason


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE meta SET value = '0 0.0.1' WHERE name = 'version'",
        "DROP TABLE texts",
        "DELETE FROM texts",
    ],
)
def test_an_old_or_inconsistent_cache_is_rebuilt(project, stored, workspace, statement):
    alter(stored, "UPDATE entries SET title = 'From the old cache'")
    alter(stored, statement)
    assert titles(workspace(project).find("apple").hits) == ["Apple"]


def test_an_unwritable_cache_answers_and_says_so(project, tmp_path):
    (tmp_path / "a file").touch()
    done = project.ktw("find", "apple", XDG_CACHE_HOME=str(tmp_path / "a file"))
    assert (done.returncode, done.stdout.split(" · ")[2]) == (0, "Apple")
    assert "the cache cannot be used (Not a directory)" in done.stderr


def test_a_locked_cache_answers_from_memory_and_is_kept(project, stored, workspace, monkeypatch):
    monkeypatch.setattr(cache, "_BUSY_SECONDS", 0.01)
    with contextlib.closing(sqlite3.connect(stored / "index.sqlite3")) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        assert titles(workspace(project).find("apple").hits) == ["Apple"]
    assert workspace(project).refresh().synced.files_parsed == 0


def test_an_open_workspace_outlives_a_rebuild_elsewhere(project, workspace):
    index = workspace(project, watched=True)
    assert titles(index.find("apple").hits) == ["Apple"]
    project.write("context/a.md", topic("A", entry("Pear"), entry("Apple pie")))
    assert project.json("cache", "--rebuild")["files_parsed"] == 1
    assert titles(index.find("apple").hits) == ["Apple pie"]


def test_eight_processes_share_a_cold_cache(project):
    def call(n):
        if n % 2:
            project.write(f"context/new-{n}.md", topic("New", entry(f"Apple {n}")))
        return project.ktw(*(("cache", "--rebuild") if n == 4 else ("find", "apple")))

    with ThreadPoolExecutor(8) as pool:
        assert [done.returncode for done in pool.map(call, range(8))] == [0] * 8
    assert project.json("find", "apple")["total"] == 5


def test_a_rebuild_reads_every_file_though_the_cache_cannot_be_removed(
    project, workspace, monkeypatch
):
    def refuse(_):
        raise PermissionError

    opened = workspace(project)
    files = opened.refresh().synced.files_parsed
    with monkeypatch.context() as read_only:
        read_only.setattr("os.remove", refuse)
        read_only.setattr("os.access", lambda *_: False)
        assert opened.refresh(rebuild=True).synced.files_parsed == files > 0
    assert opened.memory_reason == "its folder is read-only"
