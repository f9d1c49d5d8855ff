"""What a shallow, partial or sparse clone lacks, and the command that fetches the rest."""

import os

from .. import git
from . import objects

_FILTERS = r"^remote\..*\.partialclonefilter$"
UNSHALLOW = "run `git fetch --unshallow`"


def partial_fix(folder: str) -> str:
    """How a partial clone gets all of its history. Empty for any other."""
    listed = git.ask(folder, "config", "--get-regexp", _FILTERS)
    if not listed:
        return ""
    remote = listed.split()[0].removeprefix("remote.").rpartition(".")[0]
    return f"run `git fetch --refetch --no-filter {remote}`"


def is_treeless(folder: str) -> bool:
    """A partial clone that may lack the folders of earlier commits, not only their files."""
    return "tree:" in (git.ask(folder, "config", "--get-regexp", _FILTERS) or "")


def lacks_objects(folder: str) -> bool:
    """Reads all of the history. A clone that has fetched everything still counts as partial."""
    options = ("--objects", "--quiet", "--missing=print", "--ignore-missing")
    return bool(git.run(folder, "rev-list", *options, "HEAD", "--"))


def is_sparse(folder: str) -> bool:
    return git.ask(folder, "config", "--type=bool", "core.sparseCheckout") == "true"


def not_checked_out(folder: str, *pathspecs: str) -> list[str]:
    """The tracked files that a sparse checkout leaves out."""
    if not is_sparse(folder):
        return []
    listed = git.run(folder, "ls-files", "-z", "-t", "--", *pathspecs).split("\0")
    return [record[2:] for record in listed if record.startswith("S ")]


def mailmap_options(top: str) -> tuple[str, ...]:
    """To put before a command that names authors: a sparse checkout may leave .mailmap out."""
    if os.path.exists(os.path.join(top, ".mailmap")) or not is_sparse(top):
        return ()
    blob = objects.blob_at(top, "HEAD", ".mailmap")
    return ("-c", f"mailmap.blob={blob}") if blob and objects.sizes(top, [blob]) else ()


def missing_ignore_revs(top: str) -> list[str]:
    """The missing files that blame.ignoreRevsFile names. Any one of them stops `git blame`."""
    named = git.ask(top, "config", "--type=path", "--get-all", "blame.ignoreRevsFile") or ""
    return [one for one in named.split("\n") if one and not os.path.exists(os.path.join(top, one))]


def explained(folder: str, error: git.GitError) -> str:
    """Git's words, and the fix if the likely cause is a partial clone."""
    try:
        fix = partial_fix(folder) if error.code else ""
    except git.GitError:
        fix = ""
    return f"{error}; this is a partial clone, so {fix}" if fix else str(error)
