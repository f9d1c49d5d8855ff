"""Keeps the workbench's memory down: one heap, and a collection that Python makes too rarely."""

import ctypes
import gc

from textual._styles_cache import StylesCache

SWEEP_SECONDS = 30.0
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """glibc gives each thread a heap, and each then keeps the memory of its largest job."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def _collections() -> int:
    return sum(generation["collections"] for generation in gc.get_stats())


class Sweeper:
    """Runs a full garbage collection, unless the app was idle since the last one."""

    def __init__(self) -> None:
        self._seen = _collections()

    def sweep(self) -> None:
        if _collections() != self._seen:
            # This cache keeps 1,024 closed widgets' painted lines, and has no public switch.
            StylesCache.get_inner_outer.cache_clear()
            gc.collect()
            self._seen = _collections()
