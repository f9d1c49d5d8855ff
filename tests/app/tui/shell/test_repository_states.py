"""Every pane, wherever a repository may be and whatever its texts hold."""

import pytest

from ktw_tui.core.features.profiles.controller import ProfileController
from ktw_tui.tui.common.places import Place, topic_place
from ktw_tui.tui.specs.table import TABS
from tests.driver import workbench
from tests.sessions import pin
from tests.stub_eval import finished
from tests.support import Folder, entry, topic, uid, write_rules

pytestmark = pytest.mark.anyio

ODD = "[/tmp/x] [WIP] list[str] :key:"
ESCAPE = "\x1b]0;title\x07\x1b[31m\x9b2J\u202e"
SEEN = {
    "search": "Tax table",
    "graph": "Chains of decisions",
    "gate": "Test cases",
    "profiles": "switching: dry-run",
    "handoffs": "No handoffs here yet",
    "evals": "No runs yet",
}


def worktree(shop, place):
    shop.git("worktree", "add", "-q", "--detach", place)
    return "(detached)"


def shallow_clone(shop, place):
    shop.commit()
    shop.git("clone", "-q", "--depth", "1", shop.path.as_uri(), place)
    return "main"


def no_commits(shop, place):
    Folder(place).init().git("--work-tree=.", f"--git-dir={shop / '.git'}", "checkout", "--", ".")
    return "no commits"


@pytest.mark.parametrize("make", [worktree, shallow_clone, no_commits])
async def test_every_pane_works_in(shop, tmp_path, make):
    place = tmp_path / "my café [1]"
    state = make(shop, place)
    async with workbench(Folder(place)) as ui:
        for at, pane in enumerate(TABS, start=1):
            await ui.press("escape", str(at))
            await ui.sees(SEEN[pane], state, "my café [1]")


async def test_a_merge_conflict_is_named_until_it_is_resolved(shop):
    def set_status(status):
        shop.write("context/prices.md", topic("Prices", entry("Whole cents", status=status)))

    async with workbench(shop, start=Place("search", "cents")) as ui:
        await ui.sees("● active")
        ours = (shop / "context/prices.md").read_text()
        sides = "<<<<<<< HEAD\n**Status:** active\n=======\n**Status:** open\n>>>>>>> side"
        shop.write("context/prices.md", ours.replace("**Status:** active", sides, 1))
        await ui.sees("≠ in-conflict")
        await ui.is_told("merge conflict")
        ui.app.clear_notifications()
        set_status("open")
        await ui.sees("◆ open", but_not="in-conflict")


async def test_two_workbenches_see_each_others_writes_and_one_switches(shop):
    shop.hand_off()
    async with (
        workbench(shop, start=Place("handoffs")) as first,
        workbench(shop, start=Place("handoffs")) as second,
    ):
        await second.sees("unreviewed")
        await first.sees("unreviewed")
        await first.press("Y", "enter")
        await second.sees("✓ approved")
        boards = [ui.app.profiles for ui in (first, second)]
        await first.until(lambda: all(one.snapshot.is_loaded for one in boards))
        assert sorted(one.snapshot.is_acting for one in boards) == [False, True]


async def test_text_stays_text_in_the_other_panes_and_the_palette(shop):
    name = "[WIP] list[str]"
    shop.hand_off(name, goal=ODD + ESCAPE, current_state=ESCAPE, dead_ends=[ODD + ESCAPE])
    write_rules(shop, checks=[f'proofread | proofread | "{ODD}{ESCAPE}"'])
    pin(ProfileController(str(shop.path)), name, thinking="high")
    run = finished(shop, ["correct"], cells=[ODD + ESCAPE]).manifest.id
    async with workbench(shop, size=(170, 50)) as ui:

        async def shows(*texts):
            await ui.sees(*texts)
            assert not set("\x1b\x07\x9b\u202e") & set(ui.screen + ui.toasts)

        for place, text in [
            (Place("gate", "send for review"), ODD),
            (Place("profiles", name), f"─ {name} ─"),
            (Place("evals"), ODD),
            (Place("evals", run), f"─ {ODD}"),
            (topic_place(name), f"✗  {ODD}"),
            (Place("handoffs"), f"│ {ODD}"),
        ]:
            await ui.app.navigator.go(place)
            await shows(text)
        for keys, text in [("Y", f"Approve: {ODD}"), ("N", "Record a dead end"), ("f", name)]:
            await ui.press(keys)
            await shows(text)
            await ui.press("escape")
        await ui.press("ctrl+p", *"[wip")
        await shows(f"# {name}", f"½ {ODD}")


async def test_the_code_of_an_entry_is_one_key_away(shop, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor")
    for name in ("a.py", "b.py"):
        shop.write(name, f"x = 1\n# see {uid('Whole cents')}\n")
    async with workbench(shop, start=Place("search", "cents")) as ui:
        await ui.selects(uid("Whole cents"))
        await ui.press("O")
        await ui.sees("Code that this entry explains", "a.py:2 cites this entry")
        await ui.press("down", "enter")
        await ui.is_told("b.py:2")
