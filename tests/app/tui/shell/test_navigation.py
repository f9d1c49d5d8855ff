"""What joins the panes: links, the history, the palette, the queue and the last place."""

import gc
import json

import pytest
from textual._styles_cache import StylesCache

from ktw_tui.tui.common.places import Place
from ktw_tui.tui.shell.garbage import Sweeper
from tests.driver import workbench
from tests.stub_eval import finished
from tests.support import payload, uid

pytestmark = pytest.mark.anyio


@pytest.fixture
def handed_off(shop):
    """Two handoffs on orders. The second names an entry by its short id, and a commit."""
    shop.hand_off("orders", **payload(dead_ends=["Fast polling"], goal="Stop losing orders"))
    state = f"See {uid('Event queue')[:8]}, since deadbeef."
    shop.hand_off("orders", **payload(goal="Park poison messages", current_state=state))
    return shop


async def test_one_history_leads_back_through_every_pane(handed_off):
    async with workbench(handed_off) as ui:
        await ui.search("cents")
        await ui.press("5", "U")
        await ui.sees("2 handoffs · unreviewed")
        await ui.click(uid("Event queue")[:8])
        await ui.reads("Orders arrive through a queue")
        await ui.press("g", "3", "escape")
        await ui.sees("Verdict")
        trail = ["Graph · up to", "1 hit", "2 handoffs · unreviewed", "Floats round badly"]
        for seen in trail:
            await ui.press("[")
            await ui.sees(seen)
        for seen in [*trail[-2::-1], "Verdict"]:
            await ui.press("]")
            await ui.sees(seen)


async def test_a_hash_that_names_nothing_is_no_link(handed_off):
    async with workbench(handed_off, start=Place("handoffs")) as ui:
        await ui.reads("since deadbeef")
        assert f"entry:{uid('Event queue')}" in ui.links
        assert not [link for link in ui.links if "deadbeef" in link]


async def test_the_palette_reaches_everything_even_in_a_burst(handed_off):
    run = finished(handed_off, ["correct"]).manifest.id
    async with workbench(handed_off) as ui:
        for typed, seen in [
            ("whole cen", "Floats round badly"),
            ("prices", "# prices"),
            ("stop losing", "handoff 1 of 2 in a series"),
            (run[:6], f"Run {run[:8]}"),
            ("show the contract", "+ add a field"),
        ]:
            ui.burst("ctrl+p", *typed, "enter")
            await ui.sees(seen, but_not="enter choose")


async def test_another_panes_action_never_runs_on_a_row_that_was_not_chosen(handed_off):
    async with workbench(handed_off) as ui:
        ui.burst("ctrl+p", *"approve", "enter")
        await ui.is_told("select a row, then press Y")
        await ui.sees("2 handoffs", but_not="Approve:")


async def test_a_topics_overview_holds_its_pin_session_handoff_and_dead_ends(handed_off, agents):
    agents.start(thinking="high")
    async with workbench(handed_off) as ui:
        await ui.search("webhooks")
        await ui.press("o")
        for text in ("thinking high)", "Session ▷ idle", "Park poison messages", "Fast polling"):
            await ui.reads(text)
        await ui.reads("Entries 4 ○ Polling")
        await ui.press("enter", "enter", "enter")
        await ui.sees("1 agent running")
        await ui.press("o")
        await ui.sees("# orders")


async def test_one_key_goes_round_all_that_waits(handed_off):
    async with workbench(handed_off) as ui:
        await ui.sees("2 handoffs, 2 records to review (w)")
        await ui.press("escape", "w")
        await ui.sees("2 handoffs · unreviewed")
        await ui.press("Y", "enter")
        await ui.sees("1 handoff · unreviewed", "1 handoff, 2 records to review")
        await ui.press("w")
        await ui.sees("2 records to review ·")
        await ui.press("w")
        await ui.sees("1 handoff · unreviewed")


