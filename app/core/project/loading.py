"""Loading a project from its config files.

Parsing them needs the linter and pydantic, both slow to import. The result is therefore kept in
the cache, with everything that was looked at to reach it, and reused while all of that holds.
"""

import os

from ..model.entry import Problem
from ..system import memo
from ..system.folders import cache_folder
from .observing import observe
from .project import AbsentMember, IndexConfig, Member, Project, locate

_MEMO_SHAPE = repr([Member._fields, IndexConfig._fields, Project._fields])


def load_project(start: str, cache: str = "") -> Project:
    """With a `cache` of its own the project is a copy, which stands alone without any clones."""
    folder = locate(start)
    memo_path = os.path.join(cache or cache_folder(folder), "project.json")
    project = _recall(memo_path)
    if project is None:
        from .family import FamilyReader

        reader = FamilyReader(folder)
        project = reader.read()
        if reader.by_url and not cache:
            from .clones import CloneFinder

            project = CloneFinder(project, reader).find()
        memo.remember(memo_path, [reader.observed, project], key=_MEMO_SHAPE)
    return project


def _recall(memo_path: str) -> Project | None:
    if (known := memo.recall(memo_path, key=_MEMO_SHAPE)) is None:
        return None
    observed, (root, members, config, problems, clones, absent) = known
    if any(observe(path) != seen for path, seen in observed.items()):
        return None
    return Project(
        root,
        [Member(*member) for member in members],
        IndexConfig(*config),
        [Problem(*problem) for problem in problems],
        [Member(*clone) for clone in clones],
        [AbsentMember(*member) for member in absent],
    )
