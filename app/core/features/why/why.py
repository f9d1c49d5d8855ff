"""From code to the entries that explain it.

Git is started before the rest is imported and the index is checked, since blame takes as long.
"""

import contextlib
import os
from collections.abc import Sequence

from ...index.workspace import Workspace
from ...system import files, git
from ...system.errors import BadInput
from .code import split_place
from .history.blame import FileVersion
from .history.repository import Repositories
from .reasons import Reasons

MAX_TARGETS = 100
_MAX_STARTED = 4


def why(workspace: Workspace, *targets: str) -> Reasons:
    """Each target is a PATH, PATH:LINE[-LINE], PATH:SYMBOL or SYMBOL.

    Raises NotFound or BadInput if none of them can be answered.
    """
    if not 0 < len(targets) <= MAX_TARGETS:
        raise BadInput(f"give 1 to {MAX_TARGETS} paths or symbols; a folder counts as one")
    started = _start_blames(workspace, targets[:_MAX_STARTED])

    from .links.linker import with_linker
    from .targets import answer_targets

    return with_linker(
        workspace, lambda linker: answer_targets(linker, targets, workspace.path_from_root), started
    )


def _start_blames(workspace: Workspace, targets: Sequence[str]) -> Repositories:
    """Starts git for the targets that are plainly files. Any failure is reported later."""
    project = workspace.project
    repositories = Repositories(project, workspace.cache_folder)
    for written, lines, symbol in (split_place(one) for one in targets if one.isprintable()):
        path = workspace.path_from_root(written)
        place = os.path.realpath(project.absolute(path))
        is_file = os.path.isfile(place) and files.is_within(place, project.root)
        if is_file and not symbol and (repository := repositories.of(path)):
            with contextlib.suppress(git.GitError):
                repository.start_blame(
                    FileVersion("", repository.git_path(path)), lines and [lines]
                )
    return repositories
