"""The workspace whose hits say which records are stale. Every search imports this."""

from typing import TYPE_CHECKING

from ...index.workspace import Workspace

if TYPE_CHECKING:
    from ...index.index import Index


class MarkedWorkspace(Workspace):
    """Checks the records after each change to the project, and keeps the result in the index."""

    def _mark(self, index: "Index", state: str) -> None:
        from .check import mark

        mark(self, index, state)
