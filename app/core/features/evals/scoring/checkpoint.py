"""A checksummed cache of the totals of `samples.jsonl`, so that a long run opens quickly."""

import contextlib
import zlib
from pathlib import Path

from msgspec import DecodeError, Struct, msgpack

from ..... import __version__
from ....system import atomic
from ..samples import SampleRef
from ..storage.run import EvalRun
from .tally import Tally

CHECKPOINT = "checkpoint"
CHECKPOINT_EVERY = 5_000
_CHUNK_BYTES = 1 << 20


class Checkpoint(Struct):
    """The totals of `samples.jsonl` up to the byte `end`."""

    end: int
    skipped: int
    refs: list[SampleRef]
    tally: Tally


def save(run: EvalRun, checkpoint: Checkpoint) -> None:
    with contextlib.suppress(OSError), atomic.replacing(run.folder / CHECKPOINT) as draft:
        Path(draft).write_bytes(msgpack.encode((_checksum(run, checkpoint.end), checkpoint)))


def load(run: EvalRun) -> Checkpoint | None:
    try:
        saved = (run.folder / CHECKPOINT).read_bytes()
        checksum, checkpoint = msgpack.decode(saved, type=tuple[str, Checkpoint])
        return checkpoint if checksum == _checksum(run, checkpoint.end) else None
    except (OSError, DecodeError):
        return None


def _checksum(run: EvalRun, end: int) -> str:
    checksum = 0
    with open(run.samples, "rb", buffering=0) as file:
        for start in range(0, end, _CHUNK_BYTES):
            checksum = zlib.crc32(file.read(min(end - start, _CHUNK_BYTES)), checksum)
    return f"{__version__} {checksum}"
