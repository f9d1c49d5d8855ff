"""Where a project's private data is: it follows a moved repository, and no clone gets it.

What was stored in another folder, before `git init` or as another project, is not moved, since
sessions and runs may be using it.
"""

import contextlib
import hashlib
import os
import re
from pathlib import Path
from typing import NamedTuple

import platformdirs

from ..system import atomic, git
from ..system.errors import BadInput
from ..system.git.folders import git_folders
from . import data_roots
from .data_roots import DataRoot
from .owners import Owners, identity

_FROM_BEFORE_GIT = "before-git"
"""In git's folder, the names of state folders: a move to another disk changes an identity."""
_IN_GIT = "git-"


class EarlierFolder(NamedTuple):
    """A folder of private data that is read, and to which nothing new is added."""

    folder: str
    home: DataRoot


def name_for(text: str) -> str:
    """A short hash that is safe as a file name."""
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


def private_folder(root: str) -> str:
    """Where new data goes."""
    if git.toplevel(root) is None:
        return _without_git(root)
    try:
        found = git.run(root, "rev-parse", "--git-common-dir", "--show-prefix")
    except git.GitError as error:
        cause = f"git cannot read {root}, where private data is: {error.reason}"
        raise BadInput(cause) from None
    common, prefix, _ = found.rsplit("\n", 2)
    if prefix and os.path.isdir(os.path.join(git.toplevel(root) or root, ".git")):
        Owners().assign(_IN_GIT + name_for(prefix), root)
    return _in_git(os.path.join(root, common), prefix)


def earlier_folders(root: str, current: str) -> list[EarlierFolder]:
    """The folders with older data, other than `current`, which is the `private_folder`."""
    owners, found = Owners(), dict[str, EarlierFolder]()
    for place in (*data_roots.within(root), *data_roots.above(root)):
        for folder in _folders_of(os.path.normpath(os.path.join(root, place.folder)), owners):
            if folder != current and os.path.isdir(folder):
                found.setdefault(folder, EarlierFolder(folder, place))
    return list(found.values())


def own_folders(root: str) -> list[str]:
    """The `private_folder`, and the earlier ones that are not a former family's."""
    current = private_folder(root)
    earlier = earlier_folders(root, current)
    return [current, *(one.folder for one in earlier if not one.home.former_names)]


def ownerless_folder(root: str) -> str:
    """The data of a folder that was at this path before this clone, if nobody has it."""
    name = name_for(root)
    is_left = os.path.isdir(_in_state(name)) and not Owners().has_owner(name)
    return _in_state(name) if is_left and _is_a_clone(root) else ""


def _without_git(root: str) -> str:
    owners, name = Owners(), name_for(root)
    if owned := _state_names(root, owners):
        return _in_state(owned[0])
    if os.path.isdir(_in_state(name)):  # It belongs to a former folder at this path.
        name = name_for(f"{root} {identity(root)}")
    owners.assign(name, root)
    return _in_state(name)


def _folders_of(folder: str, owners: Owners) -> list[str]:
    """Every place where data may have been stored for this folder as a project's root."""
    if (top := git.toplevel(folder)) is None:
        return [_in_state(name) for name in _state_names(folder, owners)]
    common = git_folders(top).common
    prefix = "" if folder == top else f"{folder[len(top) :].lstrip(os.sep)}/"
    own = _in_git(common, prefix)
    if os.path.basename(common) == ".git":  # Only the main checkout was there before git.
        folder = os.path.normpath(os.path.join(os.path.dirname(common), prefix))
    renamed = [
        os.path.join(_in_git(common, ""), "projects", name.removeprefix(_IN_GIT))
        for name in owners.names_of(folder)
        if name.startswith(_IN_GIT)
    ]
    return [own, *renamed, *map(_in_state, _with_recorded(own, _state_names(folder, owners)))]


def _state_names(folder: str, owners: Owners) -> list[str]:
    owned = [name for name in owners.names_of(folder) if os.path.isdir(_in_state(name))]
    name = name_for(folder)
    is_free = name not in owned and os.path.isdir(_in_state(name)) and not owners.has_owner(name)
    if is_free and not _is_a_clone(folder):
        owners.assign(name, folder)
        owned.append(name)
    return owned


def _with_recorded(own: str, names: list[str]) -> list[str]:
    """These names and those recorded in git's folder. New ones are recorded there too."""
    note, known = os.path.join(own, _FROM_BEFORE_GIT), []
    with contextlib.suppress(OSError, ValueError):
        known = re.findall("[0-9a-f]{16}", Path(note).read_text())
    if new := [name for name in names if name not in known]:
        with contextlib.suppress(OSError):
            os.makedirs(own, exist_ok=True)
            atomic.write(note, "".join(f"{name}\n" for name in (*known, *new)))
    return [*known, *new]


def _is_a_clone(folder: str) -> bool:
    """A clone was never a folder without git."""
    with contextlib.suppress(OSError):
        log = os.path.join(git_folders(git.toplevel(folder) or folder).common, "logs", "HEAD")
        with open(log, "rb") as file:
            return b"\tclone: from " in file.readline()
    return False


def _in_git(common: str, prefix: str) -> str:
    inner = ("projects", name_for(prefix)) if prefix else ()
    return os.path.realpath(os.path.join(common, "ktw", *inner))


def _in_state(name: str) -> str:
    return os.path.join(platformdirs.user_state_dir("ktw"), "projects", name)
