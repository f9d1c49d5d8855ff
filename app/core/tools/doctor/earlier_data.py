"""The check of data that was stored before `git init`, or for another root."""

import os
from collections.abc import Iterator

from ...features.profiles.locations import locations_of
from ...index.workspace import Workspace
from ...model.entry import Problem
from ...project import data_roots, layout
from ...project.config_files import read_tables
from ...project.listing import FileListing
from ...project.private import ownerless_folder, private_folder
from ...project.project import Project
from ...sources.exclusions import Exclusions
from ...sources.source import LeftOut, Unit
from .findings import Diagnosis


def earlier_data(workspace: Workspace) -> Diagnosis:
    project = workspace.project
    read = [
        home.path(data_roots.TEAM_FOLDER) for home in data_roots.with_team_data(project.root)[1:]
    ]
    read = [path for path in read if os.path.isdir(project.absolute(path))]
    read += [one.folder for one in locations_of(project.root).earlier]
    problems = list(_unread_data(project))
    if folder := ownerless_folder(project.root):
        cure = f"if they are this clone's, move them to {private_folder(project.root)}"
        problems.append(Problem(folder, 0, f"pins or runs of an earlier folder here; {cure}"))
    if problems:
        return Diagnosis("warning", "some data that was stored earlier is not read", "", problems)
    return Diagnosis(
        "ok", f"also read from {', '.join(read)}" if read else "no data in earlier locations"
    )


def _unread_data(project: Project) -> Iterator[Problem]:
    members = {home.folder for home in data_roots.of_members(project)}
    known = {home.folder for home in data_roots.with_team_data(project.root)}
    listing = FileListing(project)
    paths = [path for path in listing.stamps if f"/{data_roots.TEAM_FOLDER}/" in path]
    exclusions = Exclusions(listing, paths)
    for path in paths:
        folder = path.partition(f"/{data_roots.TEAM_FOLDER}/")[0]
        home = None if folder.startswith("..") else data_roots.data_root_of(project, folder)
        if home is None or isinstance(exclusions.judge(Unit(path, layout.HANDOFF)), LeftOut):
            continue
        is_config = path.endswith(layout.TEAM_CONFIG)
        is_read = folder in members if is_config else folder in known or layout.store_of(path)
        if not is_read:
            cure = f"move it to {data_roots.TEAM_FOLDER}/ at the root"
            yield Problem(path, 0, f"is not in the root of a project; {cure}")
        elif is_config and (keys := _root_only_keys(project.absolute(path))):
            yield Problem(path, 0, f"[index] {keys} only works in the root's config; set it there")


def _root_only_keys(path: str) -> str:
    index = read_tables(path).get("index", {})
    return ", ".join(key for key in ("comments", "commits") if index.get(key) is False)
