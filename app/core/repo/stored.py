"""A JSON file that carries its format's version."""

import json
from typing import Self

from pydantic import BaseModel, Field, ValidationError

from ..errors import BadInput
from ..validation import faults_of
from . import files

FORMAT = 1


class Stored(BaseModel):
    format: int = Field(default=FORMAT, le=FORMAT)

    def text(self) -> str:
        text = json.dumps(self.model_dump(), indent=2, ensure_ascii=False)
        return text.encode(errors="replace").decode() + "\n"

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise files.Unreadable(faults_of(error)) from None

    @classmethod
    def read(cls, path: str, within: str) -> Self:
        try:
            return cls.parse(files.decode(files.read(path, [within]).data))
        except files.Unreadable as error:
            raise BadInput(f"{path}: {error}") from None
