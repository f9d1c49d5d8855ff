"""Whichever call of git fails, no command gives another answer without saying so."""

import json
import os
import random
import shutil
import threading

import pytest

from ktw_tui.core.system import git
from tests.hardening.tour import POLLING, QUEUE, furnish, ktw
from tests.support import entry, topic, uid

_FAULT = "injected-fault"
_CALLS_TRIED = int(os.environ.get("KTW_GIT_FAULTS", "3"))
COMMANDS = [
    "find orders gateway",
    "find zebra",
    "find --json since:v1 type:commit path:queue.py",
    "find status:reverted",
    "index",
    "show HEAD_HASH",
    f"show {uid('One queue')} --history",
    f"graph {uid('Polling')}",
    "why queue.py:2",
    "why LIMIT",
    "why . --json",
    "why gone.py",
    "why --diff --all",
    "why --diff v1..HEAD --all",
    "timeline --since v1",
    "gate --cases --against HEAD",
    "gate hand in",
    "contract",
    "handoff list",
    "handoff check polling",
    "handoff check batching",
    "entry new --from HEAD_HASH --dry-run",
    "handoff add payload.json --topic orders --json",
    "setup --dry-run",
    "profile list",
    "eval list",
    "cache",
    "lint",
    "gate --lint",
    "gate rework --save",
    "handoff brief orders",
    "handoff calls",
    "why --diff --staged v1 --all",
    "why --diff v1...HEAD --all",
    "init --dry-run",
    f"entry status {uid('One queue')} open --dry-run",
    "profile show orders",
    "eval questions",
]


@pytest.fixture
def project(repo):
    furnish(repo)
    repo.write("gone.py", "# It goes soon, because nothing calls it any more.\nA = 1\n")
    repo.write(".gitattributes", "lib/** linguist-vendored\n")
    repo.write("lib/README.md", "# Orders\n\nTheirs.\n")
    repo.write(".git/info/sparse-checkout", "")
    repo.commit("Start with one queue")
    repo.git("tag", "v1")
    repo.git("rm", "-q", "gone.py")
    repo.write("queue.py", "# One at a time, because the gateway drops the rest.\nLIMIT = 2\n")
    limit = entry("A low limit", "`LIMIT` in `queue.py` stays low.", types=["constraint"])
    repo.write("context/orders.md", topic("Orders", QUEUE, POLLING, limit))
    repo.commit("Lower the limit\n\nThe gateway drops orders when it gets more than two at once.")
    repo.write("queue.py", "# One at a time, because the gateway drops the rest.\nLIMIT = 9\n")
    repo.commit("Try nine")
    repo.git("revert", "--no-edit", "HEAD")
    repo.write("queue.py", (repo / "queue.py").read_text() + "LIMIT += 1\n")
    return repo


class Faults:
    """Counts the calls, and has the real git refuse one of them."""

    def __init__(self, monkeypatch):
        self.calls, self.failing, start = [], None, git.GitCall.__init__
        counting = threading.Lock()

        def faulty(call, folder, arguments, **options):
            with counting:
                if len(self.calls) == self.failing:
                    self.failed, arguments = arguments, ["rev-list", _FAULT, "--"]
                self.calls.append(arguments)
            start(call, folder, arguments, **options)

        monkeypatch.setattr(git.GitCall, "__init__", faulty)


def steady(done):
    """Without what differs from run to run."""
    if '"payload"' in done.out:
        return done.code, [json.loads(done.out)[key] for key in ("commit", "branch", "topic")]
    varying = ("cache", "files", "+**Id:**")
    return done.code, [line for line in done.out.splitlines() if not line.startswith(varying)]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_call_fails_in_turn(project, private_home, monkeypatch, command):
    arguments = command.replace("HEAD_HASH", project.git("rev-parse", "HEAD~2")).split()
    faults = Faults(monkeypatch)

    def run(failing, *, cold):
        if cold:
            shutil.rmtree(private_home / "cache", ignore_errors=True)
        faults.calls, faults.failing = [], failing
        return ktw(project.path, *arguments)

    right = run(None, cold=True)
    assert right.code in (0, 1), right.err
    numbers = range(len(faults.calls))
    for failing in random.Random(command).sample(numbers, min(len(numbers), _CALLS_TRIED)):
        done = run(failing, cold=True)
        assert steady(done) == steady(right) or _FAULT in done.out + done.err, faults.failed
        assert steady(run(None, cold=False)) == steady(right), f"kept after {faults.failed}"
