import pytest

from ktw_tui.tui.common.places import Place
from tests.driver import workbench
from tests.support import entry, topic, uid

pytestmark = pytest.mark.anyio


def highlighted(ui):
    colour = ui.app.pane.list.resolve("match").color
    strips = ui.app.screen._compositor.render_strips()
    return {part.text for strip in strips for part in strip if part.style.color == colour}


async def test_results_come_while_typing_with_the_matches_marked(shop):
    async with workbench(shop) as ui:
        await ui.press(*"flo")
        await ui.sees("1 hit ·", "Whole cents", but_not="Polling")
        await ui.reads("Floats round badly.")
        assert highlighted(ui) == {"Floats"}


async def test_keys_typed_in_the_box_are_text(shop):
    async with workbench(shop) as ui:
        await ui.press(*"q2/gey?t")
        assert (ui.app.pane.box.value, ui.app.is_running) == ("q2/gey?t", True)


async def test_without_a_query_it_browses_by_topic(shop):
    async with workbench(shop) as ui:
        await ui.sees("2 topics", "▾ orders", "Whole cents")
        await ui.sees("Webhooks", "superseded 2026")
        await ui.click("▾ orders")
        await ui.press("enter")
        await ui.sees("▸ orders")
        await ui.press("down", "down")
        await ui.selects(uid("Whole cents"))


async def test_an_entry_shows_its_links_history_and_lint_findings(shop):
    shop.write("context/prices.md", topic("P", entry("Whole cents", status="maybe")))
    async with workbench(shop) as ui:
        await ui.search("arrive")
        await ui.reads("Replaces ○ Webhooks superseded Cited by ◆ Retry limit open")
        await ui.reads("Added 2026-01-02 by Test Author")
        await ui.search("cents")
        await ui.reads("⚠ Line 7 E103")
        await ui.sees("1 lint finding")


async def test_a_superseded_hit_names_its_successor_and_the_entry_in_force(shop):
    async with workbench(shop) as ui:
        await ui.search("polling")
        await ui.sees("↳ superseded by Webhooks")
        await ui.reads("Applies now ● Event queue")


async def test_a_link_is_followed_and_back_returns_to_the_same_row(shop):
    async with workbench(shop) as ui:
        await ui.search("queue")
        await ui.press("down")
        await ui.reads("Five tries")
        await ui.press("enter", "n", "enter")
        await ui.selects(uid("Event queue"))
        await ui.press("left_square_bracket")
        await ui.selects(uid("Retry limit"))
        assert ui.app.pane.box.value == "queue"


async def test_one_key_lists_what_needs_a_person(shop):
    waiting = [entry(status, status=status) for status in ("needs-review", "pending-confirmation")]
    shop.write("context/more.md", topic("More", *waiting))
    async with workbench(shop) as ui:
        await ui.press("escape", "w")
        await ui.sees("4 records to review", "Retry limit", "Tax table", but_not="Whole cents")


async def test_a_filter_is_picked_and_taken_off_again(shop):
    async with workbench(shop) as ui:
        for expected in ("status:active ", ""):
            await ui.press("escape", "f")
            await ui.sees("enter add or remove")
            await ui.press("enter")
            await ui.until(lambda: ui.app.pane.listing.query == expected)  # noqa: B023


async def test_enter_takes_the_spelling_that_is_suggested(shop):
    async with workbench(shop) as ui:
        await ui.press(*"webhoosk")
        await ui.sees("Did you mean webhooks?")
        await ui.press("enter")
        await ui.selects(uid("Webhooks"))


async def test_every_hit_can_be_reached_by_scrolling(repo):
    repo.project({"a": topic("A", *(entry(f"Item {n}") for n in range(70)))})
    async with workbench(repo) as ui:
        await ui.search("type:decision")
        for _ in range(8):
            await ui.press("pagedown", "end")
        await ui.selects(uid("Item 69"))


async def test_the_mouse_selects_follows_and_switches(shop):
    async with workbench(shop) as ui:
        await ui.search("status:open,superseded")
        await ui.click("Retry limit")
        await ui.reads("Five tries")
        await ui.click("2 Graph")
        await ui.sees("Graph · up to 2 links")
        assert ui.app.pane.centre == uid("Retry limit")


async def test_an_empty_folder_says_what_to_do_and_fills_by_itself(folder):
    async with workbench(folder) as ui:
        await ui.sees("Nothing to search here yet.", "no git")
        await ui.reads("i Set up this repository for writing records")
        folder.write("docs/decisions/0001-first.md", "# First decision\n")
        await ui.sees("First decision", "1 record")


async def test_hits_fill_the_list_from_the_start_and_after_the_window_grows(repo):
    repo.project({"many": topic("Many", *(entry(f"Thing {n:02}", "Same.") for n in range(40)))})
    async with workbench(repo, start=Place("search", "topic:many")) as ui:
        await ui.sees("Thing 14")
        await ui.pilot.resize_terminal(120, 70)
        await ui.sees("Thing 29")
