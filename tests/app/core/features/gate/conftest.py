import pytest

from ktw_tui.core.features.gate.loader import RuleLoader
from tests.support import write_rules


@pytest.fixture
def built_in(tmp_path):
    return RuleLoader(str(tmp_path)).current()


@pytest.fixture
def rules_of(folder):
    return lambda *rows: RuleLoader(str(write_rules(folder, *rows).path)).current()
