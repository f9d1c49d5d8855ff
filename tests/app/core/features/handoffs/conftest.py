import pytest

from ktw_tui.core.features.handoffs.archive import Archive
from ktw_tui.core.features.handoffs.writing import HandoffLabels, write_handoff
from tests.support import payload


@pytest.fixture
def archive(repo, workspace):
    return Archive(workspace(repo))


@pytest.fixture
def add(archive):
    """Writes a handoff, and returns its id."""

    def write(topic="orders", after=None, **fields):
        return write_handoff(archive, payload(**fields), HandoffLabels(topic, after=after)).id

    return write
