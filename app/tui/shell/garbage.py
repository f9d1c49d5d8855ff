"""Collects what closed dialogs and old pages leave, which Python alone does too rarely."""

import gc

SWEEP_SECONDS = 30.0


def _collections() -> int:
    return sum(generation["collections"] for generation in gc.get_stats())


class Sweeper:
    def __init__(self) -> None:
        self._seen = _collections()

    def sweep(self) -> None:
        """Costs nothing at rest: until Python has collected again, little was allocated."""
        if _collections() != self._seen:
            gc.collect()
            self._seen = _collections()
