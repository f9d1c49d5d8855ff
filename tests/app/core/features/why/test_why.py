import os
import shutil

import pytest

from ktw_tui.core.features.review.findings import Change
from ktw_tui.core.features.review.review import review_change
from ktw_tui.core.features.why.entry_code import code_of
from ktw_tui.core.features.why.links.changed_records import MAX_ENTRIES
from ktw_tui.core.features.why.why import why
from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.sources.revisions import MAX_FILES
from ktw_tui.core.system.errors import BadInput, NotFound
from ktw_tui.core.system.folders import cache_folder
from tests.support import Folder, entry, topic, uid

QUEUE = f"""import os


class Queue:
    def push(self):
        return 1

    # See {uid("Cited")[:8]}.
    def drain(self):
        return 2


def retry():
    return 3
"""
REJECTS = "\n\n**Rejected alternative:** a second queue."
ENTRIES = [
    entry("File", "It lives in src/queue.py."),
    entry("Symbol", "`Queue.push` never blocks.", types=["constraint"]),
    entry("Cited", f"Oldest first.{REJECTS}"),
    entry("Word", "We retry, push and drain the Queue with `os.retry`.", types=["constraint"]),
]


def record(folder, *entries):
    folder.write("context/orders.md", topic("Orders", *ENTRIES, *entries))


def kinds(reasons):
    """Of the records alone."""
    records = [reason for reason in reasons.found if reason.hit.kind == "record"]
    return {hit.title: " ".join(one.kind for one in grounds) for hit, grounds in records}


def ask(folder, target):
    return kinds(why(Workspace(str(folder.path)), target))


def touched(folder, rev=None, staged=False):
    linked = review_change(Workspace(str(folder.path)), Change(rev, staged)).linked
    return {one.hit.title: " ".join(link.kind for link in one.links) for one in linked}


def edit(folder, old, new, path="src/queue.py"):
    folder.write(path, (folder / path).read_text().replace(old, new))


@pytest.fixture
def shop(repo):
    repo.write("src/queue.py", QUEUE)
    repo.project({"orders": topic("Orders", *ENTRIES)}).commit("Start in bulk")
    return repo


@pytest.fixture
def with_commit(shop):
    record(shop, entry("Committed", f"Five tries.{REJECTS}"))
    edit(shop, "return 3", "return 5")
    shop.commit("Try five times")
    return shop


def test_each_ground_reaches_only_its_own_lines(with_commit):
    shop, file = with_commit, {"File": "file"}
    assert list(ask(shop, "src/queue.py")) == ["Cited", "Symbol", "Committed", "File"]
    assert ask(shop, "src/queue.py:1") == ask(shop, "src/queue.py:13") == file
    assert ask(shop, "src/queue.py:6") == ask(shop, "push") == {"Symbol": "symbol", **file}
    assert ask(shop, "queue.py:10") == ask(shop, "Queue.drain") == {"Cited": "comment", **file}
    assert ask(shop, "src/queue.py:14") == ask(shop, "retry()") == {"Committed": "commit", **file}


def test_an_entry_lists_the_same_code(with_commit):
    workspace = Workspace(str(with_commit.path))
    lines = {
        hit.title: [one.line for one in code_of(workspace, hit)]
        for hit in workspace.index.topic_entries("orders")
    }
    assert lines == {"File": [0], "Symbol": [5], "Cited": [8], "Word": [], "Committed": [14]}


def test_one_entry_s_code_is_found_without_reading_every_record(shop, monkeypatch):
    monkeypatch.setattr("ktw_tui.core.features.why.links.linker._mentions_in", None)
    workspace = Workspace(str(shop.path))
    hit = next(one for one in workspace.index.topic_entries("orders") if one.title == "Symbol")
    assert [one.line for one in code_of(workspace, hit)] == [5]


@pytest.mark.parametrize(("files", "entries"), [(MAX_FILES, 1), (0, MAX_ENTRIES + 1)])
def test_a_bulk_commit_proves_nothing(shop, files, entries):
    record(shop, *(entry(f"New {at}") for at in range(entries)))
    for at in range(files):
        shop.write(f"other/{at}.txt", "x")
    edit(shop, "return 3", "return 5")
    shop.commit()
    assert ask(shop, "src/queue.py:14") == {"File": "file"}


def test_an_entry_that_was_only_moved_or_rewrapped_did_not_change(shop):
    shop.write("context/orders.md", topic("Orders", *ENTRIES[:3]))
    shop.write("context/words.md", topic("Words", ENTRIES[3].replace(", push", ",\npush")))
    edit(shop, "return 3", "return 5")
    shop.commit()
    assert ask(shop, "src/queue.py:14") == {"File": "file"}


def test_a_decision_record_without_an_id_is_followed_and_cited_by_path(repo):
    repo.write("docs/adr/0001-a.md", "# Use cents\n\n## Status\n\nAccepted\n")
    repo.write("a.go", "package a\n\nfunc A() {}\n\n// docs/adr/0001-cents.md\nfunc B() {}\n")
    repo.commit()
    repo.git("mv", "docs/adr/0001-a.md", "docs/adr/0001-cents.md")
    repo.commit()
    assert ask(repo, "A") == {"Use cents": "commit"}
    assert ask(repo, "B") == {"Use cents": "comment commit"}


