"""Hits as lines and as JSON, and the parts that every answer shares."""

import os
from collections.abc import Iterable
from functools import cache

from ..core.features.search import hit_lines
from ..core.index.workspace import Workspace
from ..core.model.entry import Hit, Problem
from ..core.system.errors import Refused
from ..core.system.text import counted, printable
from . import output

_MAX_WARNINGS = 5


@cache
def _from(folder: str, root: str, path: str) -> str:
    return os.path.relpath(os.path.join(root, path), folder)


def local_path(root: str, path: str) -> str:
    """A path that opens from the current folder."""
    return _from(os.getcwd(), root, path)


def place(hit: Hit, root: str) -> str:
    return hit_lines.place(hit, local_path(root, hit.path))


def hit_head(hit: Hit, root: str) -> str:
    return hit_lines.head(hit, local_path(root, hit.path))


def hit_line(hit: Hit, root: str) -> str:
    return hit_lines.line(hit, local_path(root, hit.path))


def open_workspace(folder: str, *, watched: bool = False) -> Workspace:
    """One that shows the progress of a long index, in a terminal."""
    return Workspace(folder, watched=watched, progress=output.index_progress)


def hit_json(hit: Hit) -> dict[str, object]:
    found: dict[str, object] = {
        "id": hit.id,
        "title": hit.title,
        "type": hit.types,
        "status": hit.status,
        "evidence": hit.evidence,
        "member": hit.member,
        "topic": hit.topic,
        "path": hit.path,
        "line": hit.line,
        "end_line": hit.end_line,
        "gist": hit.gist,
        "score": float(f"{hit.score:.5g}"),
    }
    if hit.commit:
        found |= {"commit": hit.commit, "author": hit.author, "date": hit.date}
    if hit.copies:
        found["copies"] = hit.copies
    if hit.successor:
        state, successor_id, _, label = hit.successor
        found["superseded_by"] = {"id": successor_id or None, "label": label, "state": state}
    return found


def answer_json(workspace: Workspace, **fields: object) -> None:
    warnings = [problem._asdict() for problem in workspace.problems]
    output.document({"root": workspace.project.root, **fields, "warnings": warnings})


def refuse(refusal: Refused, *, as_json: bool) -> int:
    """Every fault on a line of its own. Returns the exit code."""
    if as_json:
        faults = [fault._asdict() for fault in refusal.faults]
        output.document({"refused": refusal.outcome, "faults": faults})
    for line in (refusal.outcome, *refusal.faults):
        output.note(str(line))
    return 1


def problem_line(problem: Problem, root: str) -> str:
    path, line, message = problem
    where = path if "://" in path else local_path(root, path)
    return printable(f"{where}:{line}: {message}" if line else f"{where}: {message}")


def warn_of(problems: Iterable[Problem], root: str) -> None:
    for problem in problems:
        output.note(f"warning: {problem_line(problem, root)}")


def warn(workspace: Workspace, *, limit: int | None = _MAX_WARNINGS) -> None:
    warn_of(workspace.problems[:limit], workspace.project.root)
    if limit is not None and len(workspace.problems) > limit:
        more = counted(len(workspace.problems) - limit, "more warning")
        output.note(f"{more}; `ktw cache` lists them all")
    if workspace.memory_reason:
        output.note(
            f"warning: the cache cannot be used ({workspace.memory_reason}), so every call indexes "
            "afresh; set XDG_CACHE_HOME to a writable folder"
        )
