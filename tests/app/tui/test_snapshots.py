"""Pictures of the real app. `make snapshots` records them again."""

import pytest

from ktw_tui.tui.app import Workbench
from ktw_tui.tui.panes import search
from tests.driver import Driver

SENTENCE = "ready to build in whole cents, decided, tests not done"


@pytest.mark.parametrize(
    ("query", "keys", "last", "size"),
    [
        pytest.param("", [], "4 entries", (120, 30), id="browse"),
        pytest.param("why a queue", [], "added 2026", (120, 30), id="search"),
        pytest.param("why a queue", ["t"], "added 2026", (80, 24), id="search-light-narrow"),
        pytest.param("webhooks", ["g"], "added 2026", (120, 30), id="graph"),
        pytest.param("webhooks", ["g"], "added 2026", (80, 24), id="graph-narrow"),
        pytest.param("webhooks", ["g", "t", "end"], "4 entries, o", (120, 30), id="thought-light"),
        pytest.param("", ["3", *SENTENCE, "escape"], "Whole cents", (120, 30), id="gate"),
        pytest.param("", ["t", "3", *"step back"], "rules: minimal", (80, 24), id="gate-narrow"),
    ],
)
def test_picture(shop, snap_compare, monkeypatch, query, keys, last, size):
    monkeypatch.setattr(search, "perf_counter", lambda: 0.0)

    async def drive(pilot):
        ui = Driver(pilot)
        await ui.sees("lint 0")
        await ui.search(query)
        await ui.press(*keys)
        await ui.sees(last)
        await pilot.app.workers.wait_for_complete()

    assert snap_compare(Workbench(str(shop.path)), terminal_size=size, run_before=drive)
