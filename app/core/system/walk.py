"""Finding files in a folder that git does not manage."""

import contextlib
import os
from collections.abc import Callable

from . import files
from .errors import BadInput

MAX_FOLDERS = 50_000

_TOOL_FOLDERS = (".git", ".hg", ".svn", ".jj", ".cache", "node_modules")
_TOOL_MARKERS = ("pyvenv.cfg", "CACHEDIR.TAG")

_Rule = Callable[[str], bool | None]
"""Whether one .gitignore ignores a path; None where it says nothing about it."""


def walk(
    top: str, suffixes: tuple[str, ...], *, obey_gitignore: bool
) -> tuple[dict[str, str | None], list[str]]:
    """Each file's stamp by relative path (None for a symlink), and the unreadable folders."""
    found: dict[str, str | None] = {}
    unreadable: list[str] = []
    excluded = _rules(top, "", ".git/info/exclude") if obey_gitignore else []
    pending: list[tuple[str, list[_Rule]]] = [("", excluded)]
    for visited, (prefix, rules) in enumerate(pending):
        if visited >= MAX_FOLDERS:
            raise BadInput(
                f"{top} has over {MAX_FOLDERS:,} folders and is not a git repository; "
                "run this inside a project"
            )
        folder = os.path.join(top, prefix)
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
        except OSError:
            unreadable.append(folder)
            continue
        if prefix and any(marker in entries for marker in _TOOL_MARKERS):
            continue
        if obey_gitignore and ".gitignore" in entries:
            rules = [*_rules(top, prefix, ".gitignore"), *rules]
        for name, entry in entries.items():
            path = prefix + name
            if entry.is_dir(follow_symlinks=False):
                is_draft = name.startswith(".ktw-") and name.endswith(".tmp")
                if not (name in _TOOL_FOLDERS or is_draft or _ignored(f"{path}/", rules)):
                    pending.append((f"{path}/", rules))
            elif name.lower().endswith(suffixes) and not _ignored(path, rules):
                with contextlib.suppress(OSError):
                    found[path] = None if entry.is_symlink() else files.stat_stamp(entry.stat())
    return found, unreadable


def is_ignored(top: str, path: str) -> bool:
    """By the .gitignore files from `top` down, where there is no git to ask."""
    rules: list[_Rule] = []
    prefix = ""
    for name in path.split("/")[:-1]:
        rules = [*_rules(top, prefix, ".gitignore"), *rules]
        if _ignored(prefix := f"{prefix}{name}/", rules):
            return True
    return _ignored(path, [*_rules(top, prefix, ".gitignore"), *rules])


def _ignored(path: str, rules: list[_Rule]) -> bool:
    return bool(rules) and next((seen for rule in rules if (seen := rule(path)) is not None), False)


def _rules(top: str, prefix: str, name: str) -> list[_Rule]:
    try:
        text = files.read_text(os.path.join(top, prefix, name), [top])
    except files.Unreadable:
        return []
    from pathspec import GitIgnoreSpec

    usable = []
    for line in text.split("\n"):
        # Like git, pass over a malformed pattern and keep the others.
        with contextlib.suppress(ValueError):
            GitIgnoreSpec.from_lines([line])
            usable.append(line)
    spec = GitIgnoreSpec.from_lines(usable)
    return [lambda path: spec.check_file(path.removeprefix(prefix)).include]
