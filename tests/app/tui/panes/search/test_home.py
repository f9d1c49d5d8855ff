"""The Search pane with an empty box, and while a first index runs."""

import threading
from contextlib import asynccontextmanager

import pytest

from ktw_tui.core.features.timeline import recent
from ktw_tui.core.index.updating import update, workers
from ktw_tui.core.index.updating.rows import read_batch
from ktw_tui.core.project import layout
from ktw_tui.core.system.tokens import BulkTokeniser
from ktw_tui.tui.common.places import Place
from ktw_tui.tui.panes.search import home
from ktw_tui.tui.shell.app import Workbench
from tests.driver import Driver, workbench
from tests.support import uid

pytestmark = pytest.mark.anyio

COMMENT = "# The queue is drained twice, because a worker may add to it meanwhile.\ndrain()\n"


async def test_it_has_what_is_new_what_waits_and_what_was_read(shop):
    shop.write("drain.py", COMMENT)
    shop.write("vendor/lib/README.md", "# Lib\n\nNot ours.\n")
    shop.commit("Drain twice\n\nOne pass left orders behind.")
    async with workbench(shop) as ui:
        await ui.sees("± Drain twice", "2 records to confirm", "6 records", "1 comment", "▾ orders")
        await ui.sees("1 file skipped")
        assert ui.screen.count("2026-01-02") == 5  # Four records, and their commit.
        await ui.reads("One pass left orders behind.")
        await ui.click("1 file skipped")
        await ui.reads("vendor/ vendored")
        await ui.press("up", "up", "enter")
        await ui.sees("1 hit", "drain.py:1")
        assert ui.app.pane.box.value == "type:comment "
        await ui.press("left_square_bracket")
        await ui.click("2 records to confirm")
        await ui.press("enter")
        await ui.sees("2 records to review ·")


async def test_without_records_it_lists_the_documents_and_follows_new_commits(repo):
    repo.write("GUIDE.md", "# Guide\n\nStart here.\n")
    repo.commit("Write a guide")
    async with workbench(repo, size=(80, 24)) as ui:
        await ui.sees("1 note", "1 commit", "no records", "▾ GUIDE", but_not="Needs your")
        await ui.selects(repo.commit("Say more\n\nReaders were lost."))


async def test_typing_does_not_throw_away_what_is_slow_to_find(shop, monkeypatch):
    calls, may_end, extras = [], threading.Event(), home.extras

    def slow(*arguments):
        calls.append(arguments)
        may_end.wait(20)
        return extras(*arguments)

    monkeypatch.setattr(home, "extras", slow)
    async with workbench(shop) as ui:
        await ui.until(lambda: calls)
        for keys in ("queue", ["ctrl+u"]):
            await ui.press(*keys)
            await ui.sees("hit" if keys == "queue" else "in this repository")
        may_end.set()
        await ui.until(lambda: ui.app.pane.extras.decided)
        await ui.rests()
    assert len(calls) == 1


def test_a_child_process_finds_the_same_recent_records(shop, workspace, monkeypatch):
    opened, stop = workspace(shop), threading.Event()
    here = recent.last_events(opened, stop)
    monkeypatch.setattr(recent, "_MAX_RECORDS_IN_A_THREAD", 0)
    assert recent.last_events(opened, stop) == here != []
    stop.set()
    assert recent.last_events(opened, stop) == []


@asynccontextmanager
async def indexing(folder, monkeypatch, start=None):
    """A workbench whose first index stops before the comments, until the event is set."""
    may_go_on = threading.Event()

    def read(project, batches, listed_at, pause):
        for batch in batches:
            while batch[0].unit.reader == layout.COMMENTS and not may_go_on.is_set():
                pause(0.01)
            yield read_batch(project, batch, listed_at, BulkTokeniser())

    monkeypatch.setattr(update, "_MANY_FILES", 0)
    monkeypatch.setattr(workers, "read_in_parallel", read)
    async with Workbench(str(folder.path), start=start).run_test(size=(120, 40)) as pilot:
        try:
            yield Driver(pilot), may_go_on
        finally:
            may_go_on.set()


async def test_it_can_be_searched_while_it_fills_and_keeps_the_selection(shop, monkeypatch):
    shop.write("drain.py", COMMENT)
    async with indexing(shop, monkeypatch) as (ui, may_go_on):
        await ui.sees("Indexing ", "of 4 files and commits", "still indexing", "6 records")
        await ui.search("drained")
        await ui.sees("No match so far", but_not="Nothing matches")
        await ui.search("drained queue")
        await ui.sees("2 hits so far", but_not="nothing here mentions")
        await ui.press("down")
        await ui.selects(uid("Retry limit"))
        may_go_on.set()
        await ui.sees("3 hits ·", "drain.py:1", "no lint findings", but_not="ndexing")
        assert ui.app.pane.entry == uid("Retry limit")


async def test_a_query_given_at_the_start_ends_on_its_best_hit(shop, monkeypatch):
    shop.write("drain.py", COMMENT)
    async with indexing(shop, monkeypatch, Place("search", "queue drained twice")) as (ui, go_on):
        await ui.sees("2 hits so far")
        go_on.set()
        await ui.reads("a worker may add to it")


async def test_another_pane_works_and_shows_the_progress(shop, monkeypatch):
    shop.write("drain.py", COMMENT)
    async with indexing(shop, monkeypatch, Place("graph", uid("Webhooks"))) as (ui, _):
        await ui.sees("Indexing ", "Event queue")
