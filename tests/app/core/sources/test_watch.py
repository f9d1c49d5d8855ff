import queue
import threading

import pytest

from ktw_tui.core.project.ignored_changes import IgnoredPaths
from ktw_tui.core.project.loading import load_project
from ktw_tui.core.sources import watch
from ktw_tui.core.system import git
from tests.support import entry, topic


def kept(folder, *paths):
    ignored = IgnoredPaths(load_project(str(folder.path)))
    found = ignored.without([str(folder / path) for path in paths])
    return [path for path in paths if str(folder / path) in found]


def test_what_is_tracked_or_read_anyway_is_not_ignored(repo):
    repo.project({"a": topic("A", entry("One"))})
    repo.write(".gitignore", "build/\n*.gen.py\ncontext/\n.ktw/\n")
    repo.write("build/kept.py", "")
    repo.git("add", "-f", "build/kept.py")
    read = ["build/kept.py", "src/a.py", ":odd.py", "context/a.md", ".ktw/config.toml"]
    assert kept(repo, "build/doc/a.md", "src/a.gen.py", *read) == read


def test_a_running_build_costs_one_call_of_git(repo, monkeypatch):
    repo.write(".gitignore", "build/\n")
    paths = [str(repo.write(f"build/{number}/out.js", "")) for number in range(5)]
    ignored, calls, call = IgnoredPaths(load_project(str(repo.path))), [], git.GitCall
    monkeypatch.setattr(git, "GitCall", lambda *a, **k: calls.append(a) or call(*a, **k))
    assert [ignored.without([path]) for path in paths] == [set()] * 5
    assert len(calls) == 1


def test_code_and_documents_bring_a_refresh_and_ignored_output_does_not(repo, monkeypatch):
    monkeypatch.setattr(watch, "_OTHER_FILES_SECONDS", 600)
    monkeypatch.setattr(watch, "_CODE_SECONDS", 0)
    repo.write(".gitignore", "build/\n")
    repo.write("build/start.js", "")
    stop, rounds = threading.Event(), queue.SimpleQueue()
    changes = watch.changes(load_project(str(repo.path)), stop)
    thread = threading.Thread(target=lambda: [rounds.put(one) for one in changes])
    thread.start()
    try:
        rounds.get(timeout=20)
        for name in ("build/a.js", "build/a.md", "build/deep/b.js"):
            repo.write(name, "output")
        repo.write(".git/index.lock", "").unlink()
        with pytest.raises(queue.Empty):
            rounds.get(timeout=0.8)
        for name in ("a.go", "a.rst", "a.adoc", ".gitattributes", ".mailmap"):
            repo.write(name, "\n")
            rounds.get(timeout=20)
    finally:
        stop.set()
        thread.join()
