"""Changes on disk reach the open panes with no command."""

import asyncio

import pytest

from tests.driver import workbench
from tests.support import Folder, config, entry, topic, uid

pytestmark = pytest.mark.anyio

CENTS, TAX = entry("Whole cents", "Integers only."), entry("Tax table")


async def test_an_edit_and_a_deletion_show_and_keep_the_selection(shop):
    async with workbench(shop) as ui:
        await ui.search("type:decision,constraint")
        await ui.press("end", "up")
        await ui.reads("Floats round badly.")
        shop.write("context/prices.md", topic("Prices", entry("Discounts"), CENTS, TAX))
        (shop / "context/orders.md").unlink()
        await ui.sees("3 hits", "Discounts", "2 changed files", but_not="Polling")
        await ui.reads("Integers only.")
        assert ui.app.pane.entry == uid("Whole cents")


async def test_a_commit_shows_in_the_status_bar_and_the_history(shop):
    shop.write("context/prices.md", topic("Prices", CENTS))
    async with workbench(shop) as ui:
        await ui.search("cents")
        await ui.reads("Uncommitted changes")
        commit = shop.commit("Shorten")
        await ui.sees(f"main {commit[:7]} ·")
        await ui.reads("(Shorten)")


async def test_the_selection_outlives_a_branch_that_lacks_it(shop):
    shop.git("checkout", "-qb", "lean")
    shop.write("context/prices.md", topic("Prices", TAX))
    shop.commit()
    shop.git("checkout", "-q", "main")
    async with workbench(shop) as ui:
        await ui.press("escape", "end", "up")
        await ui.selects(uid("Whole cents"))
        shop.git("checkout", "-q", "lean")
        await ui.sees(" lean ", "5 records", but_not="Whole cents")
        shop.git("checkout", "-q", "main")
        await ui.selects(uid("Whole cents"))


async def test_a_branch_switch_shows_in_a_linked_worktree(shop, tmp_path):
    shop.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Folder(tmp_path / "linked")
    async with workbench(linked) as ui:
        await ui.sees("no lint findings")
        linked.git("checkout", "-qb", "elsewhere")
        await ui.sees(" elsewhere ")


async def test_the_graph_follows_a_new_link_and_the_loss_of_its_entry(shop):
    async with workbench(shop) as ui:
        await ui.search("cents")
        await ui.press("g")
        await ui.sees("This entry has no links")
        shop.write("context/new.md", topic("New", entry("Rounding", see=[uid("Whole cents")])))
        await ui.sees("cited by ─ ● Rounding")
        (shop / "context/prices.md").unlink()
        await ui.sees("no longer", "exists.")


async def test_the_graph_keeps_a_record_whose_title_is_edited(repo):
    repo.write("adr/0001-a.md", "# Use a queue\n\nIt is slow.\n")
    async with workbench(repo) as ui:
        await ui.search("queue")
        await ui.press("g")
        await ui.sees("Graph · up to")
        repo.write("adr/0001-a.md", "# Use two queues\n\nIt is slow.\n")
        await ui.selects("adr/0001-a.md#use-two-queues")


async def test_a_file_that_turns_bad_is_named_and_the_rest_stays(shop):
    async with workbench(shop) as ui:
        shop.write("context/prices.md", b"caf\xe9")
        await ui.is_told("context/prices.md: skipped: not UTF-8")
        await ui.sees("4 records", "1 warning")
        await ui.press("escape", "exclamation_mark")
        await ui.sees("Warnings and lint findings", "save it as UTF-8")


async def test_config_that_breaks_is_named_and_search_resumes_once_it_is_mended(shop):
    async with workbench(shop) as ui:
        await ui.search("cents")
        shop.write(".keep-the-why", config(context="../outside"))
        await ui.sees("Failed", but_not="Whole cents")
        assert "'../outside' is outside" in ui.app.monitor.state.error
        shop.write(".keep-the-why", config())
        await ui.sees("Whole cents", "6 records")


async def test_eight_commands_and_edits_run_beside_the_open_workbench(shop):
    def write_and_find(number):
        shop.write(f"context/t{number}.md", topic("T", entry(f"Item{number}")))
        if number % 4 == 0:
            shop.json("cache", "--rebuild")
        return shop.json("find", f"item{number}")["total"]

    async with workbench(shop) as ui:
        found = await asyncio.gather(*(asyncio.to_thread(write_and_find, n) for n in range(8)))
        assert found == [1] * 8
        await ui.sees("14 records", "10 topics")
