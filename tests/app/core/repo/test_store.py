import fcntl
import os

from ktw_tui.core.records import edits
from ktw_tui.core.repo import store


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
    assert store.write(root, ".ktw/a.json", "first")
    assert not store.write(root, ".ktw/a.json", "second")
    assert (folder / ".ktw/a.json").read_text() == "first"
    assert store.write(root, ".ktw/a.json", "third", overwrite=True)
    assert [(one.name, one.read_text()) for one in (folder / ".ktw").iterdir()] == [
        ("a.json", "third")
    ]


def test_the_teams_folder_is_locked_without_a_file(folder):
    with store.locked(str(folder.path)):
        assert is_locked(folder / ".ktw") and not is_locked(folder.path)
        assert list((folder / ".ktw").iterdir()) == []
    assert not is_locked(folder / ".ktw")


def test_edits_lock_the_root_while_they_rename(folder, monkeypatch):
    seen, replace = [], edits.Path.replace

    def watched(path, target):
        seen.append(is_locked(folder.path))
        return replace(path, target)

    monkeypatch.setattr(edits.Path, "replace", watched)
    edits.apply(str(folder.path), [edits.Edit("a.md", None, "# A\n")])
    assert seen == [True] and not is_locked(folder.path)
    assert os.listdir(folder.path) == ["a.md"]
