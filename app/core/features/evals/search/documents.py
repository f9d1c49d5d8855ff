"""Loading every entry of a project, to make questions and other indexes from."""

from ....index.lookup.catalog import EntryText
from ....index.workspace import Workspace
from ....system.errors import BadInput


def documents_of(workspace: Workspace) -> list[EntryText]:
    """In the order of their files."""
    if documents := workspace.index.texts():
        return documents
    raise BadInput(
        f"{workspace.project.root} has no entries; run this in a repository with Keep the Why "
        "topics, decision records or Markdown notes"
    )
