import pytest

from tests.driver import workbench
from tests.support import entry, topic, uid

pytestmark = pytest.mark.anyio


async def draw(ui, title):
    await ui.search(uid(title)[:8])
    await ui.press("g")
    await centred_on(ui, title)


async def centred_on(ui, title):
    await ui.until(lambda: any(f" {title} " in line and "▌│" in line for line in ui.lines))


async def test_neighbours_are_drawn_with_labelled_edges_to_the_depth_asked(shop):
    async with workbench(shop) as ui:
        await draw(ui, "Event queue")
        await ui.sees("replaces ─ ○ Webhooks", "replaces ─ ○ Polling", "cited by ─ ◆ Retry limit")
        await ui.press("minus")
        await ui.sees("1 link away", "1 more link", but_not="replaces ─ ○ Polling")
        await ui.press("plus")
        await ui.sees("2 links away", "replaces ─ ○ Polling")


async def test_the_graph_is_walked_by_keyboard_with_back_and_forward(shop):
    async with workbench(shop) as ui:
        await draw(ui, "Event queue")
        await ui.press("up", "enter")
        await centred_on(ui, "Webhooks")
        await ui.press("left_square_bracket")
        await ui.until(lambda: ui.app.pane.centre == uid("Event queue"))
        await ui.selects(uid("Webhooks"))
        await ui.press("right_square_bracket")
        await centred_on(ui, "Webhooks")
        await ui.press("left_square_bracket", "left_square_bracket")
        await ui.sees("1 hit ·")


async def test_the_supersede_chain_leads_to_the_current_decision(shop):
    async with workbench(shop) as ui:
        await draw(ui, "Polling")
        await ui.sees("What replaced it", "✓ current")
        await ui.press("I")
        await centred_on(ui, "Event queue")


async def test_a_chain_is_read_in_order_with_its_flags(shop):
    async with workbench(shop) as ui:
        await draw(ui, "Webhooks")
        await ui.press("end")
        await ui.reads("4. Retry limit")
        text = ui.app.pane.reader.text
        steps = ["Ask each", "They call", "rests on inferred evidence", "Orders arrive", "⚠ open"]
        assert sorted(steps, key=text.index) == steps


async def test_with_nothing_selected_it_lists_the_projects_chains(shop):
    async with workbench(shop) as ui:
        await ui.press("escape", "2")
        await ui.sees("Chains of decisions", "1. ○ Polling")


async def test_the_overview_leads_to_a_topics_backlinks_and_on_to_an_entry(repo):
    storage = topic("Storage", entry("Locks"), entry("Writes"))
    repo.project({"storage": storage, "sync": topic("S", entry("Sync", "As in storage.md."))})
    async with workbench(repo) as ui:
        await ui.press("escape", "2")
        await ui.sees("3 records in 2 topics", "# storage", "1 backlink")
        await ui.press("enter")
        await ui.sees("Backlinks", "mentioned by ─ ● Sync")
        await ui.press("end", "enter")
        await centred_on(ui, "Sync")
        await ui.sees("mentions ─ # storage")


async def test_a_missing_target_a_self_link_a_cycle_and_an_external_link_are_drawn(repo):
    links = [uid("Gone"), uid("Knot"), uid("Loop"), f"https://example.org/x — {uid('Far')}"]
    repo.project({"a": topic("A", entry("Knot", see=links), entry("Loop", see=[uid("Knot")]))})
    async with workbench(repo) as ui:
        await draw(ui, "Knot")
        await ui.sees("not found: ", "↻ itself", "↻ cycle", "external: https://example.org/x")
