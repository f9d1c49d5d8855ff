"""The real agents, offline, in a worktree that ktw made."""

import json
import sys

import pytest

from ktw_tui.core.agents.table import AGENT_IDS
from tests.offline import run_offline


@pytest.mark.parametrize("framework", AGENT_IDS)
def test_it_asks_for_no_more_trust_and_resumes_there_from_the_main_checkout(tmp_path, framework):
    command = [sys.executable, "-B", "-m", "tests.live_worktrees", framework]
    code, output, errors, requests = run_offline(tmp_path, command, ["Understood."], also=["env"])
    assert code == 0, errors
    tree = str(tmp_path / "project/.ktw-worktrees/orders")
    assert json.loads(output) == ["resume", tree, tree]
    sent = map(json.dumps, requests)
    assert any("blue queue" in one and "Second question" in one for one in sent)
