"""Reading and writing `samples.jsonl`. A line counts only once it has its newline."""

import codecs
import contextlib
import json
import os
from collections.abc import Container, Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import DecodeError, structs
from msgspec.json import Decoder

from ....system import atomic
from ....system.errors import BadInput
from ..samples import Sample, SampleDetail, SampleScore

_MAX_LINE_BYTES = 10_000_000
# Parsing a batch holds the GIL, so a larger one would delay the workbench's keys.
_BATCH_BYTES = 1_000_000
# A quote within a JSON string is escaped, so no user's text can look like this.
_DETAIL = b',"detail":'
_SCORE = Decoder(SampleScore)
_SAMPLE = Decoder(Sample, dec_hook=lambda _, value: SampleDetail.model_validate(value))
_FAULTS = (DecodeError, ValueError, RecursionError)


class ScoreBatch(NamedTuple):
    """The scores of some consecutive lines, with where each line starts."""

    offsets: list[int]
    scores: list[SampleScore]
    unreadable: int
    end: int


def as_json(sample: Sample) -> dict[str, Any]:
    return structs.asdict(sample) | {"detail": sample.detail.model_dump(exclude_defaults=True)}


def json_line(value: object) -> bytes:
    """In ASCII, without the lone surrogates that a strict parser refuses."""
    whole = json.dumps(value, ensure_ascii=False, allow_nan=False).encode(errors="replace")
    return json.dumps(json.loads(whole), separators=(",", ":")).encode() + b"\n"


def batches(path: str, start: int, *, is_closed: bool) -> Iterator[ScoreBatch]:
    """The lines from `start` on. The last line of a closed file needs no newline."""
    with open(path, "rb", buffering=_BATCH_BYTES) as file:
        file.seek(start)
        is_whole = True
        while is_whole and (lines := file.readlines(_BATCH_BYTES)):
            if not (is_whole := lines[-1].endswith(b"\n") or is_closed):
                lines.pop()
            *offsets, start = accumulate(map(len, lines), initial=start)
            yield _parsed(offsets, lines, start)


def _parsed(offsets: list[int], lines: list[bytes], end: int) -> ScoreBatch:
    with contextlib.suppress(*_FAULTS):
        scores = [_SCORE.decode(line[: line.index(_DETAIL)] + b"}") for line in lines]
        return ScoreBatch(offsets, scores, 0, end)
    found, unreadable = {}, 0
    for offset, line in zip(offsets, lines, strict=True):
        try:
            found[offset] = _SCORE.decode(line.removeprefix(codecs.BOM_UTF8))
        except _FAULTS:
            unreadable += not line.isspace()
    return ScoreBatch(list(found), list(found.values()), unreadable, end)


def sample_at(path: str, offset: int) -> Sample:
    try:
        with open(path, "rb") as file:
            file.seek(offset)
            return _SAMPLE.decode(file.readline(_MAX_LINE_BYTES).removeprefix(codecs.BOM_UTF8))
    except _FAULTS as error:
        raise BadInput(f"{path}: the sample at byte {offset:,} is damaged: {error}") from None
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}") from None


class SampleWriter:
    """Appends samples to a run's `samples.jsonl`."""

    def __init__(self, path: str, end: int) -> None:
        """Drops whatever follows `end`: the half line of a runner that was killed."""
        self._file = open(path, "ab")  # noqa: SIM115
        self._file.truncate(end)

    def add(self, sample: Sample) -> None:
        self._file.write(json_line(as_json(sample)))
        self._file.flush()

    def swap(self, offsets: Container[int], samples: Iterable[Sample], aside: Path) -> None:
        """Moves the lines at these offsets to `aside` and adds the samples, in one step."""
        path, offset = self._file.name, 0
        with (
            atomic.replacing(path, durable=True) as draft,
            open(path, "rb") as old,
            open(draft, "wb") as new,
            open(aside, "ab") as moved,
        ):
            for line in old:
                (moved if offset in offsets else new).write(line)
                offset += len(line)
            new.writelines(json_line(as_json(sample)) for sample in samples)
        self.close()
        self._file = open(path, "ab")  # noqa: SIM115

    def sync(self) -> None:
        os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()
