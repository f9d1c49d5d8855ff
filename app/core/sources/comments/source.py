"""Comments and docstrings."""

from typing import ClassVar

from ...model.entry import COMMENT, Parsed
from ...project import layout
from ...project.project import Project
from ...system import files
from ..file_source import FileSource, file_unit
from ..source import Unit
from .languages import has_comments


class CommentSource(FileSource):
    """The comments of every file in a language whose comment syntax is known."""

    READERS: ClassVar = {layout.COMMENTS: COMMENT}
    MAX_BYTES = files.MAX_CODE_BYTES
    IS_QUIET = True
    NEEDS_CHECKOUT = True

    def claim(self, project: Project, path: str) -> Unit | None:
        if not (project.config.comments and has_comments(path)):
            return None
        return file_unit(project, path, layout.COMMENTS, layout.owner(project, path))

    def decode(self, data: bytes) -> str:
        """One byte of Latin-1 in a header should not cost the other comments. Lines are git's."""
        return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")

    def parse(self, reader: str, text: str, path: str) -> Parsed:
        from .reading import parse_comments

        return parse_comments(text, path)
