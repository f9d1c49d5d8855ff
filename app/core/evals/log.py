"""`samples.jsonl`. A line counts once it has its newline, so a kill leaves no half sample."""

import codecs
import os
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from ..errors import BadInput
from ..validation import faults_of
from .samples import Sample, Score
from .stored import json_line

MAX_LINE_BYTES = 10_000_000
# Parsing a batch holds the interpreter, and with it the keys of the workbench.
_BATCH_BYTES = 1_000_000
# A quote within a JSON string is escaped, so no user's text can look like this.
_DETAIL = b',"detail":'
_SCORES, _SAMPLE = TypeAdapter(list[Score]), TypeAdapter(Sample)


class Batch(NamedTuple):
    offsets: list[int]
    scores: list[Score]
    unreadable: int
    end: int


def as_line(sample: Sample) -> bytes:
    fields = {name: value for name, value in sample.items() if name != "detail"}
    return json_line(fields | {"detail": sample["detail"].model_dump(exclude_defaults=True)})


def batches(path: str, start: int, *, is_closed: bool) -> Iterator[Batch]:
    """The lines from `start` on. The last line of a closed file needs no newline."""
    with open(path, "rb", buffering=_BATCH_BYTES) as file:
        file.seek(start)
        while lines := file.readlines(_BATCH_BYTES):
            is_last = not lines[-1].endswith(b"\n")
            offsets, heads = [], []
            for line in lines[:-1] if is_last and not is_closed else lines:
                if (cut := line.find(_DETAIL)) > 0 or not line.isspace():
                    offsets.append(start)
                    heads.append(line[:cut] + b"}" if cut > 0 else line)
                start += len(line)
            yield _parsed(offsets, heads, start)
            if is_last:
                return


def _parsed(offsets: list[int], heads: list[bytes], end: int) -> Batch:
    if len(scores := _scores(b",".join(heads))) == len(heads):
        return Batch(offsets, scores, 0, end)
    each = (_scores(head.removeprefix(codecs.BOM_UTF8)) for head in heads)
    found = {at: one[0] for at, one in zip(offsets, each, strict=True) if len(one) == 1}
    return Batch(list(found), list(found.values()), len(heads) - len(found), end)


def _scores(heads: bytes) -> list[Score]:
    try:
        return _SCORES.validate_json(b"[" + heads + b"]")
    except ValidationError:
        return []


def sample_at(path: str, offset: int) -> Sample:
    try:
        with open(path, "rb") as file:
            file.seek(offset)
            line = file.readline(MAX_LINE_BYTES)
        return _SAMPLE.validate_json(line.removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        raise BadInput(f"{path}: a sample cannot be read: {faults_of(error)}") from None
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}") from None


class Appender:
    def __init__(self, path: str, end: int) -> None:
        """Drops whatever follows `end`: the half line of a runner that was killed."""
        self._file = open(path, "ab")  # noqa: SIM115
        self._file.truncate(end)

    def add(self, sample: Sample) -> None:
        self._file.write(as_line(sample))
        self._file.flush()

    def sync(self) -> None:
        os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()
