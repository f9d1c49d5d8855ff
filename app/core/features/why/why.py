"""From code to the entries that explain it.

Git is started before the rest is imported and the index is checked, since blame takes as long.
"""

import contextlib
import os
from collections.abc import Sequence

from ...index.workspace import Workspace
from ...system import files, git
from ...system.errors import BadInput
from .blame import FileVersion
from .reasons import Reasons
from .repository import Repositories
from .source import split_place

MAX_TARGETS = 100
_MAX_STARTED = 4


def why(workspace: Workspace, *targets: str) -> Reasons:
    """Each is a PATH, PATH:LINE[-LINE], PATH:SYMBOL or SYMBOL.

    Raises NotFound or BadInput if none of them can be answered.
    """
    if not 0 < len(targets) <= MAX_TARGETS:
        raise BadInput(f"give 1 to {MAX_TARGETS} paths or symbols; a folder counts as one")
    started = _start_blames(workspace, targets[:_MAX_STARTED])

    from .answers import answer_targets
    from .linker import with_linker

    return with_linker(
        workspace, lambda linker: answer_targets(linker, targets, workspace.path_from_root), started
    )


def _start_blames(workspace: Workspace, targets: Sequence[str]) -> Repositories:
    """Of what plainly is a file. Whatever goes wrong here is met again, and named, later."""
    project = workspace.project
    repositories = Repositories(project, workspace.cache_folder)
    for written, lines, symbol in (split_place(one) for one in targets if one.isprintable()):
        path = workspace.path_from_root(written)
        place = os.path.realpath(project.absolute(path))
        is_file = os.path.isfile(place) and files.is_within(place, project.root)
        if is_file and not symbol and (repository := repositories.of(path)):
            with contextlib.suppress(git.GitError):
                repository.start_blame(FileVersion("", repository.own(path)), lines and [lines])
    return repositories
