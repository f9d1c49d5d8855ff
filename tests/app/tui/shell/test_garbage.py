import gc
import weakref

import pytest

from ktw_tui.tui.shell.garbage import Sweeper


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture(autouse=True)
def no_automatic_collection():
    gc.disable()
    yield
    gc.enable()


def test_a_sweep_frees_a_cycle_that_outlived_a_young_collection():
    sweeper, cycle = Sweeper(), Cycle()
    gc.collect(1)
    alive = weakref.ref(cycle)
    del cycle
    sweeper.sweep()
    assert alive() is None


def test_a_sweep_does_no_work_at_rest():
    sweeper = Sweeper()
    gc.collect(0)
    sweeper.sweep()
    alive = weakref.ref(Cycle())
    sweeper.sweep()
    assert alive() is not None
