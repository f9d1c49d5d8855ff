"""Loading every entry of a project, to make questions and other indexes from."""

from ....index.index import Index
from ....index.lookup.catalog import EntryText
from ....index.workspace import Workspace
from ....model.entry import HANDOFF, NOTE, RECORD, Hit
from ....system.errors import BadInput


def documents_of(workspace: Workspace) -> list[EntryText]:
    """Those that `ktw index` lists, in the order of their files."""
    if documents := workspace.index.texts():
        return documents
    raise _no_entries(workspace, "Keep the Why topics, decision records or Markdown notes")


def all_documents_of(workspace: Workspace) -> list[EntryText]:
    """With notes, comments and commits."""
    if documents := workspace.index.searched_texts():
        return documents
    raise _no_entries(workspace, "records, documents, comments or commits")


def is_listed(hit: Hit, index: Index) -> bool:
    """Whether `ktw index` lists it."""
    return hit.kind in (RECORD, HANDOFF) or (hit.kind == NOTE and index.lists_notes)


def _no_entries(workspace: Workspace, wanted: str) -> BadInput:
    root = workspace.project.root
    return BadInput(f"{root} has no entries; run this in a repository with {wanted}")
