"""Computing and counting a project's vectors. NumPy is imported only if it is installed."""

from typing import TYPE_CHECKING

from . import locations, model
from .store import VectorStore

if TYPE_CHECKING:
    from ..workspace import Workspace
    from .ranking import VectorRanker


def embed_all(workspace: "Workspace", progress: model.Progress = lambda _: None) -> None:
    """Get the model, and compute every vector that is missing."""
    model.ensure(progress)
    from . import builder

    builder.build(workspace.index.passages(), progress)


def count_vectors(workspace: "Workspace") -> int | None:
    """The entries that have one; None without embeddings."""
    if not locations.is_ready():
        return None
    keys = [one.key for one in workspace.index.passages()]
    return sum(map(VectorStore().get(set(keys)).__contains__, keys))


def vector_ranker(workspace: "Workspace", earlier: "VectorRanker | None") -> "VectorRanker":
    """`earlier` is kept, with its vectors in memory, unless the project has moved."""
    model.ensure(lambda _: None)
    from . import builder
    from .ranking import VectorRanker

    root, folder = workspace.project.root, workspace.cache_folder
    if earlier and earlier.folder == folder:
        return earlier
    return VectorRanker(folder, lambda: builder.detach(root))
