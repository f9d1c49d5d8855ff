"""Copying the files that make a project searchable, so that later edits do not change a run."""

import contextlib
import os
import shutil
from pathlib import Path

from ....index.left_out import left_out
from ....index.workspace import Workspace
from ....project import layout
from ....project.family import FamilyReader
from ....project.project import CONFIG_FILE, LEGACY_CONFIG_FILE, Project
from ....sources.file_source import TEMPLATE
from ....system import files, git
from ....system.git import sparse
from ..suite import digest

INDEX = "index.md"
_GUIDES = (INDEX, "README.md", "AGENTS.md", "CLAUDE.md")
_ROOT_NOTE = ".git/ktw-root"


def copy_project(workspace: Workspace, target: Path, *, whole: bool = False) -> str:
    """Returns a hash of the data. `target` becomes a git repository, so that it is a project of
    its own wherever it is. Only a `whole` copy has all notes, comments and commits."""
    paths, project = _searched_paths(workspace, whole), workspace.project
    # Commits name their files from the top of the repository.
    checkout = git.toplevel(project.root) if whole else None
    top = os.path.commonpath([*project.boundaries, *filter(None, [checkout])])
    (target / ".git").mkdir(parents=True)
    with contextlib.suppress(git.GitMissing):  # Then the empty folder alone marks the root.
        hashed_by = checkout and git.ask(checkout, "rev-parse", "--show-object-format")
        same_hash = [f"--object-format={hashed_by.strip()}"] if hashed_by else []
        git.run(str(target), "init", "--quiet", "--template=", *same_hash)
        git.run(str(target), "config", "core.excludesFile", os.devnull)
    (target / _ROOT_NOTE).write_bytes(os.fsencode(files.relative(project.root, top)))
    hashes = []
    if checkout and (head := git.head(checkout)):
        _share_history(checkout, head, target)
        hashes.append(("HEAD", head))
    for path in paths:
        with contextlib.suppress(files.Unreadable):
            data = sparse.read(project.absolute(path), project.boundaries)
            copy = target / files.relative(project.absolute(path), top)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)
            hashes.append((path, digest(data)))
    _copy_configured_folders(project, top, target)
    return digest(ascii(hashes))


def root_of(copy: Path) -> Path:
    """The copy itself, unless a sub-project lies beside the root instead of below it."""
    return copy / os.fsdecode((copy / _ROOT_NOTE).read_bytes())


def open_copy(copy: Path, cache: Path | None = None) -> Workspace:
    """Its search cache is inside the copy unless `cache` is given, and never the user's."""
    return Workspace(str(root_of(copy)), watched=True, cache=str(cache or copy / ".git/ktw-cache"))


def _share_history(checkout: str, head: str, target: Path) -> None:
    """Commits never change, so the copy reads the original's."""
    common = Path(checkout, (git.ask(checkout, "rev-parse", "--git-common-dir") or "").strip())
    (target / ".git/objects/info/alternates").write_bytes(os.fsencode(common / "objects") + b"\n")
    with contextlib.suppress(FileNotFoundError):
        shutil.copyfile(common / "shallow", target / ".git/shallow")
    (target / ".git/HEAD").write_text(f"{head}\n")


def _searched_paths(workspace: Workspace, whole: bool) -> list[str]:
    index = workspace.index
    readers = [*layout.RECORDS, *layout.WORK_LOG]
    read = [one.path for one in index.files(*readers, *[layout.NOTES] * index.lists_notes)]
    templates = (one.path for one in left_out(workspace) if one.reason == TEMPLATE)
    paths = {layout.TEAM_CONFIG, *read, *templates}
    if whole:
        paths.update(one.path for one in index.searched_texts() if one.path)
    for member in workspace.project.members:
        if member.configured:
            config = f"{member.folder}/{CONFIG_FILE}"
            is_current = os.path.isfile(workspace.project.absolute(config))
            paths.add(config if is_current else f"{member.folder}/{LEGACY_CONFIG_FILE}")
        if member.context:
            paths.update(f"{member.context}/{name}" for name in _GUIDES)
    paths.update([os.path.join(os.path.dirname(path), INDEX) for path in read])
    return sorted({os.path.normpath(path) for path in paths})


def _copy_configured_folders(project: Project, top: str, target: Path) -> None:
    """A config may name a folder that is empty, or name one through a link within the project."""
    reader = FamilyReader(project.root)
    reader.read()
    folders = {*project.boundaries, *(project.absolute(m.context) for m in project.members)}
    for named in map(os.path.normpath, reader.observed):
        if (real := os.path.realpath(named)) in folders and files.is_within(named, top):
            (target / files.relative(real, top)).mkdir(parents=True, exist_ok=True)
            if not (link := target / files.relative(named, top)).exists():
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(files.relative(real, os.path.dirname(named)))
