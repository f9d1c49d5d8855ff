import pytest
from textual.widgets import TextArea

from ktw_tui.core.system.lock import folder_locked
from tests.driver import workbench
from tests.support import entry, topic

pytestmark = pytest.mark.anyio


@pytest.fixture
def chain(shop):
    """Start forks into Left and Right. Prices is another topic's."""
    start = shop.hand_off(goal="Start", status="blocked", dead_ends=["Poll the supplier"])["id"]
    shop.commit("Add the queue")
    shop.hand_off(goal="Left", dead_ends=["Send a fax"])
    shop.hand_off("prices", goal="Prices", status="done", dead_ends=["Use floats"])
    shop.hand_off("orders", "--after", start, goal="Right", risk={"level": ["high"]})
    return shop


async def shows(ui, title):
    await ui.until(lambda: ui.app.pane.reader.text.startswith(title))


async def test_stepping_along_a_chain_with_its_changes_commits_and_dead_ends(chain):
    async with workbench(chain) as ui:
        await ui.press("escape", "5")
        await ui.sees("4 handoffs", "2 follow-ups", "← earlier")
        await ui.reads("Risk level: - high")
        for key, title in (("left", "Start"), ("right", "Left"), ("right", "Right")):
            await ui.press(key)
            await shows(ui, title)
        await ui.press("right")
        await ui.is_told("No later handoff is linked to this one.")
        await ui.press("d")
        await ui.reads("Add the queue Test Author")
        await ui.reads("Status − blocked + partial")
        await ui.press("Z")
        await ui.sees("2 dead ends", "Send a fax", "Poll the supplier", but_not="Use floats")


async def test_a_next_step_is_tried_while_it_is_typed(chain):
    chain.write("context/x.md", topic("X", entry("Push", "**Rejected alternative:** polling.")))
    async with workbench(chain) as ui:
        await ui.press("escape", "5", "slash", *"polling the")
        await ui.sees("≈ Possible dead end", "≈  Poll the supplier", "polling  rejected by Push")
        await ui.press(*" suppliers")
        await ui.sees("✗ Ruled out", "Poll the supplier lost orders.")
        await ui.press("enter", "n", "enter")
        await shows(ui, "Start")
        await ui.press("slash", *"use floats")
        await ui.sees("Ruled out in another topic", "in prices")
        await ui.press("escape", "slash", *"zebra")
        await ui.sees("✓ Clear")


async def test_a_dead_end_is_retracted_with_a_reason(chain):
    async with workbench(chain) as ui:
        await ui.press("escape", "5")
        await shows(ui, "Right")
        await ui.press("left")
        await shows(ui, "Start")
        await ui.press("ctrl+x")
        await ui.sees("Which dead end no longer holds?", "Send a fax")
        await ui.press("enter")
        await ui.sees("Retract: Poll the supplier")
        await ui.press("enter")
        await ui.sees("give a reason")
        await ui.press(*"[ok]", "enter")
        await ui.sees("Poll the supplier (retracted)", "[ok]")
        await ui.press("Z")
        await ui.sees("1 dead end", "Send a fax")


async def test_filters_and_reviews(chain):
    async with workbench(chain) as ui:
        await ui.press("escape", "5", "f")
        await ui.sees("[ ] orders")
        await ui.press("end", "up", "enter")
        await ui.sees("3 handoffs · orders")
        await ui.press("U", "X")
        await ui.sees("Request changes to: Right")
        await ui.press(*"Say [why]", "enter")
        await ui.sees("2 handoffs · orders · unreviewed")
        await shows(ui, "Left")
        await ui.press("Y")
        await ui.sees("Approve: Left")
        await ui.press("enter")
        await ui.sees("1 handoff · orders")
        await ui.press("U")
        await ui.sees("✓ approved", "✗ needs changes")
        await ui.reads("Say [why]")


async def test_a_review_says_what_it_masked(chain):
    async with workbench(chain) as ui:
        await ui.press("escape", "5")
        await ui.sees("4 handoffs")
        await ui.press("X")
        await ui.sees("Request changes to: Right")
        ui.burst(*"DB_PASSWORD=Otter2pw", "enter")
        await ui.is_told("1 secret masked: value of DB_PASSWORD in the note")
        await ui.reads("DB_PASSWORD=[masked]")


async def test_a_review_that_waits_for_a_lock_says_so(chain):
    async with workbench(chain) as ui:
        await ui.press("escape", "5")
        await ui.sees("4 handoffs")
        await ui.press("Y")
        await ui.sees("Approve: Right")
        with folder_locked(str(chain.path)):
            ui.burst("enter")
            await ui.is_told("for the lock on")
        await ui.sees("✓ approved")


async def test_a_new_handoff_appears_and_a_corrupt_one_is_named(shop):
    async with workbench(shop) as ui:
        await ui.press("escape", "5")
        await ui.sees("No handoffs here yet.")
        first = shop.hand_off(goal="First")["id"]
        await shows(ui, "First")
        shop.hand_off(goal="[/x] list[str]\x1b[2J")
        shop.write(".ktw/handoffs/bad.json", "{")
        await ui.sees("2 handoffs", "[/x] list[str]", "1 warning")
        await ui.is_told(".ktw/handoffs/bad.json")
        assert (ui.app.pane.entry, "\x1b" in ui.screen) == (first, False)


async def test_a_field_is_added_and_a_refused_one_keeps_its_text(shop):
    async with workbench(shop) as ui:
        await ui.press("escape", "5")
        await ui.run("contract")
        await ui.sees("current_state", "+ add a field")
        await ui.press("plus")
        await ui.sees("New field")
        field = ui.app.screen.query_one(TextArea)
        field.text = "key: goal\nsemantics: How risky.\nshape: {type: string}"
        await ui.press("ctrl+s")
        await ui.sees("'goal' is taken", "semantics: How risky.")
        field.text = field.text.replace("goal", "risk")
        await ui.press("ctrl+s")
        await ui.sees("optional", "How risky.", but_not="New field")
    assert shop.json("contract")["rows"][-1]["key"] == "risk"


async def test_a_markdown_handoff_is_found_in_search_and_its_linked_document_opens(shop):
    shop.write("ledger/done.md", "---\nkind: ledger\n---\n# Landed\nAll of it shipped.\n")
    shop.write(
        "handoffs/a.md", "---\nsuperseded_by: ledger/done\n---\n# Zeppelin\n- [x] a\n- [ ] b\n"
    )
    async with workbench(shop) as ui:
        await ui.search("zeppelin")
        await ui.click("Open in Handoffs")
        await ui.sees("1 of 2 tasks done", "¶ ledger/done.md")
        await ui.press("right")
        await ui.reads("All of it shipped.")
        await ui.press("left")
        await ui.selects("handoffs/a.md")