async def test_the_last_place_is_restored_unless_another_is_asked_for(handed_off):
    async with workbench(handed_off) as ui:
        await ui.press("escape", "5", "U")
        await ui.sees("2 handoffs · unreviewed")
        await ui.press("down")
    async with workbench(handed_off) as ui:
        await ui.sees("2 handoffs · unreviewed", "handoff 1 of 2 in a series")
    async with workbench(handed_off, start=Place("search", "cents")) as ui:
        await ui.selects(uid("Whole cents"))
    async with workbench(handed_off) as ui:
        await ui.selects(uid("Whole cents"))
        await ui.press(*"tax")
        await ui.selects(uid("Tax table"))


@pytest.mark.parametrize(
    ("stored", "seen"),
    [(["nowhere", "", "", None], "2 topics"), (["graph", "gone", "", None], "no longer exists")],
)
async def test_a_place_that_is_no_more_does_not_stop_the_start(shop, private_home, stored, seen):
    async with workbench(shop):
        pass
    (place,) = private_home.glob("state/ktw/places/*.json")
    place.write_text(json.dumps({"place": stored}))
    async with workbench(shop) as ui:
        await ui.sees(seen)


async def test_a_remapped_key_acts_and_is_named_everywhere(shop, private_home):
    config = private_home / "config/ktw/config.toml"
    config.parent.mkdir(parents=True)
    config.write_text('[keys]\ngraph = ["Ctrl+O", ","]\nstart = "B"\ndown = "J"\n')
    async with workbench(shop) as ui:
        await ui.search("queue")
        await ui.sees("^o graph")
        await ui.press("g", "j", "J")
        await ui.selects(uid("Retry limit"))
        assert ui.app.pane.place.pane == "search"
        await ui.press(",")
        await ui.sees("Graph · up to")
        await ui.press("6")
        await ui.reads("B Start a run")
    config.write_text('[keys]\npalette = ["ctrl+k", "f2"]\nnext-link = "ctrl+n"\n')
    async with workbench(shop, start=Place("search", "retry")) as ui:
        await ui.reads("Five tries")
        await ui.press("/")
        await ui.sees("f2 palette")  # The box takes ctrl+k.
        await ui.press("escape", "enter")
        await ui.click("^n next link")
        await ui.until(lambda: ui.app.focused._selected)
    config.write_text('[keys]\ngraph = "q"\nquit = "q"\n')
    async with workbench(shop, start=Place("search", "queue")) as ui:
        await ui.is_told("q would be both graph and quit")
        await ui.sees("g graph")


async def test_a_key_that_the_user_chose_is_not_taken_by_a_newer_action(shop, private_home):
    config = private_home / "config/ktw/config.toml"
    config.parent.mkdir(parents=True)
    config.write_text('[keys]\ngraph = "F"\n')
    async with workbench(shop) as ui:
        await ui.search("queue")
        await ui.sees("F graph", "c commits", but_not="folder")
        await ui.press("F")
        await ui.sees("Graph · up to")


async def test_a_pane_that_was_left_does_not_take_the_focus_back(shop):
    async with workbench(shop) as ui:
        await ui.press("escape", "3", "escape", "1")
        await ui.search("webhooks")
        ui.burst("enter", "3")
        await ui.until(lambda: ui.app.pane.place.pane == "gate")
        await ui.rests()
        assert ui.app.pane in ui.app.focused.ancestors


async def test_a_closed_dialog_leaves_none_of_its_painted_lines(shop):
    async def caches_after(openings):
        for _ in range(openings):
            await ui.press("ctrl+p")
            await ui.rests()
            await ui.press("escape")
        await ui.rests()
        gc.collect(0)
        sweeper.sweep()
        return sum(isinstance(one, StylesCache) for one in gc.get_objects())

    sweeper = Sweeper()
    async with workbench(shop) as ui:
        assert await caches_after(2) >= await caches_after(4)
