"""Running git directly: GitPython takes longer to import than a whole search may take."""

import os

from ..text import encodable

# Inside a git hook these point at the hook's repository, whichever folder is asked about.
_AMBIENT = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
)
READ_ONLY = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _AMBIENT}


def run(folder: str, *arguments: str, index: str = "") -> str | None:
    """The output, or None where git is missing or fails. `index` replaces the staging area."""
    variables = environment() | READ_ONLY | ({"GIT_INDEX_FILE": index} if index else {})
    command = ["git", "-C", folder, "-c", "core.fsmonitor=false", *arguments]
    # Not subprocess: importing it would add a twentieth to every `ktw find`.
    reading, writing = os.pipe()
    streams = [
        (os.POSIX_SPAWN_DUP2, writing, 1),
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    with open(reading, "rb") as pipe:
        try:
            child = os.posix_spawnp("git", command, variables, file_actions=streams)
        except OSError:
            return None
        finally:
            os.close(writing)
        output = pipe.read()
    return None if os.waitpid(child, 0)[1] else os.fsdecode(output)


def ask(folder: str, *arguments: str) -> str | None:
    """A one-line answer, fit to be stored."""
    return encodable(run(folder, *arguments) or "").strip() or None


def ancestors(folder: str) -> list[str]:
    """The folder, then each one above it."""
    folders = [folder]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def toplevel(folder: str) -> str | None:
    return next((f for f in ancestors(folder) if os.path.exists(os.path.join(f, ".git"))), None)
