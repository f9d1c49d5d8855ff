"""Computing the vectors that are missing. One builder runs at a time, for all projects."""

import contextlib
import os
import time
from collections.abc import Sequence

import numpy as np

from ...system import processes
from ...system.lock import Lock, wait_until
from . import locations
from .encoder import Encoder
from .model import Progress
from .passages import Passage
from .store import VectorStore

_SAVE_EVERY = 16
_WAIT_SECONDS, _STALLED_SECONDS = 0.5, 120


def lock() -> Lock:
    return Lock(locations.path("builder.lock"))


def missing(store: VectorStore, wanted: Sequence[Passage]) -> list[Passage]:
    by_key = {one.key: one for one in wanted}
    known = store.get(by_key)
    return [one for key, one in by_key.items() if key not in known]


def compute(encoder: Encoder, store: VectorStore, some: Sequence[Passage]) -> None:
    store.put({one.key: encoder.encode(one.text).astype(np.float16).tobytes() for one in some})


def fill(wanted: Sequence[Passage], progress: Progress, *, threads: int) -> None:
    """The caller holds the lock. What is saved stays, so it may be ended at any time."""
    store = VectorStore()
    if todo := missing(store, wanted):
        store.prune()
        encoder = Encoder(locations.folder(), threads=threads)
        for at in range(0, len(todo), _SAVE_EVERY):
            progress(f"embedding entries: {at:,} of {len(todo):,}")
            compute(encoder, store, todo[at : at + _SAVE_EVERY])


def build(wanted: Sequence[Passage], progress: Progress) -> None:
    """In the foreground, on every core."""
    own = lock()

    def makes_progress() -> bool:
        time.sleep(_WAIT_SECONDS)
        return own.take() or len(missing(VectorStore(), wanted)) < len(todo)

    try:
        while (todo := missing(VectorStore(), wanted)) and not own.take():
            progress(
                f"waiting for another ktw that is computing vectors: {len(todo):,} entries left"
            )
            wait_until(makes_progress, "the vectors, which are being built", _STALLED_SECONDS)
        fill(todo, progress, threads=0)
    finally:
        own.release()


def detach(root: str) -> None:
    """Unless a builder is at work already."""
    own = lock()
    with contextlib.suppress(OSError), own.held(wait=False) as is_free:
        if is_free:
            processes.detach("ktw_tui.core.index.background", root, own, os.sep)
