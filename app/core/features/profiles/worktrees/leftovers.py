"""Emptying a worktree that was moved aside, of all that can be had again and nothing else."""

import contextlib
import filecmp
import os
import shutil
import tempfile
from pathlib import Path

from ....project import layout
from ....project.other_checkouts import KEPT_HANDOFFS
from ....system import atomic, files, git
from ....system.git.folders import git_text
from ..checkouts import ProjectRepository

_MODULES = ".git-modules"
_CACHE_TAG = "Signature: 8a477f597d28d172789f06886806bc55"


def keep_submodules(folder: str, git_folder: str, old_top: str) -> None:
    """Their repositories are in git's folder for the worktree, and may have unpushed commits."""
    old, new = os.path.join(git_folder, "modules"), os.path.join(folder, _MODULES)
    if os.path.isdir(old):
        shutil.copytree(old, new, symlinks=True, dirs_exist_ok=True, copy_function=_copy)
    for parent, _, names in os.walk(folder) if os.path.isdir(new) else ():
        if ".git" in names:
            link = git_text(os.path.join(parent, ".git")).removeprefix("gitdir: ").rstrip("\r\n")
            was = os.path.normpath(os.path.join(old_top, os.path.relpath(parent, folder), link))
            if files.is_within(was, old):
                module = os.path.join(new, os.path.relpath(was, old))
                setting = ("core.worktree", os.path.relpath(parent, module))
                git.run(os.sep, "config", "--file", os.path.join(module, "config"), *setting)
                pointer = f"gitdir: {os.path.relpath(module, parent)}\n"
                atomic.write(os.path.join(parent, ".git"), os.fsencode(pointer))


def _copy(source: str, target: str) -> None:
    if not os.path.exists(target):
        with atomic.replacing(target) as draft:
            shutil.copy2(source, draft)


def keep_handoffs(repository: ProjectRepository, folder: str, paths: list[str]) -> None:
    """What a discarded attempt ruled out is still worth knowing, so its handoffs stay in view."""
    for path in paths:
        if layout.store_of(path) and path.endswith(".json"):
            target = os.path.join(repository.common, KEPT_HANDOFFS, path)
            with contextlib.suppress(files.Unreadable):
                atomic.write(target, files.read(os.path.join(folder, path), [folder]).data)


def unchanged_files(repository: ProjectRepository, folder: str, commit: str) -> set[str]:
    """Those that the commit has as they are. Each is read, whatever git was told to assume."""
    with tempfile.TemporaryDirectory(prefix="ktw-removal-") as scratch:
        variables = {
            "GIT_DIR": repository.common,
            "GIT_WORK_TREE": folder,
            "GIT_INDEX_FILE": os.path.join(scratch, "index"),
        }
        settings = ("core.splitIndex=false", "core.sparseCheckout=false", "core.ignoreStat=false")
        options = [word for one in settings for word in ("-c", one)]

        def paths(*arguments: str) -> set[str]:
            return set(git.run(folder, *options, *arguments, variables=variables).split("\0")[:-1])

        paths("read-tree", commit)
        paths("update-index", "-q", "--ignore-submodules", "--refresh")
        return paths("ls-files", "-z") - paths(
            "diff-files", "-z", "--name-only", "--ignore-submodules"
        )


def all_files(folder: str) -> list[str]:
    """A repository inside it counts as one path."""
    found: list[str] = []
    for parent, folders, names in os.walk(folder):
        inside = files.relative(parent, folder)
        if parent != folder and (".git" in (*names, *folders) or inside == _MODULES):
            found.append(inside)
            folders.clear()
        else:
            links = (one for one in folders if os.path.islink(os.path.join(parent, one)))
            found += [os.path.normpath(os.path.join(inside, one)) for one in (*names, *links)]
    return found


def clear(repository: ProjectRepository, folder: str, saved: set[str]) -> list[str]:
    """Deletes saved files, caches, and copies of the main checkout's. Returns the names left."""
    paths = all_files(folder)
    tags = [one for one in paths if one.endswith("/CACHEDIR.TAG")]
    caches = tuple(
        one.removesuffix("CACHEDIR.TAG")
        for one in tags
        if git_text(os.path.join(folder, one)).startswith(_CACHE_TAG)
    )
    for path in paths:
        place = os.path.join(folder, path)
        is_cache = path.startswith(caches) or ("__pycache__/" in path and path.endswith(".pyc"))
        is_file = os.path.islink(place) or not os.path.isdir(place)
        if is_file and (path in saved or is_cache or _is_copy(place, repository.main, path)):
            with contextlib.suppress(OSError):
                os.unlink(place)
    repositories = tuple(f"{folder}/{one}/" for one in paths if os.path.isdir(f"{folder}/{one}"))
    for parent, _, _ in os.walk(folder, topdown=False):
        if not f"{parent}/".startswith(repositories):
            with contextlib.suppress(OSError):
                os.rmdir(parent)
    return sorted(os.listdir(folder)) if os.path.isdir(folder) else []


def _is_copy(place: str, main: str, path: str) -> bool:
    original = Path(main, path)
    with contextlib.suppress(OSError):
        if os.path.islink(place) or original.is_symlink():
            return os.readlink(place) == os.readlink(original)
        is_apart = original.resolve() != Path(place).resolve()
        return is_apart and filecmp.cmp(place, original, shallow=False)
    return False
