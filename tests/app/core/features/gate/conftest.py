import pytest

from ktw_tui.core.features.gate.rulebook import Rulebook
from tests.support import write_rules


@pytest.fixture
def built_in(tmp_path):
    return Rulebook(str(tmp_path)).current()


@pytest.fixture
def rules_of(folder):
    return lambda *rows: Rulebook(str(write_rules(folder, *rows).path)).current()
