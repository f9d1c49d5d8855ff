"""A topic's worktree, changes and cost in the Profiles pane, with the stand-in agent."""

import pytest

from ktw_tui.core.features.profiles import controls
from ktw_tui.tui.monitors import profiles
from tests.driver import workbench
from tests.sessions import OPERATOR
from tests.support import Folder, entry, topic

pytestmark = pytest.mark.anyio


@pytest.fixture(autouse=True)
def quick_rounds(monkeypatch):
    monkeypatch.setattr(profiles, "_TICK_SECONDS", 0.1)


async def test_start_in_a_worktree_review_and_finish(repo, agents):
    repo.write("billing.py", "def refund_cents(x):\n    return int(x)\n")
    reason = entry("Round down", "`refund_cents` rounds down. The bank rejects more.")
    repo.project({"orders": topic("Orders", reason)}).commit()
    async with workbench(repo, (80, 24)) as ui:
        await ui.press("escape", "4")
        await ui.sees("switching: ", "thinking ")
        await ui.press("ctrl+w")
        await ui.sees("Where should the agent on orders work?")
        await ui.press("enter")
        await ui.sees("worktree ktw/orders", "▷ orders")
        agents.say("hello")
        tree = Folder(repo / ".ktw-worktrees/orders")
        tree.write("billing.py", "def refund_cents(x):\n    return round(x)  # [/b]\n")
        agents.spend(12_000)
        await ui.sees("+1 −1 · 12k tokens · cost unknown · context 10.8k", "just now")
        await ui.press("$")
        await ui.sees("Tokens and cost", "12k    1.2k  unknown")
        await ui.press("d")
        await ui.sees("What orders changed", "billing.py · +1 −1 · uncommitted", "Round down")
        await ui.press("J")
        await ui.sees("return round(x)  # [/b]", "The bank rejects")
        await ui.press("[", "ctrl+f")
        await ui.is_told("orders is running")
        await ui.press("x")
        await ui.sees("0 agents running")
        await ui.press("ctrl+f")
        await ui.sees("Finish orders?", "1 uncommitted file", "1 file (+1 −1) into main")
        await ui.press("down", "enter")
        await ui.is_told("Merged orders into main")
    assert "round" in (repo / "billing.py").read_text() and not tree.path.exists()


async def test_discard_and_remove_ask_first(shop, agents):
    controls.start(agents.controller, OPERATOR, "orders", where="worktree")
    controls.stop(agents.controller, OPERATOR, "orders", confirmed=True)
    draft = Folder(shop / ".ktw-worktrees/orders").write("draft.txt", "work\n")
    async with workbench(shop) as ui:
        await ui.press("escape", "4")
        await ui.sees("worktree ktw/orders", "+1 −0")
        await ui.press("ctrl+d")
        await ui.sees("Discard the work of orders?", "1 file (+1 −0) under a git ref")
        await ui.press("enter", "ctrl+k")
        await ui.is_told("orders has work in its worktree")
        assert draft.exists()
        await ui.press("ctrl+d")
        await ui.sees("Discard the work of orders?")
        await ui.press("down", "enter")
        await ui.sees("to restore git worktree add -b orders.restored-1")
        assert not draft.exists()
        await ui.press("enter")
        await ui.sees("orders", but_not="worktree ktw/orders")
        await ui.press("ctrl+k")
        await ui.sees("Forget orders?")
        await ui.press("down", "enter")
        await ui.is_told("Forgot orders")
        await ui.press("+", *"pricse", "enter")
        await ui.sees("Did you mean prices?")
        await ui.press("enter")
        await ui.sees("□ pricse")
    assert agents.controller.overview().statuses == []
