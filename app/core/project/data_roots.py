"""The folders that hold a project's data: its root, and those that were roots of their own.

Nothing is moved when a project joins or leaves a family. Its data is read where it was stored.
"""

import os
from typing import NamedTuple

from ..system import files, git
from . import other_checkouts
from .loading import load_project
from .project import CONFIG_FILE, Project

TEAM_FOLDER = ".ktw"
_MAX_DEPTH = 2
_NOT_PROJECTS = ("node_modules", "vendor", "third_party", "fixtures", "testdata")


class DataRoot(NamedTuple):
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


def of_members(project: Project) -> list[DataRoot]:
    """The root, then each sub-project."""
    return [DataRoot("."), *(DataRoot(one.folder, one.name) for one in project.members[1:])]


def above(root: str) -> list[DataRoot]:
    """The folders of the repository that may have been the root of this project's family."""
    if (top := git.toplevel(root) or root) == root:
        return []
    return [
        DataRoot(files.relative(one, root), "", (files.relative(root, one), os.path.basename(root)))
        for one in git.ancestors(root)[1:]
        if files.is_within(one, top)
    ]


def within(root: str) -> list[DataRoot]:
    """The root, the sub-projects, and the folders near the root that may once have been roots."""
    return [*_members_at(root), *_former_roots(root)]


def with_team_data(root: str) -> list[DataRoot]:
    """Those with a `.ktw/`. Every sub-project counts, as a sparse checkout may leave that out."""
    used = (one for one in _former_roots(root) if os.path.isdir(f"{root}/{one.path(TEAM_FOLDER)}"))
    return [*_members_at(root), *used]


def _members_at(root: str) -> list[DataRoot]:
    project = load_project(root)
    return of_members(project) if project.root == root else [DataRoot(".")]


def _former_roots(root: str) -> list[DataRoot]:
    level, found = [root], []
    for _ in range(_MAX_DEPTH):
        below = (one for folder in level for one in files.folders_in(folder, _NOT_PROJECTS))
        level = [one for one in below if not _is_a_root(one)]
        found += level
    return [DataRoot(one[len(root) :].lstrip(os.sep)) for one in found]


def team_roots(root: str) -> list[str]:
    """The folders of `with_team_data`, as absolute paths."""
    return [os.path.normpath(os.path.join(root, one.folder)) for one in with_team_data(root)]


def data_root_of(project: Project, folder: str) -> DataRoot | None:
    """None if the folder is, or lies in, a project that is not part of this one."""
    known = [*of_members(project), *above(project.root)]
    if found := next((one for one in known if one.folder == folder), None):
        return found
    if (own := other_checkouts.counterpart(project.root, folder)) != folder:
        return next((one for one in known if one.folder == own), None)
    for one in git.ancestors(project.absolute(folder)):
        if one in project.boundaries:
            return DataRoot(folder)
        if _is_a_root(one):
            break
    return None


def full_name(project: Project, folder: str, topic: str) -> str:
    """What a topic that was stored in the sub-project around this folder is called now."""
    here = os.path.realpath(folder)
    around = [h for h in of_members(project) if files.is_within(here, project.absolute(h.folder))]
    found = max(around, key=lambda one: len(project.absolute(one.folder)), default=DataRoot("."))
    return found.topic(topic) or topic


def readable(project: Project) -> list[str]:
    """The folders that a file must lie in to be read."""
    stores = (project.absolute(one.path(TEAM_FOLDER)) for one in above(project.root))
    own = [*project.boundaries, *stores]
    homes = (
        project.absolute(one.path(TEAM_FOLDER))
        for one in (*of_members(project), *above(project.root))
    )
    return [*own, *other_checkouts.same_folders(project.root, homes)]


def _is_a_root(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in (CONFIG_FILE, ".git"))
