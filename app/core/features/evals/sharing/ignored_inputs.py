"""Finding the inputs of an eval that git ignores, whose text must not be committed."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

from ....index.workspace import Workspace
from ....system.git.gitignored import ignored_among
from ..scoring.results import RunResults
from ..storage.run import EvalRun

COPIED_NOTE = ".git/ktw-ignored"
"""In a copy of a project: its entries come from files that the original ignores."""

_RUN_NOTE = "read-ignored"
_FILE_SETTINGS = ("questions", "locomo", "sample", "template", "judge_prompt")


def ignored_entry_files(workspace: Workspace) -> set[str]:
    root = workspace.project.root
    paths = {one.path for one in workspace.index.texts()}
    is_copy = any((folder / COPIED_NOTE).exists() for folder in (Path(root), *Path(root).parents))
    return paths if is_copy else ignored_among(root, paths)


def ignored_data(root: str, paths: Iterable[str]) -> list[str]:
    """From the root. A rule such as `data/*` or `*.json` names a folder's files, not the folder."""
    named = [Path(root, path) for path in paths]
    within = [file for path in named for file in path.rglob("*.json")]
    found = ignored_among(root, map(str, named)) or ignored_among(root, map(str, within))
    return sorted(os.path.relpath(path, root) for path in found)


def ignored_inputs(workspace: Workspace, kind: str, config: Mapping[str, object]) -> list[str]:
    """The files that the settings name, and the project's own unless the run brings its data."""
    root = workspace.project.root
    given = (config.get(name) for name in _FILE_SETTINGS)
    named = [one for one in given if isinstance(one, str)]
    found = set(ignored_data(root, named))
    return sorted(found if kind == "memory" else found | ignored_entry_files(workspace))


def remember(run: EvalRun, workspace: Workspace) -> None:
    """By the time of an export, the files may be gone or the rules may have changed."""
    ignored = ignored_inputs(workspace, run.manifest.kind, run.manifest.config)
    (run.folder / _RUN_NOTE).write_bytes(os.fsencode("\0".join(ignored)))


def reason_to_withhold(results: RunResults, root: str) -> str:
    """Why the run's texts must not be committed, or nothing. Git's rules count then and now."""
    run = results.run
    note = run.folder / _RUN_NOTE
    if note.exists() and (then := os.fsdecode(note.read_bytes())):
        return _git_ignores(then.split("\0"))
    with closing(Workspace(root)) as workspace:
        if now := ignored_inputs(workspace, run.manifest.kind, run.manifest.config):
            return _git_ignores(now)
        # The first release kept no note, so only its samples tell what it read.
        if not note.exists() and _names_lost_entries(results, workspace):
            return "the run read entries that are gone, and git may have ignored them"
    return ""


def _git_ignores(paths: list[str]) -> str:
    return f"git ignores {paths[0]}" + f" and {len(paths) - 1:,} more" * (len(paths) > 1)


def _names_lost_entries(results: RunResults, workspace: Workspace) -> bool:
    details = (results.sample(ref).detail for ref in results.refs.values())
    ids = {item.entry for one in details for item in (*one.expected, *one.hits) if item.entry}
    return len(workspace.index.named(ids)) < len(ids)
