"""Each command that writes several files is killed at every step, and then another one writes."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from ktw_tui.core.project import team_files
from ktw_tui.core.system import journal
from tests.support import Folder, entry, payload, topic, uid

# For each step in turn: copies the project, and kills the command there.
_KILL_AT_EACH_STEP = """
import itertools, os, shutil, signal, sys
from ktw_tui.main import main

source, target, *arguments = sys.argv[1:]

def run_until(root, point):
    steps, routine = itertools.count(), itertools.count()
    def hook(event, given):
        writes = event in ("os.rename", "os.remove", "os.mkdir", "shutil.rmtree")
        writes = writes or (event == "open" and given[2] & os.O_CREAT)
        # Of the steps that only fill or empty the draft, a few are enough.
        is_step = writes and str(given[0]).startswith(root)
        if is_step and (event == "os.rename" or not next(routine) % 3) and next(steps) == point:
            os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(hook)
    os._exit(main(["-C", root, *arguments]))

# Once beforehand, so that no writer has anything left to import.
assert main(["-C", shutil.copytree(source, f"{target}/whole"), *arguments]) == 0
for point in itertools.count():
    root = shutil.copytree(source, f"{target}/{point}")
    if not (status := os.waitpid(os.fork() or run_until(root, point), 0)[1]):
        break
    assert os.WIFSIGNALED(status) and point < 200
"""

_OF_ONE_RUN = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(---\w+)?|risk\.\w{12}"


def killed(folder, tmp_path, *arguments):
    """The project after the whole command, and after each kill."""
    command = [sys.executable, "-c", _KILL_AT_EACH_STEP, folder.path, tmp_path / "runs", *arguments]
    subprocess.run(command, check=True, timeout=120, stdout=subprocess.DEVNULL)
    runs = {one.name: Folder(one) for one in (tmp_path / "runs").iterdir()}
    return runs.pop("whole"), list(runs.values())


def changes(folder):
    """What `git add -A` would take."""
    listed = folder.git("status", "--porcelain", "-uall")
    return sorted(re.sub(_OF_ONE_RUN, "ID", one.strip()) for one in listed.splitlines())


def exporting(repo):
    repo.json("eval", "search")
    return "eval", "export"


def giving(name, content, *arguments):
    return lambda repo: (*arguments, str(repo.write(f"../{name}", json.dumps(content))))


WRITES = {
    "entry new": lambda _: ("entry", "new", "C", "--topic", "new", "--reason", "So.", "--yes"),
    "supersede": lambda _: ("entry", "supersede", uid("Old"), "--by", uid("New"), "--yes"),
    "setup": lambda _: ("setup", "--yes"),
    "gate": lambda _: ("gate", "--init"),
    "handoff": giving("handoff.json", payload(), "handoff", "add", "--topic", "a"),
    "row": giving("row.json", {"key": "risk", "semantics": "R.", "shape": True}, "contract", "add"),
    "export": exporting,
}


@pytest.mark.parametrize("write", WRITES)
def test_the_next_write_finishes_or_removes_a_killed_one(repo, tmp_path, write):
    repo.project({"a": topic("A", entry("Old")), "b": topic("B", entry("New"))}).commit()
    whole, runs = killed(repo, tmp_path, *WRITES[write](repo))
    outcomes = set()
    for one in runs:
        assert set(changes(one)) <= set(changes(whole))
        team_files.write(str(one.path), ".ktw/next", "")
        (one / ".ktw/next").unlink()
        assert list(one.path.rglob(journal.TEMPORARY)) == []
        outcomes.add(tuple(changes(one)))
    assert outcomes == {(), tuple(changes(whole))}


def test_init_ends_in_context_wherever_an_earlier_one_was_killed(repo, tmp_path):
    repo.write("context/.gitkeep", "")
    repo.commit()
    whole, runs = killed(repo, tmp_path, "init", "--yes")
    assert "?? context/index.md" in changes(whole)
    for one in runs:
        one.json("init", "--yes")
        assert (changes(one), list(one.path.rglob(journal.TEMPORARY))) == (changes(whole), [])


def test_what_an_earlier_release_left_is_found_and_removed(repo):
    for name in (".ktw-0a.tmp", "context/.ktw-0b.tmp", "context/README.md"):
        repo.write(name, "# Context\n")
    (writes,) = (one for one in repo.json("doctor")["checks"] if one["name"] == "writes")
    assert (writes["state"], len(writes["problems"])) == ("warning", 2)
    repo.json("init", "--dry-run")
    assert len(list(repo.path.rglob(journal.TEMPORARY))) == 2
    repo.json("init", "--yes")
    assert list(repo.path.rglob(journal.TEMPORARY)) == [] and not (repo / "why").exists()


@pytest.fixture
def half_written(repo, tmp_path):
    """A new topic whose file is in place, and whose line in the index is not, or the reverse."""
    repo.project({"a": topic("A", entry("Old"))}).commit()
    _, runs = killed(repo, tmp_path, *WRITES["entry new"](repo))
    return next(one for one in runs if len(changes(one)) == 1)


def test_a_change_is_not_finished_over_an_edit_or_from_a_copy(half_written, tmp_path):
    copy = Folder(shutil.copytree(half_written.path, tmp_path / "copy"))
    team_files.write(str(copy.path), "next", "")
    assert changes(copy) == sorted([*changes(half_written), "?? next"])
    for name in ("index", "new"):
        half_written.write(f"context/{name}.md", "Mine.")
    done = half_written.ktw("gate", "--init")
    assert "which had changed since" in done.stderr
    assert {(half_written / f"context/{n}.md").read_text() for n in ("index", "new")} == {"Mine."}
