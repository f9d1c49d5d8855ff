"""Fetching the two rule files: from a folder, a git revision, or a repository elsewhere."""

import contextlib
import os
import re
from functools import lru_cache
from typing import NamedTuple

from ...system import files, git, memo
from ...system.errors import BadInput
from ...system.folders import cache_folder
from ...system.git import clone as git_clone
from ...system.git import objects, sparse
from .rules import FOLDER, LAYOUTS

MAX_BYTES = 200_000
BUILT_IN = os.path.join(os.path.dirname(__file__), "builtin")

_NAMES = [f"{FOLDER}/{layout.file}" for layout in LAYOUTS]
_URL = re.compile(r"[a-z][\w+]*://|[\w.-]+@[\w.-]+:", re.I)


class RuleFile(NamedTuple):
    """The text of one rule file, or why it could not be read."""

    name: str
    """Its path within the knowledge base."""
    path: str
    """Its path in messages: from the project's root, if it is a local file."""
    text: str = ""
    error: str = ""
    is_on_disk: bool = True


def is_url(location: str) -> bool:
    return _URL.match(location) is not None


def without_password(location: str) -> str:
    return re.sub(r"(?i)(https?://)[^/\s]*@", r"\1***@", location)


def from_folder(folder: str, root: str, *, may_be_flat: bool = True) -> list[RuleFile]:
    """`folder` has odd/gate in it. One given with --knowledge-base may have just the two files."""
    if may_be_flat and not os.path.isdir(folder):
        reason = f"{folder} is not a folder; name the one that holds {FOLDER}, or a git URL"
        return [RuleFile(name, name, error=reason) for name in _NAMES]
    is_flat = may_be_flat and folder != root and not os.path.isdir(os.path.join(folder, FOLDER))
    is_flat = is_flat and any(os.path.exists(os.path.join(folder, one.file)) for one in LAYOUTS)
    found = []
    for layout in LAYOUTS:
        name = layout.file if is_flat else f"{FOLDER}/{layout.file}"
        path = os.path.join(folder, name)
        file = RuleFile(name, files.relative(path, root))
        try:
            found.append(_read(file, path, folder))
        except (files.Unreadable, git.GitError) as error:
            found.append(file._replace(error=str(error)))
    return found


def _read(file: RuleFile, path: str, folder: str) -> RuleFile:
    with contextlib.suppress(files.Missing):
        return file._replace(text=files.read_text(path, [folder], MAX_BYTES))
    top = git.toplevel(folder)
    if top and (text := _outside_checkout(path, folder, sparse.index_stamp(top))) is not None:
        return file._replace(text=text, is_on_disk=False)
    return file._replace(error=_why_missing(folder, file.name, top))


@lru_cache(maxsize=8)
def _outside_checkout(path: str, folder: str, _stamp: tuple[int, ...]) -> str | None:
    """A file outside a sparse checkout. Git is asked again only when its index has changed."""
    try:
        return sparse.read_text(path, [folder], MAX_BYTES)
    except files.Missing:
        return None


def _why_missing(folder: str, name: str, top: str | None) -> str:
    """Tells rule files that cannot be reached from a project that has none."""
    for part in name.split("/"):
        path = os.path.join(folder, part)
        if not os.path.lexists(path):
            beside = os.listdir(folder) if os.path.isdir(folder) else []
            near = [one for one in beside if one.lower() == part and _holds_rules(folder, one)]
            if near:
                return f"{near[0]} is spelled in another case; rename it to {part}"
            if top and not beside and _is_submodule(top, folder):
                return "in a submodule that is not checked out; run `git submodule update --init`"
            break
        if not os.path.exists(path):
            return f"{part} is a broken symlink"
        folder = path
    return files.NO_SUCH_FILE


def _holds_rules(folder: str, name: str) -> bool:
    path = os.path.join(folder, name)
    return name.lower() != "odd" or (
        os.path.isdir(path) and "gate" in map(str.lower, os.listdir(path))
    )


def _is_submodule(top: str, folder: str) -> bool:
    if not os.path.exists(os.path.join(top, ".gitmodules")):
        return False
    listed = git.run(top, "ls-files", "--stage", "--", folder, variables=objects.LITERAL)
    return listed.startswith("160000")


def from_revision(root: str, revision: str, folder: str = ".") -> list[RuleFile]:
    commit = git.commit_named(root, revision) if git.toplevel(root) else None
    if commit is None:
        raise BadInput(f"{revision!r} is not a git revision here; name a commit, branch or tag")
    try:
        return _from_commit(root, commit, f"{revision}:", folder)
    except git.GitError as error:
        raise BadInput(git_clone.explained(root, error)) from None


def from_url(url: str) -> list[RuleFile]:
    """Asks the remote for its commit every time, and fetches only if that is new."""
    import tempfile  # Most calls read local files, and start faster without these.

    from ...system.git import remote

    address, _, ref = url.partition("#")
    prefix = f"{without_password(url)}:"
    memo_path = os.path.join(cache_folder(url), "gate-rules.json")
    try:
        tip = remote.tip(address, ref)
        if known := memo.recall(memo_path, key=tip):
            return [RuleFile(*file) for file in known]
        with tempfile.TemporaryDirectory() as clone:
            remote.clone(address, ref, clone)
            found = _from_commit(clone, "HEAD", prefix)
    except (remote.Unreachable, git.GitError) as error:
        reason = f"unreachable ({without_password(str(error))})"
        return [RuleFile(name, prefix + name, error=reason) for name in _NAMES]
    memo.remember(memo_path, found, key=tip)
    return found


def _from_commit(repository: str, commit: str, prefix: str, folder: str = ".") -> list[RuleFile]:
    found = []
    for name in _NAMES:
        path = os.path.normpath(f"{folder}/{name}")
        file = RuleFile(name, prefix + path)
        try:
            found.append(file._replace(text=_read_blob(repository, commit, path)))
        except files.Unreadable as error:
            found.append(file._replace(error=str(error)))
    return found


def _read_blob(repository: str, commit: str, path: str) -> str:
    if (blob := objects.blob_at(repository, commit, path)) is None:
        raise files.Missing(files.NO_SUCH_FILE)
    if (data := objects.BlobReader(repository, MAX_BYTES).read(blob)) is None:
        raise files.Unreadable(files.too_large(MAX_BYTES))
    return files.decode(data)
