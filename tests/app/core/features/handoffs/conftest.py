import pytest

from ktw_tui.core.features.handoffs.store import HandoffStore
from ktw_tui.core.features.handoffs.writing import HandoffLabels, write_handoff
from tests.support import payload


@pytest.fixture
def store(repo, workspace):
    return HandoffStore(workspace(repo))


@pytest.fixture
def add(store):
    """Writes a handoff, and returns its id."""

    def write(topic="orders", after=None, **fields):
        return write_handoff(store, payload(**fields), HandoffLabels(topic, after=after)).id

    return write
