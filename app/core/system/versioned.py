"""A JSON file that carries its format's version."""

import json
from typing import Self

from pydantic import BaseModel, Field

from . import files
from .errors import BadInput, Invalid
from .git import sparse
from .text import encodable
from .validation import validate_json

FORMAT = 1


class VersionedFile(BaseModel):
    """A stored JSON file. One with a newer `format` than this version knows is refused."""

    format: int = Field(default=FORMAT, le=FORMAT)

    def text(self) -> str:
        return encodable(json.dumps(self.model_dump(), indent=2, ensure_ascii=False)) + "\n"

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            return validate_json(cls, text)
        except Invalid as error:
            raise files.Unreadable(error.reason) from None

    @classmethod
    def read(cls, path: str, within: str) -> Self:
        try:
            return cls.parse(sparse.read_text(path, [within]))
        except files.Unreadable as error:
            raise BadInput(f"{path}: {error}") from None
