"""Finding submodules that have their own records but are not listed as sub-projects."""

import os

from ..system import git
from .data_roots import TEAM_FOLDER
from .listing import FileListing
from .project import CONFIG_FILE, Project


def unread_projects(project: Project) -> list[str]:
    """From the root. One that is not checked out shows nothing, and is taken to have none."""
    tops = filter(None, map(git.toplevel, project.boundaries))
    if not any(os.path.exists(os.path.join(top, ".gitmodules")) for top in tops):
        return []
    return [
        one
        for one in FileListing(project).submodules
        if any(os.path.exists(project.absolute(f"{one}/{n}")) for n in (CONFIG_FILE, TEAM_FOLDER))
    ]


def not_read(folder: str) -> str:
    return (
        f"the submodule {folder} has records of its own, which were not read; "
        f"run `ktw -C {folder}`, or list it as a child in {CONFIG_FILE}"
    )
