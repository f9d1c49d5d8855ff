import threading

import pytest

from ktw_tui.core.index.workspace import Workspace
from tests.driver import workbench
from tests.support import uid

pytestmark = pytest.mark.anyio


async def test_code_leads_to_its_reasons_and_back(shop):
    source = f"RATE = 1\n\n# {uid('Whole cents')[:8]}\ndef total():\n    return 1\n"
    shop.write("src/pay.py", source)
    shop.write("tests/pay.py", "")
    shop.commit()
    async with workbench(shop) as ui:
        ui.burst(*"pay.py:5")
        await ui.sees("2 files have this name", "tests/pay.py:5")
        ui.burst("enter")
        await ui.sees("2 reasons for this code", "Whole cents", "← cited at src/pay.py:3")
        await ui.reads("Code src/pay.py:3 cites this entry")
        await ui.click("src/pay.py:3 cites")
        await ui.is_told(f"{shop.path}/src/pay.py:3")
        ui.burst("/", "ctrl+u", *"why:--diff", "enter")
        await ui.sees("0 reasons for these changes", "nothing has changed")
        shop.write("src/pay.py", source.replace("return 1", "return 0.01"))
        ui.app.monitor.refresh()
        await ui.sees("1 reason for these changes", "Whole cents")
        ui.burst("d")
        await ui.sees("Uncommitted changes", "Hunk 1 of 1")


async def test_slow_refinement_holds_up_no_key_and_keeps_the_selection(shop, monkeypatch):
    """The pane's part alone: the stand-in ranking reverses the hits, when it is let."""
    find, started, released = Workspace.find, threading.Event(), threading.Event()
    built = threading.Event()
    monkeypatch.setattr("ktw_tui.tui.panes.search.query_pane._BUILDER_DELAY", 0.05)

    def ranked(workspace, text, *, rank="bm25", **options):
        results = find(workspace, text, **options)
        if rank != "hybrid":
            return results
        started.set()
        released.wait(20)
        lacking = "some" if text == "floats" and not built.is_set() else ""
        return results._replace(hits=results.hits[::-1], lacks_vectors=lacking)

    monkeypatch.setattr(Workspace, "find", ranked)
    monkeypatch.setattr(Workspace, "has_embeddings", True)
    async with workbench(shop) as ui:
        ui.burst(*"floats")
        await ui.until(started.is_set)
        ui.burst("ctrl+u", *"queue", "down")
        await ui.sees("2 hits ·")
        await ui.selects(uid("Retry limit"))
        released.set()
        await ui.sees("2 hits · with semantic search")
        assert ui.app.pane.list.rows[0].key == ui.app.pane.list.key
        assert ui.app.pane.entry == uid("Retry limit")
        ui.burst("ctrl+u", *"floats")
        await ui.sees("1 hit · semantic search still indexing")
        built.set()
        await ui.sees("1 hit · with semantic search")
