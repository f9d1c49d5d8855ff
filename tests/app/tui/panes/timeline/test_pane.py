import pytest

from ktw_tui.tui.common.places import Place
from tests.driver import workbench

pytestmark = pytest.mark.anyio

BODY = "A lost call loses an order, and nobody notices until the customer writes."


async def test_events_are_read_filtered_and_part_of_the_history(shop):
    shop.git("tag", "v1")
    shop.commit(f"pay: charge [b]once\n\n{BODY}", author="Ann")
    async with workbench(shop, (80, 24)) as ui:
        await ui.press("escape", "T")
        await ui.sees(
            "Timeline · 9 events", "▌1 Search", "January 2026", "Ann: 1 event", "5 decided"
        )
        await ui.press("down")
        await ui.sees("pay: charge [b]once", "Decided 2026-01-03 by Ann", "P save as record")
        await ui.press("@")
        await ui.sees("1 event · author:Ann", but_not="Test Author")
        await ui.press("[", "r")
        await ui.sees("8 events · type:record", but_not="charge")
        ui.burst("f", *"prices", "enter")
        await ui.sees("2 events · type:record topic:prices")
        ui.burst("f", *"nonsense", "enter")
        await ui.sees("'nonsense' is not a date or revision")
        ui.burst("f", "enter")
        await ui.sees("Timeline · 9 events")
        ui.burst("f", *"v1", "enter")
        await ui.sees("1 event · since:v1")
        shop.commit(f"Later\n\n{BODY}")
        await ui.sees("2 events · since:v1")
    async with workbench(shop) as ui:
        await ui.sees("2 events · since:v1")
        await ui.press("1")
        assert ui.app.pane.place.pane == "search"


async def test_the_palette_leads_there_from_another_pane(folder):
    async with workbench(folder, start=Place("graph")) as ui:
        ui.burst("ctrl+p", *"timeline", "enter")
        await ui.sees("No events.", "not a git repository")


async def test_one_key_starts_a_project_and_drafts_a_record(repo):
    repo.write("pay.py", "a = 1\n")
    commit = repo.commit(f"pay: charge once\n\n{BODY}\n\nTwice is worse.")
    async with workbench(repo, (80, 24), start=Place("search", commit)) as ui:
        await ui.selects(commit)
        ui.burst("escape", "P")
        await ui.sees("create context/README.md")
        ui.burst("enter")
        await ui.sees("New record from commit", "Charge once", "  pay.py", "enter see the diff")
        ui.burst("!", "enter")
        await ui.sees("create context/pay.md")
        ui.burst("enter")
        await ui.sees("Done: add “Charge once!”")
        assert f"{BODY}\n\nTwice is worse." in (repo / "context/pay.md").read_text()
        await ui.sees("context/pay.md:3")
        ui.app.call_later(ui.app.navigator.go, Place("search", commit))
        await ui.selects(commit)
        ui.burst("escape", "P")
        await ui.is_told("This entry records it already")
