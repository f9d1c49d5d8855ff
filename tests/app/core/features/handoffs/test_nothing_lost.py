import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from ktw_tui.core.features.handoffs.contract_files import load_contract
from ktw_tui.core.features.handoffs.store import HandoffStore
from tests.support import Folder, payload

# Forks a writer for each file operation in turn, and kills it there.
_KILL_AT_EACH_POINT = """
import itertools, json, os, signal, sys
from ktw_tui.core.features.handoffs import contract_files, store, writing
from ktw_tui.core.index.workspace import Workspace

def write(root):
    opened = store.HandoffStore(Workspace(root))
    written = writing.write_handoff(opened, json.loads(sys.argv[2]), writing.HandoffLabels("t"))
    writing.write_review(root, opened.named(written.id), "approved", "")
    contract_files.add_field(root, {"key": "risk", "semantics": "Risk.", "shape": True})

def write_until(root, point):
    operations = itertools.count()
    def hook(event, arguments):
        is_file = event in ("open", "os.rename", "os.remove", "os.mkdir")
        if is_file and "/.ktw" in str(arguments[0]) and next(operations) == point:
            os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(hook)
    write(root)
    os._exit(0)

# Once beforehand, so that no writer has anything left to import.
os.mkdir(warm_up := f"{sys.argv[1]}-warm_up")
write(warm_up)
for point in itertools.count():
    root = f"{sys.argv[1]}/{point}"
    os.mkdir(root)
    if not os.waitpid(os.fork() or write_until(root, point), 0)[1]:
        break
    assert point < 500
"""


def test_a_writer_killed_at_any_point_leaves_a_whole_store(folder, workspace):
    command = [sys.executable, "-c", _KILL_AT_EACH_POINT, folder.path, json.dumps(payload())]
    subprocess.run(command, check=True, timeout=120)
    outcomes = set()
    for root in folder.path.iterdir():
        store, contract = HandoffStore(workspace(root)), load_contract(str(root))
        handoffs = [store.load(one).payload for one in store.chains.handoffs.values()]
        assert (store.problems, contract.errors) == ([], [])
        assert handoffs in ([], [payload()])
        outcomes.add((len(handoffs), len(store.chains.reviews), len(contract.fields)))
    assert outcomes == {(0, 0, 5), (1, 0, 5), (1, 1, 5), (1, 1, 6)}


def test_eight_writers_at_once_make_one_chain_and_take_a_key_once(repo):
    def write(number):
        row = json.dumps({"key": "risk", "semantics": f"Meaning {number}.", "shape": True})
        return repo.hand_off(goal=f"Goal {number}")["id"], repo.ktw(
            "contract", "add", "-", stdin=row
        )

    with ThreadPoolExecutor(8) as pool:
        ids, added = zip(*pool.map(write, range(8)), strict=True)
    listed = repo.json("handoff", "list")["handoffs"]
    assert {one["id"] for one in listed} == set(ids)
    assert [one["predecessor"] for one in listed] == [*(one["id"] for one in listed[1:]), None]
    assert sorted(done.returncode for done in added) == [0, *[1] * 7]


def test_two_branches_that_each_add_everything_merge(repo, tmp_path):
    shared = repo.hand_off()["id"]
    repo.commit()
    repo.git("clone", "-q", ".", str(tmp_path / "other"))
    other = Folder(tmp_path / "other")
    for folder, name in ((repo, "left"), (other, "right")):
        folder.hand_off(dead_ends=[name])
        folder.json("handoff", "review", shared, "--approve", "--note", name)
        for key in (name, "both"):
            folder.json("contract", "add", "-", stdin=f"key: {key}\nsemantics: {name}\nshape: true")
        folder.commit()
    repo.git("pull", "-q", "--no-rebase", "--no-edit", str(other.path))

    root = repo.json("handoff", "show", shared)
    assert (len(root["next"]), [one["note"] for one in root["reviews"]]) == (2, ["left", "right"])
    brief = repo.json("handoff", "brief", "orders")
    assert [one["approach"] for one in brief["ruled_out"]] == ["right", "left"]
    contract = repo.json("contract", code=1)
    assert [row["key"] for row in contract["rows"][5:]] == ["left", "both", "right", "both"]
    assert "'both' was added twice" in contract["problems"][0]["message"]
    assert "'both' was added twice" in repo.hand_off()["notes"][0]
    repo.json("contract", "add", "-", stdin="key: one\nsupersedes: both\nsemantics: x\nshape: true")
    assert repo.json("contract")["problems"] == []
