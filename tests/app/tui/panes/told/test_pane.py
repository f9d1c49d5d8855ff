import pytest

from ktw_tui.core.features.hooks import history, refreshing
from ktw_tui.core.features.hooks.building.build import build_now
from tests.driver import workbench
from tests.hooked import LIMIT, QUEUE, REASON, Session, shop
from tests.support import entry, topic

pytestmark = pytest.mark.anyio


async def test_it_shows_answers_as_they_come_and_mutes_a_link(repo, monkeypatch):
    monkeypatch.delenv("KTW_HOOKS")
    monkeypatch.setattr(refreshing, "_start", (builds := []).append)
    build_now(root := str(shop(repo).path))
    async with workbench(repo) as ui:
        await ui.press("escape", "ctrl+l")
        await ui.sees("No agent has been told anything yet", "ktw setup")
        await ui.press("Q", "v")
        assert REASON in Session(repo, session_id="[/x]\x1b[2J").edit()
        await ui.sees("Refused an edit", QUEUE, "src/orders.py", "session [/x]", "same edit")
        assert "\x1b" not in ui.screen
        Session(repo).read("src/retry.py")
        await ui.sees("2 answers", LIMIT, "recorded reasons for")
        await ui.press("down", "Q")
        await ui.sees("1 muted", "Unmute it")
        assert Session(repo).edit() == ""
        await ui.press("*")
        await ui.sees("everywhere")
        await ui.until(lambda: [one.file for one in history.muted(root)] == [""])
        await ui.press("Q")
        await ui.sees("2 answers", but_not="1 muted")
        assert REASON in Session(repo).edit()
        await ui.press("v")
        await ui.sees("def deliver_order")
        await ui.press("[")
        await ui.sees("3 answers")
        await ui.press("enter")
        await ui.until(lambda: ui.app.pane.place.pane == "search")
        await ui.sees(QUEUE, "Direct calls")

        assert not builds
        repo.write("context/more.md", topic("More", entry("A new rule")))
        ui.app.monitor.refresh()
        await ui.until(lambda: builds)
