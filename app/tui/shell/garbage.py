"""Keeps the workbench's memory down, with a collection that Python makes too rarely."""

import gc

from textual._styles_cache import StylesCache

SWEEP_SECONDS = 30.0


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
