"""Noticing that a project's files or its git state may have changed."""

import os
import threading
import time
from collections.abc import Iterator

import watchfiles

from ..project.ignored_changes import IgnoredPaths
from ..project.project import CONFIG_FILE, Project
from ..system import files, git
from .comments.languages import has_comments
from .docs.formats import SUFFIXES

# Catches what raises no event: network file systems, and the cache's time limit without git.
_RECHECK_SECONDS = 30.0
# Other files only move the count of changes, and a build may write them without pause.
_OTHER_FILES_SECONDS = 3.0
# A generator may write code without pause too.
_CODE_SECONDS = 0.8
_POLL_SECONDS = 0.7

_WATCHED_ENDINGS = (*SUFFIXES, CONFIG_FILE, ".gitignore", ".gitattributes", ".mailmap")
_NOISE = ("/.git/objects/", "/.git/ktw/", "/node_modules/", "/__pycache__/")


def changes(project: Project, stop: threading.Event) -> Iterator[None]:
    """Yield whenever a refresh is due, until `stop` is set."""
    try:
        yield from _events(project, stop)
    except (OSError, RuntimeError, git.GitError):
        # Out of inotify watches, the folder is gone, or git fails, which each refresh reports.
        while not stop.wait(_POLL_SECONDS):
            yield


def _events(project: Project, stop: threading.Event) -> Iterator[None]:
    git_folders = _git_folders(project)
    wanted = {*project.boundaries, *project.cloned_contexts, *git_folders}
    # The first round is due at once, for whatever changed before the watch began.
    due = last = 0.0
    ignored = IgnoredPaths(project)
    for batch in watchfiles.watch(
        *(
            f
            for f in wanted
            if not any(f != other and files.is_within(f, other) for other in wanted)
        ),
        watch_filter=lambda _, path: not any(noise in path for noise in _NOISE),
        debounce=200,
        # The watcher wakes this often, also at rest.
        step=100,
        stop_event=stop,
        rust_timeout=300,
        yield_on_timeout=True,
        raise_interrupt=False,
        ignore_permission_denied=True,
    ):
        now, paths = time.monotonic(), {path for _, path in batch}
        in_git = {p for p in paths if any(files.is_within(p, folder) for folder in git_folders)}
        # A lock that is given up changed nothing, and one that is used becomes another file.
        locks = {path for path in in_git if path.endswith(".lock")}
        paths -= locks
        if in_git - locks or any(path.endswith(".gitignore") for path in paths):
            ignored.forget()
            due = now
        elif paths := ignored.without(paths):
            if any(map(_is_urgent, paths)):
                due = now
            elif any(map(has_comments, paths)):
                due = min(due, last + _CODE_SECONDS)
            else:
                due = min(due, now + _OTHER_FILES_SECONDS)
        if now >= due:
            due, last = now + _RECHECK_SECONDS, now
            yield


def _is_urgent(path: str) -> bool:
    # A folder that is moved or deleted raises one event, and none for the files in it.
    may_be_folder = os.path.isdir(path) or not (os.path.exists(path) or os.path.splitext(path)[1])
    return may_be_folder or path.lower().endswith(_WATCHED_ENDINGS) or "/.ktw/" in path


def _git_folders(project: Project) -> list[str]:
    """Where HEAD and the refs live, which for a worktree is outside the project."""
    if git.toplevel(project.root) is None:
        return []
    output = git.run(project.root, "rev-parse", "--git-dir", "--git-common-dir")
    return [os.path.realpath(project.absolute(folder)) for folder in output.splitlines()]
