import threading

import pytest

from ktw_tui.tui.recording import recorder
from ktw_tui.tui.shell import base_app
from tests.driver import workbench
from tests.support import uid

pytestmark = pytest.mark.anyio


async def test_a_first_entry_starts_the_project_and_a_refusal_keeps_the_form(folder):
    async with workbench(folder, (80, 24)) as ui:
        ui.burst("escape", "N")
        await ui.sees("create context/README.md", "enter write 5 files")
        ui.burst("enter")
        await ui.sees("New record")
        ui.burst(*"[/b]", "enter")
        await ui.sees("✗ an entry needs a topic", "[/b]")
        ui.burst(*"orders", "up", *"Calm", "enter")
        await ui.sees("create context/orders.md", "+  ## [/b]")
        theirs = folder.write("context/orders.md", "# Theirs\n")
        ui.burst("enter")
        await ui.sees("✗ context/orders.md changed after it was shown")
        ui.burst("escape")
        await ui.sees("New record", "Calm")
        ui.burst("enter")
        await ui.sees("change context/orders.md")
        ui.burst("enter")
        await ui.reads("Reason: Calm")
        assert theirs.read_text().startswith("# Theirs\n\n## [/b]\n")


async def test_what_is_masked_is_said_before_an_entry_is_written(shop):
    async with workbench(shop, (80, 24)) as ui:
        ui.burst("escape", "N")
        await ui.sees("New record")
        ui.burst(*"Keys", "tab", *"DB_PASSWORD=Otter2pw", "tab", *"keys", "enter")
        await ui.sees("1 secret masked: value of DB_PASSWORD in the reason", but_not="Otter2pw")


async def test_a_dead_end_is_recorded_and_supersedes_an_entry(shop):
    handoff = shop.hand_off("prices", dead_ends=["Live rates"])["id"]
    async with workbench(shop) as ui:
        ui.app.recorder.from_dead_end(handoff)
        for sight in ("Live rates lost orders.", "New record from handoff", "+  ## Ruled out"):
            await ui.sees(sight)
            ui.burst("enter")
        await ui.reads("Rejected alternative: Live rates")
        ui.app.recorder.resolve(uid("Whole cents"))
        await ui.sees("Supersede by…")
        ui.burst("enter")
        await ui.sees("What replaces")
        ui.burst(*"rates type:decision", "enter")
        await ui.sees("Supersede “Whole cents” by “Ruled out: Live rates”", "+  **Superseded by:**")
        ui.burst("enter")
        await ui.selects(uid("Whole cents"))
        assert ui.app.workspace.entry(uid("Whole cents")).hit.status == "superseded"


async def test_keys_typed_before_a_dialog_opens_reach_it(shop):
    shop.hand_off("prices")
    async with workbench(shop) as ui:
        await ui.search("cents")
        ui.burst("N", *"quiet hours")
        await ui.sees("New record", "quiet hours")
        ui.burst("escape")
        await ui.sees("Esc again discards", "quiet hours")
        ui.burst("escape", "R", "enter", *"tax")
        await ui.sees("What replaces", "Tax table", but_not="Polling")
        await ui.press("escape")
        await ui.sees("Supersede by…")
        await ui.press("escape", "5")
        await ui.sees("1 handoff")
        ui.burst("Y", *"quite so")
        await ui.sees("quite so")


async def test_keys_are_not_run_as_commands_while_a_dialog_waits_for_the_index(shop, monkeypatch):
    monkeypatch.setattr(base_app, "_DIALOG_SECONDS", 0.05)
    async with workbench(shop) as ui:
        is_free = threading.Event()
        monkeypatch.setattr(recorder, "known_topics", lambda _: is_free.wait(20) and ["orders"])
        ui.burst("escape", "N", *"3q")
        await ui.is_told("The index is busy")
        await ui.catches_up()
        is_free.set()
        await ui.sees("New record")
        assert ui.app.pane.place.pane == "search"
