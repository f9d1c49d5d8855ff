"""Git's commit-graph with changed paths, kept in the cache: it makes blame several times quicker.

Reading may not write into the repository, so git is shown the graph as another folder of objects.
"""

import contextlib
import os
import sys

from ....system import atomic, git
from ....system.git.folders import git_folders, shallow_edge
from ....system.lock import Lock

MIN_COMMITS, MAX_COMMITS = 1_000, 20_000
_FOLDER, _GRAPH, _COUNT = "history", "history/info/commit-graph", "history/info/commits"
_STALE_COMMITS = 200
_SECONDS = 15.0
_ALTERNATES = "GIT_ALTERNATE_OBJECT_DIRECTORIES"
_WRITE = ("commit-graph", "write", "--stdin-commits", "--changed-paths", "--no-progress")


def variables(cache: str) -> dict[str, str]:
    """The environment variables that make git use the graph, if there is one."""
    return _variables(cache) if os.path.exists(f"{cache}/{_GRAPH}") else {}


def refresh(top: str, cache: str, commits: int) -> None:
    """Starts to write the graph if it is out of date. A failure is retried when history grows."""
    if not (MIN_COMMITS <= commits <= MAX_COMMITS and _variables(cache)):
        return
    with (
        contextlib.suppress(OSError, ValueError),
        open(f"{cache}/{_COUNT}", encoding="ascii") as file,
    ):
        if abs(commits - int(file.read())) < _STALE_COMMITS:
            return
    own = os.path.join(git_folders(top).common, "objects", "info", "commit-graph")
    if shallow_edge(top) or os.path.exists(own) or os.path.exists(f"{own}s"):
        return  # Git would not look at ours.
    from ....system import processes

    writing = lock(cache)
    with contextlib.suppress(OSError), writing.held(wait=False) as is_free:
        if is_free:
            atomic.write(f"{cache}/{_COUNT}", str(commits))
            processes.detach(__name__, top, writing, cache)


def lock(cache: str) -> Lock:
    """Held while the graph is being written."""
    return Lock(f"{cache}/{_FOLDER}.lock")


def _write(top: str, cache: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.remove(f"{cache}/{_GRAPH}.lock")
    command = (*_WRITE, f"--object-dir={cache}/{_FOLDER}")
    head = (git.head(top) or "").encode()
    git.run(top, *command, stdin=head, variables=_variables(cache), seconds=_SECONDS)


def discard(cache: str) -> None:
    for path in (f"{cache}/{_GRAPH}", f"{cache}/{_COUNT}"):
        with contextlib.suppress(OSError):
            os.remove(path)


def _variables(cache: str) -> dict[str, str]:
    is_usable = os.pathsep not in cache and _ALTERNATES not in os.environ
    return {_ALTERNATES: f"{cache}/{_FOLDER}"} if is_usable else {}


if __name__ == "__main__":
    os.nice(10)
    _write(sys.argv[1], os.getcwd())