def test_a_shared_name_needs_the_entry_to_say_which(shop):
    for name in ("a", "b"):
        shop.write(f"{name}/main.py", "def run():\n    pass\n")
    record(shop, entry("Vague", "`run` in main.py."), entry("Exact", "`run` in b/main.py."))
    assert ask(shop, "a/main.py") == {}
    assert ask(shop, "b/main.py:run") == {"Exact": "symbol file"}
    both = why(Workspace(str(shop.path)), "run")
    assert [reason.links[0].path for reason in both.found[:2]] == ["b/main.py", ""]
    assert "2 files define run; ask for one of a/main.py:run, b/main.py:run" in both.hints
    with pytest.raises(BadInput, match=r"a/main\.py, b/main\.py"):
        ask(shop, "main.py")


def test_reasons_outlive_a_rename_and_a_deletion(with_commit):
    shop, before = with_commit, ask(with_commit, "src/queue.py")
    shop.git("mv", "src/queue.py", "src/new name.py")
    assert ask(shop, "src/new name.py") == before
    assert touched(shop) == {"File": "file"}
    shop.commit()
    assert ask(shop, "src/new name.py") == ask(shop, "src/queue.py") == before
    os.remove(shop / "src/new name.py")
    assert ask(shop, "src/new name.py") == touched(shop) == before


def test_uncommitted_lines_have_no_commit_and_shift_the_others(with_commit):
    edit(with_commit, "def retry():\n", "def retry():\n    print()\n")
    reasons = why(Workspace(str(with_commit.path)), "src/queue.py:14")
    assert (kinds(reasons), "not committed" in reasons.hints[0]) == ({"File": "file"}, True)
    assert "Committed" in ask(with_commit, "src/queue.py:15")


def test_the_edge_of_a_shallow_clone_wrote_nothing(repo, tmp_path):
    repo.project({"orders": topic("Orders", entry("Only"))}).write("a.py", "A = 1\n")
    repo.commit()
    repo.commit()
    assert ask(repo, "a.py") == {"Only": "commit"}
    repo.git("clone", "-q", "--depth=1", f"file://{repo.path}", str(tmp_path / "shallow"))
    reasons = why(Workspace(str(tmp_path / "shallow")), "a.py")
    assert (reasons.found, "shallow" in reasons.hints[0]) == ([], True)


@pytest.mark.parametrize("has_git", [True, False])
def test_the_cache_is_never_stale_and_may_be_damaged(shop, has_git):
    if not has_git:
        shutil.rmtree(shop / ".git")
        with pytest.raises(BadInput, match="in a repository"):
            touched(shop)
    assert "Symbol" in ask(shop, "push")
    edit(shop, "push", "post")
    edit(shop, "Queue.push", "Queue.post", "context/orders.md")
    with pytest.raises(NotFound):
        ask(shop, "push")
    assert "Symbol" in ask(shop, "post")
    Folder(shop / cache_folder(str(shop.path))).write("code.sqlite3", "damaged" * 100)
    assert "Symbol" in ask(shop, "post")


def test_a_change_lists_what_it_must_heed(with_commit):
    shop = with_commit
    os.utime(shop / "src/queue.py", (1, 1))
    assert touched(shop) == {}
    edit(shop, "        return 1\n", "        os.sync()\n        return 1\n")
    shop.git("add", "-A")
    edit(shop, "return 5", "return 9")
    shop.write("new.rs", f"// {uid('Cited')}\nfn main() {{}}\n")
    every = {"Cited": "comment", "Symbol": "symbol", "Committed": "commit", "File": "file"}
    assert list(touched(shop).items()) == list(every.items())
    assert touched(shop, staged=True) == {"Symbol": "symbol", "File": "file"}
    shop.commit()
    for rev in ("HEAD~1", "HEAD~1..", "HEAD~1...HEAD", "HEAD^!"):
        assert touched(shop, rev) == every


def test_a_change_before_the_first_commit_and_below_the_top(repo):
    repo.write("pkg/src/queue.py", QUEUE)
    repo.project({"orders": topic("Orders", *ENTRIES)}, at="pkg").git("add", "-A")
    found = touched(Folder(repo / "pkg"), staged=True)
    assert found == {"Cited": "comment", "Symbol": "symbol", "File": "file"}


def test_the_suffix_of_a_file_is_no_symbol(repo):
    repo.project({"pay": topic("Pay", entry("Cents", "See pay.py."))})
    missing = why(Workspace(str(repo.path)), "pay.py")
    assert kinds(missing) == {"Cents": "file"}
    assert missing.hints == ("found no file pay.py, only entries that name it",)
    repo.write("src/pay.py", "def py():\n    pass\n")
    assert ask(repo, "pay.py") == {"Cents": "file"}


def test_a_blob_that_git_could_not_give_is_asked_for_again(repo):
    repo.project({"pay": topic("Pay", entry("Old"))}).commit()
    blob = repo.git("rev-parse", "HEAD:context/pay.md")
    repo.project({"pay": topic("Pay", entry("Old"), entry("New"))}).write("pay.py", "A = 1\n")
    repo.commit()
    stored = repo / f".git/objects/{blob[:2]}/{blob[2:]}"
    aside = stored.rename(repo / ".git/aside")
    assert ask(repo, "pay.py") == {}
    aside.rename(stored)
    assert ask(repo, "pay.py") == {"New": "commit"}


def test_a_rebuild_drops_the_code_cache_and_none_is_needed(shop, monkeypatch):
    before, cache = ask(shop, "src/queue.py"), f"{cache_folder(str(shop.path))}/code.sqlite3"
    with open(cache, "rb") as old:
        shop.json("cache", "--rebuild")
        assert os.fstat(old.fileno()).st_nlink == 0  # The check for stale records makes a new one.
    monkeypatch.setenv("XDG_CACHE_HOME", str(shop / "src/queue.py"))
    assert ask(shop, "src/queue.py") == before
