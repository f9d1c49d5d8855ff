"""Large updates, and updates that look only at what changed."""

import os
import queue
import shutil
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ktw_tui.core.index.left_out import left_out
from ktw_tui.core.index.updating import update
from ktw_tui.core.project import listing
from ktw_tui.core.project.git_listing import listing_ahead
from ktw_tui.core.sources import scan
from ktw_tui.core.system import notices
from ktw_tui.core.system.errors import KtwError
from ktw_tui.core.system.git import staging_copy
from ktw_tui.core.system.lock import Lock
from tests.support import Folder, entry, titles, topic


@pytest.fixture
def large(repo, monkeypatch):
    """Counts as large, and is written a few files at a time."""
    for name, value in {"_MANY_FILES": 5, "_FILES_A_BATCH": 2, "_COMMIT_SECONDS": 0}.items():
        monkeypatch.setattr(update, name, value)
    repo.project({"a": topic("A", entry("Zebra"))})
    for n in range(10):
        repo.write(f"docs/{n}.md", f"# Note {n}\n\nZebra {n}.\n")
    repo.commit("Add zebras")
    return repo


def test_a_first_index_is_read_while_it_fills(large, workspace):
    seen = []

    def progress(done, total):
        if done == 5:
            threading.Thread(target=lambda: seen.append(opened.find("zebra")), daemon=True).start()
        if done >= 5:
            time.sleep(0.02)

    opened = workspace(large, watched=True, background=True, progress=progress)
    opened.refresh()
    (early,) = seen
    assert (early.is_partial, titles(early.hits)[0]) == (True, "Zebra")
    final = opened.find("zebra")
    assert early.total < final.total == 12
    assert not final.is_partial


def test_an_index_that_is_cut_short_is_resumed(large, workspace):
    def stop(done, total):
        if done > 8:
            raise KtwError("closing")

    with pytest.raises(KtwError):
        workspace(large, progress=stop).refresh()
    opened = workspace(large)
    assert 0 < opened.refresh().synced.files_parsed < 10
    assert opened.find("zebra").total == 12


def test_too_many_files_are_refused_until_some_are_left_out(large, workspace, monkeypatch):
    monkeypatch.setattr(scan, "MAX_FILES", 9)
    opened = workspace(large)
    with pytest.raises(KtwError, match="more than the 9 that can be indexed; leave folders out"):
        opened.find("zebra")
    large.write(".ktw/config.toml", '[index]\nexclude = ["docs"]\n')
    assert opened.find("zebra").total == 2


def test_a_listing_that_was_started_ahead_serves_one_check(repo, workspace):
    repo.write("a.md", "A zebra.\n")
    repo.commit("Start")
    opened = workspace(repo)
    opened.refresh()
    repo.write("b.md", "A lion.\n")
    with listing_ahead(str(repo.path)):
        started = time.time()
        first, second = (listing.FileListing(opened.project, opened.cache_folder) for _ in "12")
    assert first.taken_at <= started <= second.taken_at
    assert first.stamps == second.stamps
    assert sorted(first.stamps) == ["a.md", "b.md"]
    with listing_ahead(str(repo.path)):
        pass
    repo.write("c.md", "Another lion.\n")
    assert opened.find("lion").total == 2


def test_a_file_that_kills_its_parser_is_left_out(large, workspace, tmp_path, monkeypatch):
    hook = Folder(tmp_path / "hook")
    hook.write(
        "sitecustomize.py",
        "import os, sys\n"
        "sys.addaudithook(lambda name, a: name == 'open' and '3.md' in str(a[0]) and os._exit(9))",
    )
    monkeypatch.setenv("PYTHONPATH", str(hook.path))
    opened = workspace(large)
    assert (opened.find("zebra").total, opened.problems) == (11, [])
    assert [one[:2] for one in left_out(opened)] == [("docs/3.md", "its parser crashed")]


@pytest.mark.parametrize("program", ["/no/such/python", shutil.which("false")])
def test_without_child_processes_the_work_is_done_all_the_same(
    large, workspace, monkeypatch, program
):
    monkeypatch.setattr(sys, "executable", program)
    assert workspace(large).find("zebra").total == 12


