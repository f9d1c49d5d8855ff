"""Reading LoCoMo: one flat file a conversation, zipped or not, or the single `locomo10.json`."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from ....system.errors import BadInput
from ....system.files import MAX_FILE_BYTES
from ....system.validation import validate_json
from ..reading import decode, read_bytes
from .locomo import ADVERSARIAL, Locomo, LocomoQuestion, LocomoTurn, one_line

_FIX = "give locomo10.zip, its unpacked folder, or locomo10.json"
_DATA_FILE = re.compile(r"(?:(?:conv-)?\d+|locomo\d*)\.json", re.I)
_SESSION = re.compile(r"session_(\d{1,9})")
_MAX_FOLDERS = 5_000


class _Row(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Turn(_Row):
    dia_id: str
    speaker: str
    text: str
    blip_caption: str | None = None


class _Question(_Row):
    question: str
    category: Literal[1, 2, 3, 4, 5]
    evidence: list[str] = []
    answer: str | None = None

    @model_validator(mode="after")
    def _answered(self) -> Self:
        if self.category != ADVERSARIAL and not (self.answer or "").strip():
            raise ValueError("has no answer")
        return self


class _Session(_Row):
    date_time: str
    turns: list[_Turn]


class _Conversation(_Row):
    sample_id: str = ""
    qa: list[_Question]
    sessions: dict[int, _Session]

    @model_validator(mode="before")
    @classmethod
    def _with_sessions(cls, row: Any) -> Any:
        """Some dates have no session, so the sessions are looked for and then their dates."""
        if not (isinstance(row, dict) and isinstance(keys := row.get("conversation", row), dict)):
            return row
        sessions = {
            match[1]: {"turns": turns, "date_time": keys.get(f"{key}_date_time")}
            for key, turns in keys.items()
            if (match := _SESSION.fullmatch(key))
        }
        return row | {"sessions": sessions} if sessions else row


def read_locomo(path: Path) -> Locomo:
    found: dict[str, _Conversation] = {}
    for name, data in _files(path):
        text = decode(data, name)
        if text.lstrip().startswith("["):
            rows = validate_json(list[_Conversation], text, name, fix=_FIX)
        else:
            rows = [validate_json(_Conversation, text, name, fix=_FIX)]
        for row in rows:
            # `26.json` is what the single file calls `conv-26`.
            own = row.sample_id or f"conv-{PurePosixPath(name).stem.removeprefix('conv-')}"
            if own in found:
                raise BadInput(f"{name}: the conversation {own} appears twice; keep one copy")
            found[own] = row
    if not found:
        raise BadInput(f"{path} contains no conversation; {_FIX}")
    ordered = sorted(found.items())
    return Locomo(
        {name: _turns(name, row) for name, row in ordered},
        [_question(name, at, one) for name, row in ordered for at, one in enumerate(row.qa)],
    )


def _turns(name: str, row: _Conversation) -> dict[str, LocomoTurn]:
    turns: dict[str, LocomoTurn] = {}
    for number, session in sorted(row.sessions.items()):
        for one in session.turns:
            if one.dia_id in turns:
                raise BadInput(f"{name} has two turns with the id {one.dia_id}; renumber one")
            image = f" [image: {one.blip_caption}]" if one.blip_caption else ""
            texts = map(one_line, (session.date_time, one.speaker, one.text + image))
            turns[one.dia_id] = LocomoTurn(one.dia_id, number, *texts)
    return turns


def _question(conversation: str, position: int, row: _Question) -> LocomoQuestion:
    text, answer = one_line(row.question), one_line(row.answer or "")
    evidence = tuple(dict.fromkeys(row.evidence))
    return LocomoQuestion(conversation, position, row.category, text, answer, evidence)


def _files(path: Path) -> Iterator[tuple[str, bytes]]:
    if path.is_dir():
        for visited, (folder, _, names) in enumerate(os.walk(path)):
            if visited >= _MAX_FOLDERS:
                raise BadInput(f"{path} has over {_MAX_FOLDERS:,} folders; {_FIX}")
            for name in filter(_DATA_FILE.fullmatch, sorted(names)):
                yield os.path.join(folder, name), read_bytes(Path(folder, name))
    elif (data := read_bytes(path)).startswith(b"PK"):
        yield from _unzipped(path, data)
    else:
        yield str(path), data


def _unzipped(path: Path, data: bytes) -> list[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [
                one
                for one in archive.infolist()
                if _DATA_FILE.fullmatch(PurePosixPath(one.filename).name)
            ]
            if sum(one.file_size for one in members) > MAX_FILE_BYTES:
                raise BadInput(f"{path} unpacks to over {MAX_FILE_BYTES // 1_000_000} MB; {_FIX}")
            return [(f"{path}/{one.filename}", archive.read(one)) for one in members]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise BadInput(f"{path} cannot be unpacked ({error}); download it again") from None
