"""Queries that ask about code. Every keystroke passes through here, so it imports nothing slow."""

import os
import re

from ....core.index.workspace import Workspace

WHY = "why:"
DIFF = "--diff"
CHANGES = WHY + DIFF

_PLACE_IN_FILE = re.compile(r"(?::\d[-:\d]*|:[^\W\d][\w.]*|:)$")
_FILE_NAME = re.compile(r"[^\s:#\"]+\.[A-Za-z]\w*")


def surely_code(workspace: Workspace, query: str) -> bool:
    """Markdown may be an entry's id, and a plain word that is a file's name is still a word."""
    path = _PLACE_IN_FILE.sub("", query.strip())
    is_like_path = path.strip("./") and re.search(r"[./]", path) and path[-3:].lower() != ".md"
    return query.lstrip().startswith(WHY) or bool(is_like_path and exists(workspace, path))


def exists(workspace: Workspace, path: str) -> bool:
    spellings = (path, workspace.path_from_root(path))
    return any(os.path.exists(workspace.project.absolute(one)) for one in spellings)


def maybe_code(query: str) -> bool:
    """Such as a bare file name, or the path of a file that is gone."""
    path = _PLACE_IN_FILE.sub("", query.strip())
    if path.lower().endswith(".md"):
        return "/" in path
    return bool(_FILE_NAME.fullmatch(path)) or bool(re.fullmatch(r"[A-Z]\w*file", path))