def test_a_second_reader_waits_for_the_first_but_not_for_ever(large, workspace, monkeypatch):
    waiting = threading.Event()
    opened = workspace(large, progress=lambda done, total: total or waiting.set())
    holder = Lock(os.path.join(opened.cache_folder, "index.lock"))
    told = queue.SimpleQueue()
    monkeypatch.setattr(update, "SILENT_SECONDS", 0)
    monkeypatch.setattr(notices, "_listeners", [told.put])
    with ThreadPoolExecutor(1) as pool:
        with holder.held(wait=True):
            answer = pool.submit(opened.find, "zebra")
            assert waiting.wait(30)
            assert "waiting for another ktw" in told.get(timeout=30)
        assert (answer.result().total, opened.memory_reason) == (12, "")
    monkeypatch.setattr(update, "_STALLED_SECONDS", 0.01)
    large.commit("One more zebra")
    with holder.held(wait=True):
        assert opened.find("zebra").total == 13
    assert "makes no progress" in opened.memory_reason


def test_a_new_worktree_reads_only_what_differs(large, workspace, tmp_path):
    large.git("branch", "side")
    large.write("docs/0.md", "# Changed\n\nA lion.\n")
    large.commit("Add a lion")
    workspace(large).refresh()
    large.git("worktree", "add", "-q", str(tmp_path / "side"), "side")
    side = workspace(tmp_path / "side")
    assert side.refresh().synced.files_parsed == 1
    assert (side.find("lion").total, side.find("zebra member:side").total) == (0, 12)
    assert workspace(large).find("lion").total == 2
    assert side.refresh(rebuild=True).synced.files_parsed > 10

    folder = side.cache_folder
    large.git("worktree", "remove", str(tmp_path / "side"))
    workspace(large).refresh(rebuild=True)
    assert not os.path.exists(folder)


def test_a_slow_listing_gets_a_copy_of_the_staging_area(large, workspace, monkeypatch):
    monkeypatch.setattr(listing, "_SLOW_SECONDS", -1)
    monkeypatch.setattr(staging_copy, "_SETTLE_SECONDS", -1)
    staged, opened = (large / ".git/index").read_bytes(), workspace(large)
    opened.refresh()
    (copy,) = staging_copy.variables(str(large.path), opened.cache_folder).values()
    large.write("docs/0.md", "A lion.\n")
    assert opened.find("lion").total == 1
    assert (large / ".git/index").read_bytes() == staged
    with open(copy, "wb") as file:
        file.write(b"damaged" * 20)
    assert opened.find("lion").total == 1
    large.git("rm", "-qf", "docs/0.md")
    assert opened.find("lion").total == 0


_PATHS = st.sampled_from(["a.md", "b.py", "lib/c.md", "adr/0001-d.md", "context/sub/e.md"])
_STEPS = (
    st.tuples(st.just("write"), _PATHS, st.sampled_from(["elm", "fir", "\0"]))
    | st.tuples(st.just("write"), st.just(".gitattributes"), st.just("linguist-vendored"))
    | st.tuples(st.just("delete"), _PATHS | st.just(".gitattributes"))
    | st.tuples(st.sampled_from(["commit", "amend", "back", "revert"]))
)


@settings(max_examples=12)
@given(steps=st.lists(_STEPS, min_size=5, max_size=10))
def test_step_by_step_it_serves_what_a_first_index_would(steps, tmp_path_factory, workspace):
    repo = Folder(tmp_path_factory.mktemp("steps")).init().project({})
    made = [repo.commit("Plant an elm")]
    opened = workspace(repo)
    for action, *arguments in steps:
        opened.refresh()
        if action == "write":
            path, word = arguments
            text = f"# One {word}\n# It is there because of the {word} next door.\n"
            repo.write(path, f"lib/* {word}\n" if path[0] == "." else text)
        elif action == "delete":
            (repo / arguments[0]).unlink(missing_ok=True)
        elif action == "amend":
            repo.git("commit", "-q", "--amend", "--allow-empty", "-m", "Plant a fir")
        elif action == "back":
            repo.git("reset", "-q", "--hard", made[0])
        else:
            made.append(
                repo.commit(f"Elm\n\nThis reverts commit {made[-1] * (action == 'revert')}")
            )

    def served(one):
        hits = one.find("elm fir").hits, one.find("type:record,note,comment,commit").hits
        return [sorted(found) for found in hits], one.problems, one.refresh().key, one.index.kinds

    assert served(opened) == served(workspace(repo, cache=str(tmp_path_factory.mktemp("cold"))))


def test_a_missing_parser_is_named_and_not_remembered(repo, workspace, monkeypatch):
    repo.write("a.md", "A zebra.\n")
    opened = workspace(repo)
    with monkeypatch.context() as broken:
        broken.setitem(sys.modules, "ktw_tui.core.sources.docs.reading", None)
        assert opened.find("zebra").total == 0
        assert "a parser is missing" in opened.problems[0].message
    assert (opened.find("zebra").total, opened.problems) == (1, [])
