"""From code to the entries that explain it."""

from collections.abc import Iterable

from ..errors import BadInput
from ..repo import git
from ..search import catalog
from ..workspace import Workspace
from .reasons import FILE, Ground, Reason, Reasons


def why(workspace: Workspace, target: str) -> Reasons:
    """`target` is PATH, PATH:LINE or SYMBOL. Raises NotFound or BadInput."""
    return _naming(workspace, [workspace.path_from_root(target.partition(":")[0])])


def why_diff(workspace: Workspace, rev: str | None = None) -> Reasons:
    """The reasons behind what has changed since `rev`, or since HEAD. Raises BadInput."""
    options = ("--name-only", "--relative", "-z", "--end-of-options", rev or "HEAD", "--")
    changed = git.run(workspace.project.root, "diff", *options)
    if changed is None:
        raise BadInput(f"git knows no revision {rev or 'HEAD'!r}; name a commit or a branch")
    return _naming(workspace, changed.split("\0")[:-1])


def _naming(workspace: Workspace, paths: Iterable[str]) -> Reasons:
    names = "entry IN (SELECT entry FROM texts WHERE instr(text, ?))"
    return workspace.read(
        lambda db: Reasons(
            [
                Reason(hit, (Ground(FILE, path, 0, path),))
                for path in paths
                for hit in catalog.hits_where(db, names, [path]).values()
            ]
        )
    )
