import errno
import fcntl
import json
import os
import sqlite3
import subprocess
from contextlib import closing

import pytest

from ktw_tui.core.features.profiles.store.database import ProfileStore, StoreBusy
from ktw_tui.core.project import edits, team_files
from ktw_tui.core.system import lock, notices
from tests.support import BIN, payload


def is_locked(path):
    descriptor = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False


def test_a_file_is_replaced_only_when_asked(folder):
    root = str(folder.path)
    assert team_files.write(root, ".ktw/a.json", "first")
    assert not team_files.write(root, ".ktw/a.json", "second")
    assert (folder / ".ktw/a.json").read_text() == "first"
    assert team_files.write(root, ".ktw/a.json", "third", overwrite=True)
    assert [(one.name, one.read_text()) for one in (folder / ".ktw").iterdir()] == [
        ("a.json", "third")
    ]


def test_the_teams_folder_is_locked_without_a_file(folder):
    with team_files.locked(str(folder.path)):
        assert is_locked(folder / ".ktw") and not is_locked(folder.path)
        assert list((folder / ".ktw").iterdir()) == []
    assert not is_locked(folder / ".ktw")


def test_edits_lock_the_root_while_they_rename(folder, monkeypatch):
    seen, replace = [], os.replace

    def watched(path, target):
        seen.append(is_locked(folder.path))
        return replace(path, target)

    monkeypatch.setattr(os, "replace", watched)
    edits.apply(str(folder.path), [edits.Edit("a.md", None, "# A\n")])
    assert seen == [True] and not is_locked(folder.path)
    assert os.listdir(folder.path) == ["a.md"]


@pytest.mark.parametrize(
    ("module", "call"), [(os, "link"), (os, "fchown"), (os, "fchmod"), (fcntl, "flock")]
)
def test_a_file_system_that_lacks_a_call_still_takes_files(folder, monkeypatch, module, call):
    def refused(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(module, call, refused)
    test_a_file_is_replaced_only_when_asked(folder)


@pytest.fixture
def told(monkeypatch):
    monkeypatch.setattr(lock, "WAIT_SECONDS", 0.1)
    monkeypatch.setattr(lock, "SILENT_SECONDS", 0)
    notices.listen((messages := []).append)
    yield messages
    notices.listen(None)


def test_a_wait_for_a_folder_or_a_file_says_so_and_ends(folder, told):
    root, path = str(folder.path), str(folder / "lock")
    with (
        team_files.locked(root),
        pytest.raises(lock.Busy, match=r"\.ktw after"),
        team_files.locked(root),
    ):
        pytest.fail("it has two holders")
    with lock.Lock(path).held(wait=False), pytest.raises(lock.Busy, match="a session after"):
        lock.Lock(path, "a session").take(wait=True)
    assert [one.rpartition(" on ")[2] for one in told] == [f"{root}/.ktw", "a session"]


@pytest.mark.parametrize("use", [ProfileStore.reading, ProfileStore.writing])
def test_a_wait_for_the_pins_says_so_and_ends(folder, told, use):
    pins = ProfileStore(str(folder / "profiles.sqlite"))
    with pins.writing() as stored:
        stored.set_mode("off")
    with closing(sqlite3.connect(pins.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StoreBusy, match="gave up"), use(pins):
            pytest.fail("it was let in")
    assert told == [f"waiting up to 0.1 seconds for the lock on {pins.path}"]


def test_a_command_says_that_it_waits_and_goes_on_when_the_lock_is_free(repo):
    (repo / ".ktw").mkdir()
    fcntl.flock(descriptor := os.open(repo / ".ktw", os.O_RDONLY), fcntl.LOCK_EX)
    command = [BIN / "ktw", "handoff", "add", "-", "--topic", "orders"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, cwd=repo.path, text=True, **pipes) as writer:
        writer.stdin.write(json.dumps(payload()))
        writer.stdin.close()
        said = writer.stderr.readline()
        os.close(descriptor)
        assert (writer.wait(), "waiting" in said, ".ktw" in said) == (0, True, True)
