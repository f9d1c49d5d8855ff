"""Which folders hold data of a project: its root, and those that were roots of their own.

Nothing is moved when a project joins or leaves a family. Its data is read where it was stored.
"""

import contextlib
import os
from typing import NamedTuple

from ..system import git
from . import files
from .project import CONFIG_FILE, Project, load_project

TEAM_FOLDER = ".ktw"
_MAX_DEPTH = 2
_NO_PROJECTS = ("node_modules", "vendor", "third_party", "fixtures", "testdata")


class Home(NamedTuple):
    """A folder for which data was stored, and what its topics are called in this project."""

    folder: str
    """From the project's root."""
    member: str = ""
    """The name that its topics have in front of them here."""
    former_names: tuple[str, ...] = ()
    """For a folder above the root: what this project's topics have in front of them there."""

    def path(self, inside: str) -> str:
        return inside if self.folder == "." else f"{self.folder}/{inside}"

    def topic(self, stored: str) -> str | None:
        """None for another project's topic."""
        if self.former_names:
            own = (one for one in self.former_names if _is_under(stored, one))
            return next((stored[len(one) + 1 :] for one in own), None)
        is_named = not (self.member and stored) or _is_under(stored, self.member)
        return stored if is_named else f"{self.member}/{stored}"


def _is_under(topic: str, member: str) -> bool:
    return topic.lower().startswith(f"{member.lower()}/")


def of_members(project: Project) -> list[Home]:
    """The root's comes first."""
    return [Home("."), *(Home(one.folder, one.name) for one in project.members[1:])]


def above(root: str) -> list[Home]:
    """The folders of the repository that may have been the root of this project's family."""
    top = git.toplevel(root) or root
    return [
        Home(files.relative(one, root), "", (files.relative(root, one), os.path.basename(root)))
        for one in git.ancestors(root)[1:]
        if files.is_within(one, top)
    ]


def within(root: str) -> list[Home]:
    """The members' folders, and those near the root that are no project's any more."""
    members = of_members(load_project(root))
    level, found = [root], []
    for _ in range(_MAX_DEPTH):
        level = [one for folder in level for one in _folders_in(folder) if not _is_a_root(one)]
        found += level
    return [*members, *(Home(one[len(root) :].lstrip(os.sep)) for one in found)]


def with_team_data(root: str) -> list[Home]:
    """The root's comes first, even if it has none."""
    own, *others = within(root)
    return [own, *(one for one in others if has_team_data(root, one))]


def has_team_data(root: str, home: Home) -> bool:
    return os.path.isdir(os.path.join(root, home.folder, TEAM_FOLDER))


def home_of(project: Project, folder: str) -> Home | None:
    """None if the folder is, or lies in, a project that is no member of this one."""
    known = [*of_members(project), *above(project.root)]
    if home := next((one for one in known if one.folder == folder), None):
        return home
    for one in git.ancestors(project.absolute(folder)):
        if one in project.boundaries:
            return Home(folder)
        if _is_a_root(one):
            break
    return None


def _is_a_root(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in (CONFIG_FILE, ".git"))


def _folders_in(folder: str) -> list[str]:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        return sorted(
            one.path
            for one in entries
            if one.is_dir(follow_symlinks=False)
            and one.name[0] != "."
            and one.name not in _NO_PROJECTS
        )
    return []
