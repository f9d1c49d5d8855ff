"""An error in one pane leaves the others working."""

import asyncio
from pathlib import Path

import pytest
from textual.widgets._toast import Toast

from ktw_tui.tui.common import errors
from ktw_tui.tui.panes.graph import pane as graph
from ktw_tui.tui.panes.graph.pane import GraphPane
from ktw_tui.tui.panes.profiles.dialogs import ActionRunner
from ktw_tui.widgets.dialogs import TextDialog
from ktw_tui.widgets.prompt import PromptDialog
from ktw_tui.widgets.row_list import RowList
from tests.driver import workbench
from tests.support import entry, topic

pytestmark = pytest.mark.anyio


def bug(*_, **__):
    raise ZeroDivisionError("[/a] bug")


async def test_a_pane_fails_alone_wherever_its_bug_is_and_opens_again(shop, monkeypatch):
    paint = RowList.render_line

    def bad_paint(self, y):
        return bug() if isinstance(self.parent, GraphPane) else paint(self, y)

    def edit():
        shop.write("context/new.md", topic("New", entry("Another")))

    async with workbench(shop, may_fail=True) as ui:
        for owner, name, broken, provoke in [
            (GraphPane, "__init__", bug, None),
            (GraphPane, "go", bug, None),
            (RowList, "render_line", bad_paint, None),
            (GraphPane, "project_changed", bug, edit),
            (graph, "Go", bug, lambda: ui.burst("down", "enter")),
        ]:
            await ui.search("webhooks")
            if provoke:
                await ui.press("g")
                await ui.sees("What replaced it")
            with monkeypatch.context() as patch:
                patch.setattr(owner, name, broken)
                provoke() if provoke else await ui.press("g")
                await ui.sees("Graph failed", "ZeroDivisionError('[/a] bug')", " records · ")
                await ui.press("1")
                await ui.sees("They call us.")
        await ui.press("[")
        await ui.sees("Chains of decisions")
    assert "in bug" in Path(errors.report_path()).read_text()


async def test_a_bug_in_an_action_or_a_dialog_leaves_the_pane(shop, monkeypatch):
    monkeypatch.setattr(GraphPane, "action_deepen", bug)
    monkeypatch.setattr(TextDialog, "on_mount", bug)
    async with workbench(shop, may_fail=True) as ui:
        await ui.press("escape", "2")
        for key in "+?":
            ui.app.clear_notifications()
            ui.burst(key)
            await ui.is_told("ZeroDivisionError")
            await ui.until(lambda: len(ui.app.screen_stack) == 1)
        await ui.press("1")
        await ui.sees("2 topics")


async def test_a_notice_that_expires_while_its_toast_is_made_does_not_freeze_the_app(shop):
    async with workbench(shop) as ui:
        ui.app.notify("Soon gone")
        await ui.is_told("Soon gone")
        (notice,) = ui.app._notifications
        notice.raised_at -= 60
        assert Toast(notice)._timeout > 0
        assert not list(ui.app._notifications)


async def test_a_text_that_cannot_be_laid_out_leaves_a_trace(shop):
    class Unprintable:
        __rich_console__ = bug

    async with workbench(shop, may_fail=True) as ui:
        ui.app.push_screen(TextDialog("Odd", [Unprintable()]))
        await ui.sees("Cannot be shown")
        await ui.is_told(errors.report_path())


async def test_a_bug_in_a_profile_action_is_told(shop):
    async with workbench(shop, may_fail=True) as ui:
        ActionRunner(ui.app, ui.app.profiles).run(bug)
        await ui.is_told("ZeroDivisionError")


async def test_a_prompt_may_be_closed_while_it_saves(shop):
    async def submit(_):
        await ui.until(lambda: not prompt.is_active)
        return ""

    async with workbench(shop) as ui:
        await ui.app.push_screen(prompt := PromptDialog("Note", "", submit))
        saving = asyncio.create_task(prompt.action_submit())
        await ui.press("escape")
        await saving
        await ui.sees("2 topics", but_not="Note")
