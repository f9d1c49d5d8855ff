"""Git's own line merge, and the versions that it keeps of a file which it could not merge."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from .. import git
from .objects import LITERAL

MARKER_SIZE = 7
BASE, OURS, THEIRS = 1, 2, 3

_NAMES = ("base", "ours", "theirs")
_MAX_CONFLICTS = 127


def merge_lines(*versions: bytes, size: int = MARKER_SIZE) -> tuple[bytes, bool]:
    """From the base, ours and theirs: the result, and whether it is free of conflicts."""
    with tempfile.TemporaryDirectory(prefix="ktw-merge-") as folder:
        for name, data in zip(_NAMES, versions, strict=True):
            Path(folder, name).write_bytes(data)
        options = ("--stdout", f"--marker-size={size}")
        call = git.GitCall(folder, ["merge-file", *options, "ours", "base", "theirs"])
        return call.output(ok=range(_MAX_CONFLICTS + 1)), not call.code


def unmerged(folder: str) -> dict[str, dict[int, str]]:
    """The ids of each unmerged file's versions, by its name. Only files right in that folder."""
    stages: dict[str, dict[int, str]] = defaultdict(dict)
    if os.path.isdir(folder) and git.toplevel(folder):
        for record in git.run(folder, "ls-files", "-z", "--unmerged").split("\0")[:-1]:
            mode, blob, stage, name = record.replace("\t", " ", 1).split(" ", 3)
            if "/" not in name and mode.startswith("100"):
                stages[name][int(stage)] = blob
    return stages


def mark_resolved(paths: Sequence[str]) -> None:
    for folder, name in map(os.path.split, paths):
        git.run(folder, "add", "--update", "--", name, variables=LITERAL)
