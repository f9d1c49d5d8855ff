import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from ktw_tui.core.features.profiles.controller import ProfileController
from tests.sessions import pin
from tests.support import SOURCE_ROOT, Folder

_WRITERS = """
import itertools, os, signal, sys, time, traceback
from ktw_tui.core.features.profiles.controller import ProfileController
from tests.sessions import pin

def write(own):
    controller = ProfileController(sys.argv[1])
    os.write(1, b"%d\\n" % os.getpid())
    os.read(0, 1)
    for number in itertools.count():
        for topic in (f"{own}-{number}", "shared"):
            pin(controller, topic, model=f"m{own}-{number}")
            os.write(1, f"{topic} m{own}-{number}\\n".encode())
            time.sleep(0.05)

for own in range(20):
    if not os.fork():
        try:
            write(own)
        finally:
            traceback.print_exc()
            os.killpg(0, signal.SIGKILL)
assert {os.wait()[1] for _ in range(20)} == {signal.SIGKILL}
"""


def test_twenty_writers_and_sigkill_lose_no_acknowledged_pin(repo):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": SOURCE_ROOT}
    command = [sys.executable, "-c", _WRITERS, repo.path]
    chance, acknowledged = random.Random(1), []
    with subprocess.Popen(command, start_new_session=True, **pipes) as parent:
        try:
            writers = [int(parent.stdout.readline()) for _ in range(20)]
            print("." * 20, file=parent.stdin, flush=True)
            while not {f"shared m{own}-0\n" for own in range(20)} <= set(acknowledged):
                acknowledged.append(parent.stdout.readline())
                assert acknowledged[-1]
            for writer in writers:
                time.sleep(chance.random() * 0.03)
                os.kill(writer, signal.SIGKILL)
        except BaseException:
            os.killpg(parent.pid, signal.SIGKILL)
            raise
        acknowledged += parent.stdout.readlines()
    assert parent.returncode == 0

    with ProfileController(str(repo.path)).store.reading() as stored:
        steps = [e.detail.split(" → ") for e in stored.audit("shared") if e.action == "set"]
        for topic, model in map(str.split, acknowledged):
            if topic == "shared":
                assert model in [new for _, new in steps]
            else:
                assert stored.topic(topic).pin.model == model
        # Each write saw the one before it.
        assert [old for old, _ in steps[1:]] == [new for _, new in steps[:-1]]
        assert stored.topic("shared").pin.text == steps[-1][1]


@pytest.fixture
def controller(repo):
    controller = ProfileController(str(repo.path))
    pin(controller, "orders", model="opus")
    return controller


@pytest.mark.parametrize("statement", ["DELETE FROM audit", "UPDATE audit SET detail = ''"])
def test_the_audit_log_only_grows(controller, statement):
    with (
        closing(sqlite3.connect(controller.store.path)) as db,
        pytest.raises(sqlite3.IntegrityError),
    ):
        db.execute(statement)


@pytest.mark.parametrize("cause", ["newer ktw", "not a database"])
def test_a_store_that_cannot_be_read_is_named_and_left_alone(repo, controller, cause):
    with closing(sqlite3.connect(controller.store.path)) as db:
        db.execute("PRAGMA user_version = 2")
    path = repo / controller.store.path
    if cause == "not a database":
        path.write_text("damaged " * 100)
    before = path.read_bytes()
    for verb in (["list"], ["bind", "orders"], ["set", "orders", "--yes", "--thinking=max"]):
        done = repo.ktw("profile", *verb)
        assert (done.returncode, cause in done.stderr, str(path) in done.stderr) == (2, True, True)
    assert path.read_bytes() == before


def test_pins_follow_a_moved_repository_and_never_a_clone(repo, controller, tmp_path):
    repo.commit()
    assert repo.git("ls-files") == ""
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    moved = Folder(shutil.move(repo.path, tmp_path / "moved"))
    assert moved.json("profile", "show", "orders")["pin"]["model"] == "opus"
    assert Folder(tmp_path / "clone").json("profile")["topics"] == []


def test_without_git_pins_are_in_the_users_state_folder(folder):
    pin(ProfileController(str(folder.path)), "orders", model="opus")
    assert folder.json("profile", "show", "orders")["pin"]["model"] == "opus"
    assert os.listdir(folder.path) == []


def test_a_store_of_format_1_opens_whole(repo):
    (repo / ".git/ktw").mkdir()
    with closing(sqlite3.connect(repo / ".git/ktw/profiles.sqlite")) as db:
        db.executescript((SOURCE_ROOT / "tests/fixtures/profiles-format-1.sql").read_text())
    with ProfileController(str(repo.path)).store.reading() as stored:
        (orders, prices), faults = stored.topics()
        assert (stored.mode, stored.audit_size(), faults) == ("live", 24, [])
    assert (str(orders.pin), orders.is_protected) == ("model opus, thinking high", True)
    assert (orders.session.target.model, orders.request.answer) == ("sonnet", "wait")
    assert (str(orders.proposal), len(orders.earlier_pins)) == ("framework codex-cli", 2)
    assert (prices.parked.pin.model, prices.last_good.target.model) == ("bad-flag", "opus")
    assert prices.past[0].id == prices.resumable.id
