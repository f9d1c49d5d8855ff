"""Pictures of the real app. `make snapshots` records them again."""

import json
from types import SimpleNamespace

import pytest

from ktw_tui.core.features.evals.running import starting
from ktw_tui.tui.panes.file import code_list
from ktw_tui.tui.panes.search import listings as search_listings
from ktw_tui.tui.shell.app import Workbench
from tests.driver import Driver
from tests.stub_eval import finished
from tests.support import payload, uid

SENTENCE = "ready to build in whole cents, decided, tests not done"


@pytest.mark.parametrize(
    ("query", "keys", "last", "size"),
    [
        pytest.param("", [], "added 2026", (120, 30), id="browse"),
        pytest.param("type:commit", [], "keep-the-why (new)", (120, 30), id="commit"),
        pytest.param("why a queue", [], "2 links · added", (120, 30), id="search"),
        pytest.param("why a queue", ["t"], "2 links · added", (80, 24), id="search-light-narrow"),
        pytest.param("webhooks", ["g"], "2 links · added", (120, 30), id="graph"),
        pytest.param("webhooks", ["g"], "2 links · added", (80, 24), id="graph-narrow"),
        pytest.param("webhooks", ["g", "t", "end"], "4 entries, o", (120, 30), id="thought-light"),
        pytest.param("", ["3", *SENTENCE, "escape"], "Whole cents", (120, 30), id="gate"),
        pytest.param(
            "", ["t", "3", *"step back"], "using the built-in rules", (80, 24), id="gate-narrow"
        ),
    ],
)
def test_picture(shop, snap_compare, monkeypatch, query, keys, last, size):
    monkeypatch.setattr(search_listings, "perf_counter", lambda: 0.0)

    async def drive(pilot):
        ui = Driver(pilot)
        await ui.sees("no lint findings", "▌ ● Tax table")
        await ui.search(query)
        await ui.press(*keys)
        await ui.sees(last)
        await ui.rests()

    assert snap_compare(Workbench(str(shop.path)), terminal_size=size, run_before=drive)


@pytest.mark.parametrize(
    ("keys", "last", "size"),
    [
        pytest.param([*"pay.py:3", "enter", "v"], "Reason: a lost", (120, 30), id="file"),
        pytest.param(["escape", "T"], "By author", (120, 30), id="timeline"),
        pytest.param(
            ["escape", "t", "T", "down"], "while the bank", (80, 24), id="event-light-narrow"
        ),
    ],
)
def test_picture_of_history(shop, snap_compare, monkeypatch, keys, last, size):
    monkeypatch.setattr(code_list, "time", SimpleNamespace(time=lambda: 1_770_000_000))
    shop.write("pay.py", "# The bank hangs up after a minute.\ndef queue():\n    return 45\n")
    shop.commit("Take payments")
    shop.write("pay.py", (shop / "pay.py").read_text() + "\n\nRETRIES = 5\n")
    body = "Three tries lost orders at night, while the bank was closing its books."
    shop.commit(f"Retry more\n\n{body}", author="Night Shift")

    async def drive(pilot):
        ui = Driver(pilot)
        await ui.sees("no lint findings", "▌ ")
        await ui.press(*keys)
        await ui.sees(last)
        await ui.rests()

    assert snap_compare(Workbench(str(shop.path)), terminal_size=size, run_before=drive)


@pytest.mark.parametrize(
    ("keys", "last", "size"),
    [
        pytest.param(["left"], "handoff 1 of 2 in a series", (120, 30), id="handoff"),
        pytest.param(["t", "d"], "fields changed", (80, 24), id="changes-light-narrow"),
        pytest.param(["slash", *"polling"], "1 exact match · 1 similar", (120, 30), id="next-step"),
    ],
)
def test_picture_of_handoffs(shop, snap_compare, keys, last, size):
    ids = [uid("first"), uid("second")]
    payloads = [
        payload(dead_ends=["Polling"], status="blocked"),
        payload(dead_ends=["Fast polling"]),
    ]
    for day, (own, before, fields) in enumerate(zip(ids, [None, ids[0]], payloads, strict=True)):
        stored = {"id": own, "topic": "orders", "predecessor": before, "payload": fields}
        stored["created_at"] = f"2026-01-0{day + 3}T09:30:00Z"
        shop.write(f".ktw/handoffs/2026-01/{own}.json", json.dumps(stored))

    async def drive(pilot):
        ui = Driver(pilot)
        await ui.sees("no lint findings")
        await ui.press("escape", "5", *keys)
        await ui.sees(last)
        await ui.rests()

    assert snap_compare(Workbench(str(shop.path)), terminal_size=size, run_before=drive)


@pytest.mark.parametrize(
    ("keys", "last", "size"),
    [
        pytest.param([], "Done: hello", (120, 36), id="session"),
        pytest.param(["t", "ctrl+g"], "Switch now", (80, 24), id="prompt-light-narrow"),
        pytest.param(["A", "down"], "enter save", (80, 24), id="editor-narrow"),
    ],
)
def test_picture_of_profiles(shop, agents, snap_compare, keys, last, size):
    agents.start()
    agents.say("hello")
    agents.say("hang")
    agents.pin(framework="codex", thinking="high")

    async def drive(pilot):
        ui = Driver(pilot)
        await ui.sees("Switch orders now?")
        await ui.press("escape", "4")
        await ui.sees("the default agent" if size[0] > 100 else "Would switch", "older history")
        await ui.press(*keys)
        await ui.sees(last, "no lint findings")
        await ui.rests()

    assert snap_compare(Workbench(str(shop.path)), terminal_size=size, run_before=drive)


@pytest.mark.parametrize(
    ("keys", "last", "size"),
    [
        pytest.param([], "Running mean of recall", (120, 36), id="run"),
        pytest.param(["t", "enter", "end"], "8 of 8", (80, 24), id="sample-light-narrow"),
    ],
)
def test_picture_of_evals(shop, snap_compare, monkeypatch, keys, last, size):
    monkeypatch.setattr(starting, "now", lambda: "2026-01-03T09:30:00Z")
    monkeypatch.setattr(starting, "uuid", SimpleNamespace(uuid4=lambda: uid("run")))
    steps = ["correct correct", "F1 F3", "error", "correct F2"]
    run = finished(
        shop, steps, cells=["raw", "full"], judges=["a", "b"], cost=0.25, budget=5, concurrency=1
    )
    run.save(run.status().model_copy(update={"seconds": 75}))

    async def drive(pilot):
        ui = Driver(pilot)
        await ui.sees("no lint findings")
        await ui.press("escape", "6")
        await ui.sees("of 8")
        for key in keys:
            await ui.press(key)
            await ui.rests()
        await ui.sees(last)
        await ui.rests()

    assert snap_compare(Workbench(str(shop.path)), terminal_size=size, run_before=drive)
