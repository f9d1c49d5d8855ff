"""What a command may ask of the front end that runs it."""

import contextlib
import os
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from ..core.system.errors import BadInput
from .reply import Reply

if TYPE_CHECKING:
    from ..core.index.workspace import Workspace


class Context:
    """Where a command runs. This one has nobody to ask, as suits a pane or an agent."""

    is_shell = False
    """Whether it is the command line."""
    named_folder: str | None = None
    """What -C named, if it was given."""
    as_json = False
    can_ask = False
    """Whether a person is there to answer."""
    width = 0
    """That of the terminal in which a person reads the output, or 0 if a program reads it."""

    def __init__(self, folder: str, workspace: "Workspace | None" = None) -> None:
        self.folder, self._workspace = folder, workspace

    @property
    def workspace(self) -> "Workspace":
        """It checks the working tree at its first use, and again on `refresh` or `held`."""
        if self._workspace is None:
            # `ktw gate` starts without it.
            from ..core.features.stale.marks import MarkedWorkspace

            self._workspace = MarkedWorkspace(
                self.folder, watched=True, progress=self.index_progress
            )
        return self._workspace

    @cached_property
    def root(self) -> str:
        from ..core.project.loading import load_project

        return (self._workspace.project if self._workspace else load_project(self.folder)).root

    def local_path(self, path: str) -> str:
        """From a path below the root to one that opens from the current folder."""
        return os.path.relpath(os.path.join(self.root, path))

    def given_path(self, name: str) -> str:
        """A path that the user gave, which starts from the folder that -C names."""
        return os.path.abspath(os.path.join(self.folder, name))

    def read_file(self, name: str, limit: int, *, errors: str = "strict") -> str:
        """A file that the user named. On the command line, `-` is standard input."""
        label = file_label(name)
        try:
            with open(self._source(name), "rb", closefd=name != "-") as file:
                is_too_long = name != "-" and os.fstat(file.fileno()).st_size > limit
                data = b"" if is_too_long else file.read(limit + 1)
            if is_too_long or len(data) > limit:
                raise BadInput(f"{label} is over {limit:,} bytes; send less")
            return data.decode("utf-8-sig", errors).replace("\r\n", "\n")
        except OSError as error:
            raise BadInput(f"{label} cannot be read: {error.strerror}") from None
        except UnicodeDecodeError:
            raise BadInput(f"{label} is not UTF-8; save it as UTF-8") from None

    def _source(self, name: str) -> str | int:
        if name == "-":
            raise BadInput("there is no standard input here; name a file")
        return os.path.join(self.folder, name)

    def show(self, reply: Reply) -> None:
        """For what cannot wait until the end, such as a diff before a question."""

    def note(self, message: str) -> None:
        """For a note that cannot wait until the end."""

    def agrees(self, question: str) -> bool:
        return False

    @contextlib.contextmanager
    def progress(self) -> Iterator[Callable[[str], None]]:
        """Gives a function that says how far a long step is."""
        yield lambda _: None

    def index_progress(self, done: int, total: int) -> None:
        pass


def file_label(name: str) -> str:
    return "standard input" if name == "-" else name
