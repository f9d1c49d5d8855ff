"""Asking a workspace for an entry's neighbourhood, or for all its chains of links."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from ...index.index import Index
from ...index.workspace import Workspace
from .graph import Graph
from .neighbourhood import Neighbourhood, Thoughts, neighbourhood, project_thoughts

_GRAPHS: WeakKeyDictionary[Index, tuple[str, Graph]] = WeakKeyDictionary()


def neighbourhood_of(
    workspace: Workspace,
    name: str,
    *,
    directions: Sequence[str] = ("up", "down"),
    depth: int | None = None,
    limit: int | None = None,
    whole_thoughts: bool = False,
) -> Neighbourhood:
    """Thoughts stay within `depth` and `limit`, unless they are asked for whole."""
    index, path = workspace.index, workspace.path_from_root(name)
    return index.at_once(
        lambda: neighbourhood(
            _graph(index),
            index.get(name, path).hit,
            index.hits,
            directions=directions,
            depth=depth,
            limit=limit,
            whole_thoughts=whole_thoughts,
        )
    )


def thoughts_of(workspace: Workspace) -> Thoughts:
    index = workspace.index
    return index.at_once(lambda: project_thoughts(_graph(index), index.hits))


def _graph(index: Index) -> Graph:
    key, known = index.key, _GRAPHS.get(index)
    if known is None or known[0] != key:
        known = _GRAPHS[index] = key, Graph(index.links())
    return known[1]
