"""A JSON file that carries its format's version."""

import json
from typing import Self

from pydantic import BaseModel, Field, ValidationError

from . import conflicts, files
from .errors import BadInput
from .git import sparse
from .text import encodable
from .validation import faults_of

FORMAT = 1


class VersionedFile(BaseModel):
    format: int = Field(default=FORMAT, le=FORMAT)

    def text(self) -> str:
        return encodable(json.dumps(self.model_dump(), indent=2, ensure_ascii=False)) + "\n"

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise files.Unreadable(conflicts.error_message(text) or faults_of(error)) from None

    @classmethod
    def read(cls, path: str, within: str) -> Self:
        try:
            return cls.parse(sparse.read_text(path, [within]))
        except files.Unreadable as error:
            raise BadInput(f"{path}: {error}") from None
