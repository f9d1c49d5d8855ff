from types import SimpleNamespace

import pytest

from ktw_tui.core.features.timeline import history as history_module
from ktw_tui.core.features.timeline.history import history_of
from ktw_tui.core.model.entry import Detail
from ktw_tui.core.project import layout
from ktw_tui.core.sources import readers
from tests.support import Folder, entry, topic, uid

APPLE = uid("Apple")


@pytest.fixture
def history(workspace):
    def load(folder, name=APPLE):
        opened = workspace(folder)
        return history_of(opened, opened.entry(name))

    return load


def record(repo, message, *entries, name="a", author="Test Author"):
    repo.project({name: topic("T", *entries)}).commit(message, author=author)


def told(found):
    changes = [(c.change.subject, c.before, c.after) for c in found.status_changes]
    return found.added.subject, changes, found.last_changed.subject


def test_who_added_it_its_status_changes_and_its_last_change(repo, history):
    record(repo, "neighbour", entry("Pear"))
    record(repo, "add", entry("Pear"), entry("Apple", status="open"), author="First Author")
    record(repo, "decide", entry("Pear"), entry("Apple"))
    record(repo, "reword", entry("Pear"), entry("Apple", "Better."), author="Second Author")
    record(repo, "not ours", entry("Plum"), entry("Pear", status="open"), entry("Apple", "Better."))
    found = history(repo)
    assert told(found) == ("add", [("decide", "open", "active")], "reword")
    assert (found.added.author, found.last_changed.author) == ("First Author", "Second Author")
    assert not found.uncommitted


def test_history_survives_a_new_id_a_new_title_a_move_and_a_rename(repo, history):
    record(repo, "add", entry("Apple", id=""), entry("Pear"))
    record(repo, "give an id", entry("Apple"), entry("Pear"))
    record(repo, "retitle", entry("Fruit", id=APPLE), entry("Pear"))
    repo.write("context/a.md", topic("T", entry("Pear")))
    record(repo, "move", entry("Fruit", id=APPLE), name="b")
    repo.git("mv", "context/b.md", "context/[c] *.md")
    repo.commit("rename")
    assert told(history(repo)) == ("add", [], "retitle")


def test_without_an_id_a_new_title_is_a_change_and_a_copy_is_new(repo, history):
    record(repo, "add", entry("Apple", id="", status="open"))
    record(repo, "decide", entry("Apple", id=""))
    record(repo, "retitle", entry("Fruit", id=""))
    record(repo, "copy", entry("Copy", id=""), entry("Fruit", id=""))
    changes = [("decide", "open", "active")]
    assert told(history(repo, "context/a.md#fruit")) == ("add", changes, "retitle")
    assert told(history(repo, "context/a.md#copy")) == ("copy", [], "copy")


def test_a_merge_is_not_credited_with_a_branchs_change(repo, history):
    record(repo, "add", entry("Apple"), entry("Pear"))
    repo.git("checkout", "-qb", "side")
    record(repo, "doubt", entry("Apple", status="open"), entry("Pear"))
    repo.git("checkout", "-q", "main")
    record(repo, "other", entry("Apple"), entry("Pear", "Ripe."))
    repo.git("merge", "-q", "side", "-m", "merge")
    assert told(history(repo)) == ("add", [("doubt", "active", "open")], "doubt")


def test_a_decision_record_has_a_history(repo, history):
    for title, status in (("Draft", "proposed"), ("Queue", "accepted")):
        repo.write("adr/0001-a.md", f"# {title}\n\nStatus: {status}\n")
        repo.commit(status)
    changes = [("accepted", "pending-confirmation", "active")]
    assert told(history(repo, "adr/0001-a.md")) == ("proposed", changes, "accepted")


def test_what_is_not_committed_says_so(repo, history):
    repo.project({"a": topic("T", entry("Apple"))})
    assert list(history(repo).described()) == [("Uncommitted", "the whole entry")]
    repo.commit("add")
    repo.write("context/a.md", topic("T", entry("Apple", "Edited."), entry("Pear")))
    assert (history(repo).added.subject, history(repo).uncommitted) == ("add", True)
    assert list(history(repo, uid("Pear")).described()) == [("Uncommitted", "the whole entry")]


def test_where_history_is_missing_nobody_is_credited(repo, history, tmp_path, monkeypatch):
    for number in range(3):
        record(repo, f"edit {number}", entry("Apple", f"Version {number}."))
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(tmp_path / "shallow"))
    shallow = history(tmp_path / "shallow")
    assert (shallow.added, shallow.last_changed) == (None, None)
    assert "shallow clone" in shallow.caveat

    monkeypatch.setattr(history_module, "MAX_COMMITS", 2)
    assert (history(repo).added, history(repo).caveat) == (
        None,
        "only the last 2 commits were read",
    )

    plain = Folder(tmp_path / "plain").project({"a": topic("T", entry("Apple"))})
    assert history(plain).caveat == "not a git repository"


@pytest.mark.parametrize(
    ("suffix", "title", "section"),
    [("md", "# {}", "## {}"), ("rst", "{}\n=======", "{}\n-------"), ("adoc", "= {}", "== {}")],
)
def test_a_note_is_followed_into_another_file(repo, suffix, title, section):
    opening = f"{title.format('Guide')}\n\nHello.\n\n"
    retries = f"{section.format('Retries')}\n\nThree times.\nThen it gives up.\nIt logs each.\n"
    repo.write(f"guide.{suffix}", opening + retries)
    repo.commit("add")
    repo.write(f"guide.{suffix}", f"{opening}{retries}It waits.\n")
    repo.commit("extend")
    repo.write(f"guide.{suffix}", opening)
    moved = repo.write(f"docs/é.{suffix}", f"{opening}{retries}It waits.\n")
    repo.commit("move")
    note = readers.parse(layout.NOTES, moved.read_text(), moved.name).records[-1]
    hit = SimpleNamespace(id=f"docs/{moved.name}#{note.anchor}", title="Retries")
    detail = Detail(hit, note.text, note.text, [], layout.NOTES)
    assert told(history_module.entry_history(str(moved), detail)) == ("add", [], "extend")


def test_a_merge_that_changes_the_entry_is_credited(repo, history):
    record(repo, "add", entry("Apple"))
    repo.git("checkout", "-qb", "side")
    record(repo, "theirs", entry("Apple", "Theirs."))
    repo.git("checkout", "-q", "main")
    record(repo, "ours", entry("Apple", "Ours."))
    repo.git("merge", "-q", "--no-commit", "-s", "ours", "side")
    record(repo, "commit both", entry("Apple", "Both."))
    assert told(history(repo)) == ("add", [], "commit both")
