"""Computing and counting a project's vectors. NumPy is imported only if it is installed."""

from .vectors import locations, model
from .vectors.store import VectorStore
from .workspace import Workspace


def embed_all(workspace: Workspace, progress: model.Progress = lambda _: None) -> None:
    """Get the model, and compute every vector that is missing."""
    model.ensure(progress)
    from .vectors import builder

    builder.build(workspace.index.passages(), progress)


def count_vectors(workspace: Workspace) -> int | None:
    """The entries that have one; None without embeddings."""
    if not locations.is_ready():
        return None
    keys = [one.key for one in workspace.index.passages()]
    return sum(map(VectorStore().get(set(keys)).__contains__, keys))
