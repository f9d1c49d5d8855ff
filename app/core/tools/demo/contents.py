"""What the demo's repository holds. Each part is made by the code that makes a user's own."""

import contextlib
import os
import time
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ...features.evals.running import starting
from ...features.evals.runs import RunStore
from ...features.evals.sharing import export
from ...features.gate.cases import save_verdict
from ...features.gate.loader import RuleLoader
from ...features.handoffs.store import HandoffStore
from ...features.handoffs.writing import HandoffLabels, write_handoff, write_review
from ...features.profiles import controls, pins
from ...features.profiles.controller import ProfileController
from ...features.profiles.permissions import Caller
from ...features.profiles.profile import PinChange, Profile
from ...index.workspace import Workspace
from ...system import git

RUNNING_TOPIC = "retries"

_HERE = Path(__file__).parent
_PINS = {
    RUNNING_TOPIC: Profile(framework="claude-code", thinking="high"),
    "signing": Profile(framework="codex-cli", tier="escalated"),
}
_GATE_CASES = (
    "ready to build the circuit breaker",
    "ship it: the rotation is finished, and the tests pass",
)
_EVAL = {"questions": _HERE / "questions.json", "variants": ["plain-bm25", "ktw-bm25"]}
_POLL_SECONDS = 0.05


def fill(root: Path, progress: Callable[[str], None]) -> None:
    progress("committing a small product and its reasons")
    _write_history(root)
    with contextlib.closing(Workspace(str(root))) as workspace:
        progress("starting a search eval")
        run = starting.start(workspace, "search", _EVAL)
        progress("writing gate rules and handoffs")
        _write_gate(str(root))
        _write_handoffs(HandoffStore(workspace))
    _start_session(ProfileController(str(root)), progress)
    progress("waiting for the eval")
    runs = RunStore(str(root))
    while (info := runs.named(run.manifest.id)).is_running:
        time.sleep(_POLL_SECONDS)
    export.export(str(root), info)
    _commit(root, "Add the gate's rules, handoffs and an eval run")


def _listed(name: str, key: str) -> list[dict[str, Any]]:
    return list(tomllib.loads((_HERE / name).read_text(encoding="utf-8"))[key])


def _write_history(root: Path) -> None:
    root.mkdir()
    git.run(str(root), "init", "--quiet", "--initial-branch=main")
    for commit in _listed("history.toml", "commits"):
        _replay(root, commit)


def _replay(root: Path, commit: dict[str, Any]) -> None:
    date, message, branch = commit["date"].isoformat(), commit["message"], commit.get("branch")
    who = {"GIT_AUTHOR_NAME": commit["author"], "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
    run = partial(git.run, str(root), variables=who)
    if branch:
        run("checkout", "--quiet", "-b", branch)
    if commit.get("reverts"):
        run("revert", "--no-commit", "HEAD")
        message += f"\nThis reverts commit {run('rev-parse', 'HEAD').strip()}."
    for name, text in commit.get("append", {}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        with open(root / name, "a", encoding="utf-8") as file:
            file.write(text)
    for edit in commit.get("replace", ()):
        path = root / edit["path"]
        path.write_text(path.read_text("utf-8").replace(edit["old"], edit["new"]), "utf-8")
    _commit(root, message, **who)
    if branch:
        run("checkout", "--quiet", "main")
        run("merge", "--quiet", "--no-ff", "--message", commit["merge"], branch)
        run("branch", "--quiet", "--delete", branch)


def _commit(root: Path, message: str, **variables: str) -> None:
    git.run(str(root), "add", "--all")
    git.run(str(root), "commit", "--quiet", "--message", message, variables=variables)


def _write_gate(root: str) -> None:
    loader = RuleLoader(root)
    loader.write_built_in()
    for sentence in _GATE_CASES:
        save_verdict(loader, sentence)


def _write_handoffs(store: HandoffStore) -> None:
    for one in _listed("handoffs.toml", "handoffs"):
        written = write_handoff(store, one["payload"], HandoffLabels(one["topic"]))
        if note := one.get("review"):
            write_review(store.workspace.project.root, store.named(written.id), "approved", note)


def _start_session(controller: ProfileController, progress: Callable[[str], None]) -> None:
    caller = Caller(os.getuid(), has_terminal=True)
    for topic, profile in _PINS.items():
        pins.change_pin(controller, caller, topic, PinChange(values=profile))
    if missing := controller.host.missing_tmux():
        progress(f"starting no agent, as {missing}")
    else:
        progress("starting the stand-in agent")
        controls.start(controller, caller, RUNNING_TOPIC)
