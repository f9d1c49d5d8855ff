"""Which project a folder belongs to, and what its config files say."""

import contextlib
import os
from collections.abc import Sequence
from typing import NamedTuple

from ..model.entry import Problem
from ..system import files, git
from ..system.errors import BadInput

CONFIG_FILE = ".keep-the-why"
LEGACY_CONFIG_FILE = "AGENTS.md"
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
STORES = (".ktw/handoffs/", ".ktw/reviews/", ".ktw/retractions/")
ABSENT_CONFIGS = "configs outside the checkout of "
"""With a folder after it, makes `observe` look at config files outside a sparse checkout."""
PROJECTS_NEAR = "projects near "
"""With a folder after it, makes `observe` look for other projects around that folder."""
MAX_FILES, MAX_COMMITS = 250_000, 200_000
"""Of those that are indexed. A first index holds the names of all of them in memory."""
NO_PROJECT = f"is not a project: it is not in a git repository and has no {CONFIG_FILE}"
_LEGACY_MARKER = b"<!-- keep-the-why:config -->"


class Member(NamedTuple):
    """The root project or one of its sub-projects. Paths are relative to the family's root."""

    name: str
    folder: str
    configured: bool
    context: str
    """Empty where there is none that may be read."""
    canonical: str
    id: str


class AbsentMember(NamedTuple):
    """A member in another repository that is not searched."""

    name: str
    url: str
    reason: str


class IndexConfig(NamedTuple):
    """The `[index]` table of `.ktw/config.toml`: which files are read."""

    notes: Sequence[str] | None = None
    adr: Sequence[str] = ()
    exclude: Sequence[str] = ()
    include: Sequence[str] = ()
    comments: bool = True
    commits: bool = True
    max_commits: int | None = None
    adr_folders: Sequence[str] = ()
    """No key of the table: those that `.adr-dir` and `.log4brains.yml` name."""


class Project(NamedTuple):
    """A root folder with its sub-projects, its config, and the problems found in reading those."""

    root: str
    members: list[Member]
    """The root comes first."""
    config: IndexConfig
    problems: list[Problem]
    clones: Sequence[Member] = ()
    """Members in other repositories. Only their topic files are read, and nothing is written."""
    absent: Sequence[AbsentMember] = ()

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.root, path))

    @property
    def boundaries(self) -> list[str]:
        return [self.absolute(member.folder) for member in self.members]

    @property
    def cloned_contexts(self) -> list[str]:
        return [self.absolute(clone.context) for clone in self.clones if clone.context]


def normal_url(url: str) -> str:
    return url.lower().rstrip("/").removesuffix(".git")


def locate(start: str) -> str:
    """The nearest folder with a Keep the Why config, else the git root, else `start`."""
    if not os.path.isdir(start):
        raise BadInput(f"{start} is not a folder; name a repository or a folder inside one")
    start = os.path.realpath(start)
    top = git.toplevel(start)
    folders = [f for f in git.ancestors(start) if top is None or files.is_within(f, top)]
    return _configured(folders) or top or start


def _configured(folders: Sequence[str]) -> str:
    for folder in folders:
        # ~/.keep-the-why is a folder of personal settings, not a project.
        if os.path.isfile(os.path.join(folder, CONFIG_FILE)):
            return folder
    for folder in folders:
        with contextlib.suppress(files.Unreadable):
            legacy = files.read(os.path.join(folder, LEGACY_CONFIG_FILE), [folder])
            if _LEGACY_MARKER in legacy.data:
                return folder
    return ""


def is_project(folder: str) -> bool:
    """Whether it lies in a git repository, or under a Keep the Why config."""
    if not os.path.isdir(folder):
        return False
    folder = os.path.realpath(folder)
    return bool(git.toplevel(folder) or _configured(git.ancestors(folder)))
