"""No order of work, commands and kills loses a line, or takes a checkout from an agent."""

import contextlib
import os
import shutil
import signal
import sys
import tempfile
import traceback
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from ktw_tui.core.features.profiles.checkouts import worktree_of
from ktw_tui.core.system.errors import NotFound, Refused
from tests.checkouts import Topics
from tests.support import Folder

NAMES = st.sampled_from(["a", "b"])
KINDS = ["new", "edited", "ignored", "staged", "committed", "detached", "amended", "nested"]
_WRITING_GIT = {"update-ref", "commit", "reset", "merge", "branch", "worktree"}

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


def is_write(event, arguments, scratch):
    if event == "os.posix_spawn":
        return not _WRITING_GIT.isdisjoint(arguments[1]) and "list" not in arguments[1]
    if event == "sqlite3.connect":
        return sys._getframe(4).f_code.co_name == "writing"
    return event in ("os.rename", "os.remove", "os.rmdir") and scratch not in str(arguments[0])


def killed(command, at, scratch):
    """Runs it in a process that gets SIGKILL just before its write of that number."""
    if not (child := os.fork()):
        try:
            tempfile.tempdir, writes = scratch, count()

            def watch(event, arguments):
                if is_write(event, arguments, scratch) and next(writes) == at:
                    os.kill(os.getpid(), signal.SIGKILL)

            sys.addaudithook(watch)
            with contextlib.suppress(Refused, NotFound):
                command()
            os._exit(0)
        finally:
            traceback.print_exc()
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return bool(code)


class Operator(RuleBasedStateMachine):
    """Each piece of work is a line that exists nowhere else."""

    @initialize(kinds=st.lists(st.sampled_from(KINDS), min_size=1, max_size=3))
    def begin(self, kinds):
        self.home = Path(tempfile.mkdtemp(dir=os.environ["KTW_RUNTIME_DIR"]))
        self.repo, self.lines, self.numbers = Folder(self.home / "shop").init(), set(), count()
        self.scratch = str(Folder(self.home / "scratch").path)
        self.repo.write(".gitignore", "*.log\n")
        self.repo.write("cart.py", "")
        self.repo.commit()
        self.topics = Topics(self.repo.path, self.home / "running")
        self.topics.stopped_in_worktree("a")
        for kind in kinds:
            self.work("a", kind)

    def teardown(self):
        if hasattr(self, "home"):
            shutil.rmtree(self.home)

    def tree(self, name):
        found = name and worktree_of(self.topics.topic(name))
        return Folder(Path(found.path)) if found and os.path.isdir(found.path) else None

    @rule(name=st.sampled_from(["a", "b", None]), kind=st.sampled_from(KINDS))
    def work(self, name, kind):
        folder = self.tree(name) or self.repo
        kind = "committed" if folder is self.repo and kind in ("detached", "amended") else kind
        self.lines.add(line := f"work-{next(self.numbers)}-{kind}")
        path = {"edited": "cart.py", "ignored": f"{line}.log", "nested": "inner/x"}.get(kind, line)
        if kind == "nested":
            Folder(folder / "inner").init()
        if kind == "detached":
            before = folder.git("rev-parse", "--abbrev-ref", "HEAD")
            folder.git("checkout", "-q", "--detach")
        with (folder / path).open("a") as file:
            file.write(f"{line}\n")
        if kind in ("staged", "committed", "detached", "amended"):
            folder.git("add", path)
        if kind in ("committed", "detached", "amended"):
            folder.git("commit", "-qm", "Work", path)
        if kind in ("staged", "amended"):
            folder.write(path, "replaced\n")
        if kind == "amended":
            folder.git("commit", "-qm", "Work", "--amend", path)
        if kind == "detached" and len(self.lines) % 2:
            folder.git("checkout", "-q", before)

    @rule(name=NAMES)
    def move(self, name):
        if (tree := self.tree(name)) and tree.path not in self.topics.running:
            self.repo.git("worktree", "move", str(tree.path), f"../moved-{next(self.numbers)}")

    @rule(name=NAMES)
    def stop(self, name):
        with contextlib.suppress(Refused, NotFound):
            self.topics.stop(name)

    @rule(
        name=NAMES,
        verb=st.sampled_from(["finish", "discard", "start", "start apart", "remove"]),
        kill_at=st.none() | st.integers(0, 12),
    )
    def command(self, name, verb, kill_at):
        if kill_at is None:
            with contextlib.suppress(Refused, NotFound):
                self.action(name, verb)()
        else:
            killed(self.action(name, verb), kill_at, self.scratch)

    def action(self, name, verb):
        return {
            "start": lambda: self.topics.start(name),
            "start apart": lambda: self.topics.start(name, "worktree", fresh=True),
            "finish": lambda: self.topics.finish(name, message=""),
            "discard": lambda: self.topics.discard(name),
            "remove": lambda: self.topics.remove(name),
        }[verb]

    @invariant()
    def every_line_is_in_a_file_or_can_be_reached_by_git(self):
        paths = (one for one in self.home.rglob("*") if ".git" not in one.parts)
        texts = [one.read_text() for one in paths if one.is_file() and "scratch" not in one.parts]
        if missing := self.lines - set("\n".join(texts).split()):
            # Not the main checkout's reflog, which expires. A worktree's counts while it exists.
            logs = (self.repo / ".git/worktrees").glob("*/logs/HEAD")
            visited = [row.split()[1] for log in logs for row in log.read_text().splitlines()]
            listed = self.repo.git("rev-list", "--objects", "--all", "--indexed-objects", *visited)
            blobs = [row.split()[0] for row in listed.split("\n") if "work-" in row or ".py" in row]
            assert missing <= set(self.repo.git("show", *blobs).split() if blobs else ())

    @invariant()
    def each_agent_has_a_checkout_to_itself(self):
        running = self.topics.running
        assert len(set(running)) == len(running) and all((f / ".git").exists() for f in running)


TestOperator = Operator.TestCase
TestOperator.settings = settings(
    max_examples=int(os.environ.get("KTW_WORKTREE_EXAMPLES", "10")), stateful_step_count=8
)


@pytest.mark.parametrize("verb", ["finish", "discard", "start apart"])
def test_a_command_that_is_killed_at_each_step_in_turn_still_ends(verb):
    operator = Operator()
    operator.begin(["ignored", "staged", "new"])
    name, kills = "b" if verb == "start apart" else "a", 0
    # Each run repeats the steps that were not recorded, so it must get one step further.
    while killed(operator.action(name, verb), kills, operator.scratch):
        operator.every_line_is_in_a_file_or_can_be_reached_by_git()
        kills += 1
    operator.every_line_is_in_a_file_or_can_be_reached_by_git()
    assert kills > 2
    assert (operator.tree(name) is not None) == bool(operator.topics.running) == (name == "b")
    assert operator.repo.git("branch", "--list", f"ktw/{name}") == "+ ktw/b" * (name == "b")
    operator.teardown()
