import threading

import pytest
from textual.events import Paste

from ktw_tui.tui.recording import recorder
from ktw_tui.tui.shell import base_app
from tests.driver import workbench
from tests.support import entry, topic, uid

pytestmark = pytest.mark.anyio


async def test_a_first_entry_starts_the_project_and_a_refusal_keeps_the_form(folder):
    async with workbench(folder, (80, 24)) as ui:
        ui.burst("escape", "N")
        await ui.sees("create context/README.md", "enter write 5 files")
        ui.burst("enter")
        await ui.sees("New record")
        ui.burst(*"[/b]", "enter")
        await ui.sees("✗ an entry needs a topic", "[/b]")
        ui.burst(*"orders", "up", *"Calm", "ctrl+s")
        await ui.sees("create context/orders.md", "+  ## [/b]")
        theirs = folder.write("context/orders.md", "# Theirs\n")
        ui.burst("enter")
        await ui.sees("✗ context/orders.md changed after it was shown")
        ui.burst("escape")
        await ui.sees("New record", "Calm")
        ui.burst("ctrl+s")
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
        monkeypatch.setattr(recorder, "topics_for_new", lambda _: is_free.wait(20) and ["orders"])
        ui.burst("escape", "N", *"3q")
        await ui.is_told("The index is busy")
        await ui.catches_up()
        is_free.set()
        await ui.sees("New record")
        assert ui.app.pane.place.pane == "search"


async def test_a_line_leads_to_a_form_that_names_its_code_and_keeps_paragraphs(shop):
    shop.write("till.py", "def charge():\n    return 1\n")
    async with workbench(shop, (80, 24)) as ui:
        await ui.search("till.py:2")
        await ui.sees("Press N to record the reason")
        ui.burst("N")
        await ui.sees("New record", "till.py, charge")
        ui.burst(*"Whole cents only", "tab", *"One.", "enter", "enter")
        await ui.sees("similar record", "enter new line")
        ui.app.post_message(Paste("```\r## x\r```"))
        await ui.sees("## x")
        ui.burst("tab", "ctrl+e", "ctrl+u", *"price")
        await ui.sees("did you mean prices?")
        ui.burst("s", *["down"] * 4, "enter")
        await ui.sees("Which record is related?")
        ui.burst(*"tax", "enter")
        await ui.sees("New record", uid("Tax table")[:8])
        ui.burst("ctrl+s")
        await ui.sees("+  ## Whole cents only")
        ui.burst("enter")
        await ui.reads("Whole cents only")
    written = (shop / "context/prices.md").read_text()
    assert "**Reason:** One.\n\n```\n## x\n```\n\n**Code:** `till.py`, `charge`\n" in written
    assert f"— {uid('Tax table')} — as of" in written


async def test_a_record_is_linked_and_given_a_status_with_a_reason(shop):
    async with workbench(shop, (80, 24)) as ui:
        ui.app.recorder.resolve(uid("Whole cents"))
        await ui.sees("Link to…")
        ui.burst("end", "enter", *"tax", "enter")
        await ui.sees("+  **See:**")
        ui.burst("escape")
        await ui.sees("Link to…")
        ui.burst("end", "up", "enter", *"Ask", "ctrl+s")
        await ui.sees("+  **Marked pending-confirmation on")


async def test_a_project_of_decision_records_gets_the_next_one(folder):
    folder.write("doc/adr/0001-poll.md", "# 1. Poll\n\n## Status\n\nAccepted\n\n## Decision\n")
    async with workbench(folder, (80, 24)) as ui:
        ui.burst("escape", "N")
        await ui.sees("New record", "doc/adr")
        ui.burst(*"Push", "tab", *"Fast", "ctrl+s")
        await ui.sees("create doc/adr/0002-push.md", "+  # 2. Push")
        ui.burst("enter")
        await ui.selects("doc/adr/0002-push.md#2-push")


async def test_one_key_mends_a_merge_conflict(repo):
    ours, theirs = entry("Ours"), entry("Theirs")
    marked = f"<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> other\n"
    repo.project({"orders": topic("Orders", marked)})
    async with workbench(repo, (80, 24)) as ui:
        ui.burst("escape", "B")
        await ui.sees("Merge 1 file entry by entry", "-  <<<<<<< HEAD")
        ui.burst("enter")
        await ui.is_told("Done: merge 1 file")
    assert (repo / "context/orders.md").read_text() == topic("Orders", ours, theirs)
