"""A hook's whole process on a large repository, beside the start of bare Python."""

import compileall
import json
import os
import re
import shutil
import subprocess
import sysconfig
import time
import uuid
import venv
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import ktw_tui

from .data import GIT
from .speed import KTW, side_by_side, timed

_LARGE = "instar"
_ROUNDS = 41
_SILENT, _SPEAKING = 3, 6
_HANDOFF = {
    "status": "partial",
    "goal": "Keep the sessions alive",
    "current_state": "Half done.",
    "next_step": "Add a retry.",
    "ruled_out": [{"approach": "Polling", "reason": "It is too slow."}],
}


def rows(repos: Path, scratch: Path) -> Iterator[tuple[str, str, str, bool]]:
    repo = Path(shutil.copytree(repos / _LARGE, scratch / "hooks", symlinks=True)).resolve()
    file, name = _add_reasons(repo)
    python, program = _plain_installation(scratch / "hooks-venv")

    def tool(event: str, name: str, **given: object) -> dict[str, object]:
        return {"hook_event_name": event, "tool_name": name, "tool_input": given}

    read, edit = partial(tool, "PostToolUse"), partial(tool, "PreToolUse", "Edit")
    last = file.read_text().rstrip()[-200:]
    patch = f"*** Begin Patch\n*** Delete File: {file}\n*** End Patch"
    cases = [
        ("silent, after a read", _SILENT, "claude", read("Read", file_path="package.json")),
        ("silent, after a command", _SILENT, "codex", read("Bash", command="head package.json")),
        (
            "silent, before an edit beside a record's lines",
            _SILENT,
            "claude",
            edit(file_path=str(file), old_string=last, new_string=f"{last}\nmore()"),
        ),
        ("at a start", _SPEAKING, "claude", {"hook_event_name": "SessionStart"}),
        ("after a read", _SPEAKING, "codex", read("Bash", command=f"sed -n 1,99p {file}")),
        (
            "refusing an edit",
            _SPEAKING,
            "claude",
            edit(file_path=str(file), old_string=name, new_string="renamed"),
        ),
        ("refusing a patch", _SPEAKING, "codex", tool("PreToolUse", "apply_patch", command=patch)),
    ]

    def call(agent: str, payload: dict[str, object], speaks: bool) -> float:
        text = json.dumps(payload | {"session_id": str(uuid.uuid4()), "cwd": str(repo)}).encode()
        started = time.perf_counter()
        done = subprocess.run([python, program, "hook", agent], input=text, capture_output=True)
        seconds = time.perf_counter() - started
        assert (done.returncode, bool(done.stdout)) == (0, speaks), done
        return seconds

    for label, limit, agent, payload in cases:
        ours = partial(call, agent, payload, limit == _SPEAKING)
        found = side_by_side("", ours, partial(timed, python, "-c", "pass"), _ROUNDS)
        times = f"{found[''] * 1000:,.0f} ms / {found['_baseline'] * 1000:,.0f} ms"
        result = f"{found['_ratio']:.2f}× `python -c pass` ({times})"
        yield f"{_LARGE}: hook {label}", result, f"≤ {limit}×", found["_ratio"] <= limit


def _add_reasons(repo: Path) -> tuple[Path, str]:
    """A handoff, and a decision record about the first function of the largest source file."""
    function = re.compile(r"^export (?:async )?function (\w+)", re.M)
    sources = (one for one in repo.glob("src/**/*.ts") if function.search(one.read_text()))
    file = max(sources, key=os.path.getsize)
    name = function.findall(file.read_text())[0]
    (repo / "docs/adr").mkdir(exist_ok=True)
    (repo / "docs/adr/9001-keep-it.md").write_text(
        f"# 9001. Keep it\n\n## Status\n\nAccepted\n\n## Decision\n\n"
        f"`{name}` in `{file.relative_to(repo)}` stays as it is.\n"
    )
    run = partial(subprocess.run, cwd=repo, check=True, capture_output=True, text=True)
    run([*GIT, "switch", "-c", "sessions"])
    run([KTW, "handoff", "add", "-", "--topic", "sessions"], input=json.dumps(_HANDOFF))
    run([KTW, "hooks", "refresh"])
    return file, name


def _plain_installation(folder: Path) -> tuple[Path, Path]:
    """An editable one slows Python's own start, which would flatter the ratio."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    shutil.copytree(Path(ktw_tui.__file__).parent, packages / "ktw_tui")
    compileall.compile_dir(packages, quiet=1)
    return folder / "bin/python", Path(shutil.copy(KTW, folder / "bin"))
