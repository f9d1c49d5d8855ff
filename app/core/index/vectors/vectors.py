"""The vectors of one state of an index, as a matrix."""

import contextlib
import os
import zipfile
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...system import atomic
from .passages import Passage
from .store import VectorStore

_FILE = "vectors.npz"


class Vectors(NamedTuple):
    """A matrix with one vector for each entry, and the entries' rows."""

    rows: NDArray[np.int64]
    """Ascending."""
    matrix: NDArray[np.float32]
    """An entry without a vector has NaN."""
    missing: int


def gather(wanted: Sequence[Passage], store: VectorStore, width: int) -> Vectors:
    known = store.get({one.key for one in wanted})
    blank = np.full(width, np.nan, np.float16).tobytes()
    found = [known.get(one.key, blank) for one in wanted]
    return Vectors(
        np.array([one.row for one in wanted], np.int64),
        np.frombuffer(b"".join(found), np.float16).reshape(-1, width).astype(np.float32),
        sum(one is blank for one in found),
    )


def save(folder: str, stamp: str, vectors: Vectors) -> None:
    """Whole ones only. Hashing every entry again would take half of a query's second."""
    path = os.path.join(folder, _FILE)
    with contextlib.suppress(OSError), atomic.replacing(path) as draft, open(draft, "wb") as file:
        np.savez(file, stamp=np.array(stamp), rows=vectors.rows, matrix=vectors.matrix)


def load(folder: str, stamp: str) -> Vectors | None:
    try:
        with np.load(os.path.join(folder, _FILE)) as saved:
            if saved["stamp"] == stamp:
                return Vectors(saved["rows"], saved["matrix"], missing=0)
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        pass
    return None
