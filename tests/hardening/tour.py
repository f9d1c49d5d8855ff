"""One project, and a call of every command group to try on it under some hardship."""

import contextlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from ktw_tui.main import main
from tests.support import SOURCE_ROOT, entry, lacking, payload, require, topic, uid, write_rules

QUEUE = entry("One queue", "Orders pass through `queue.py`.")
POLLING = entry("Polling", "Too slow.", status="superseded", superseded_by=uid("One queue"))
ROW = {"key": "risk", "semantics": "What could break.", "shape": {"type": "string"}}

# Each command, with a part of what it must print.
READS = {
    "find orders": "decision/active · One queue",
    "index": "decision/superseded · Polling",
    f"show {uid('One queue')} --history": "Orders pass through",
    f"graph {uid('Polling')}": "current decision: " + uid("One queue")[:8],
    "why queue.py:1": "One queue",
    "lint": "0 error(s)",
    "gate rework": "PASS (review → draft)",
    "gate --cases": "1 case, 0 failed",
    "contract": "ruled_out · required",
    "handoff list": "Deliver each order once",
    "handoff check batching": "not ruled out",
    "profile show orders": "Claude Code",
    "eval list --json": '"runs":',
    "setup": "AGENTS.md",
    "cache": "2 records, 1 handoff",
}
WRITES = {
    "handoff add payload.json --topic orders": "partial · orders",
    "handoff review HANDOFF --approve": "approved",
    "contract add row.json": "added risk",
    "gate --save hand in": "saved as a case",
    "profile bind orders": "orders",
    "profile set orders --thinking high --yes": "high",
    "setup --yes": "changed",
}
SLOW = {
    "handoff brief orders": "Add retries.",
    "eval search": "ktw-bm25",
    "eval export": ".ktw/evals/runs/",
}


class Done(NamedTuple):
    code: int
    out: str
    err: str


def furnish(folder):
    folder.project({"orders": topic("Orders", QUEUE, POLLING)})
    folder.write("queue.py", "LIMIT = 1\n")
    folder.write("payload.json", json.dumps(payload(dead_ends=["Polling"])))
    folder.write("row.json", json.dumps(ROW))
    write_rules(folder)
    for command in ("gate --save rework", "handoff add payload.json --topic orders"):
        assert ktw(folder.path, *command.split()).code == 0
    return folder


def ktw(place, *arguments):
    """In this process, as a tour of real ones would take seconds."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.chdir(place), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = main(arguments)
    return Done(code, out.getvalue(), err.getvalue())


def tour(place, commands):
    handoff = next(Path(place).glob(".ktw/handoffs/*/*.json")).stem
    return {one: ktw(place, *one.replace("HANDOFF", handoff).split()) for one in commands}


def astray(results):
    """Those that failed, or printed something else."""
    expected = READS | WRITES | SLOW
    return {c: done for c, done in results.items() if done.code or expected[c] not in done.out}


def contents(place):
    return {str(path): path.read_bytes() for path in Path(place).rglob("*") if path.is_file()}


def mounted(script, place, commands):
    """The tour once a script has mounted $DISK, the place's parent, for this tour alone.

    Also returns each file there that was changed, added or removed, with its size.
    """
    require("unshare")
    unshare = ["unshare", "--mount", *["--map-root-user"] * bool(os.getuid())]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode:
        lacking("mount namespaces are not allowed here")
    inner = [sys.executable, "-m", __name__, str(place), *commands]
    done = subprocess.run(
        [*unshare, "sh", "-ec", f'{script}\nexec "$@"', "sh", *inner],
        cwd=SOURCE_ROOT,
        env=os.environ | {"DISK": str(place.parent)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    results, changed = json.loads(done.stdout)
    return {command: Done(*one) for command, one in results.items()}, changed


if __name__ == "__main__":
    before = contents(Path(sys.argv[1]).parent)
    results = tour(sys.argv[1], sys.argv[2:])
    changed = before.items() ^ contents(Path(sys.argv[1]).parent).items()
    print(json.dumps([results, {path: len(content) for path, content in changed}]))
