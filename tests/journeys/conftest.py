import tempfile

import pytest

from tests.journeys.terminal import Terminal
from tests.support import require


@pytest.fixture
def ktw_tui(runtime_folder):
    """Starts the workbench. The runtime folder's fixture ends every server that is named so."""
    require("tmux")

    def start(*arguments, **options):
        return Terminal(f"{tempfile.mkdtemp(dir=runtime_folder)}/user.tmux", *arguments, **options)

    return start
