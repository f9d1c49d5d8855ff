"""Seeded random keys, clicks and resizes over all panes, while git works underneath.

`KTW_RANDOM_SEEDS=1-50` tries more seeds.
"""

import asyncio
import os
import random
import subprocess
import threading
from collections import Counter

import pytest
from textual import events
from textual.geometry import Size

from ktw_tui.core.features.evals.runs import RunStore
from ktw_tui.tui.specs.table import DEFAULT_KEYS, TABS
from tests.driver import workbench
from tests.stub_eval import finished
from tests.support import entry, topic, write_rules

pytestmark = pytest.mark.anyio

FIRST, _, LAST = os.environ.get("KTW_RANDOM_SEEDS", "1").partition("-")
STEPS = 200
KEYS = [key for name, keys in DEFAULT_KEYS.items() if name != "quit" for key in keys]
KEYS += (
    ["enter"] * 12 + ["escape"] * 8 + ["tab", "shift+tab", "down", "end", "home", "pagedown"] * 2
)
TEXTS = ["ready to build", "topic:orders ", '[/x] "', "why:", "use codex here", "polling", "é世"]
SIZES = [(80, 24), (120, 40), (200, 60), (30, 8)]


def git_at_work(shop, rng, stop, done):
    def git(*arguments):
        ran = subprocess.run(["git", *arguments], cwd=shop.path, capture_output=True)
        done[arguments[0]] += not ran.returncode

    def edit(name):
        made = [entry(f"Entry {rng.randrange(6)}", f"Said {rng.random()}.") for _ in range(3)]
        whole = topic("Made", *made)
        shop.write(f"context/{name}.md", rng.choice([whole, whole, whole[:90], b"\xff"]))

    def commit():
        git("add", "-A")
        git("commit", "-qm", "Work")

    steps = [
        *(lambda: git("checkout", "-qB", "side"), lambda: edit("a"), commit),
        *(lambda: git("checkout", "-qf", "main"), lambda: edit(rng.choice("ab")), commit),
        *(lambda: git("checkout", "-qf", "side"), lambda: git("rebase", "main")),
        *(lambda: git("gc", "-q", "--prune=now"), lambda: git("rebase", "--abort")),
        lambda: git("checkout", "-qf", "--detach", "start"),
        *(lambda: git("rm", "-rqf", "context", ".ktw"), lambda: git("checkout", "-qf", "main")),
    ]
    while not stop.is_set():
        for step in steps:
            step()
            stop.wait(rng.uniform(0, 0.3))


async def act(ui, rng):
    chance = rng.random()
    if chance < 0.01:
        size = Size(*rng.choice(SIZES))
        ui.app.post_message(events.Resize(size, size))
    elif chance < 0.06:
        x, y = map(rng.randrange, ui.app.size)
        for kind in (events.MouseDown, events.MouseUp):
            ui.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
    elif chance < 0.12:
        ui.burst(*rng.choice(TEXTS))
    elif chance < 0.2:
        ui.burst("escape", "escape", rng.choice([spec.key for spec in TABS.values()]))
    else:
        ui.burst(rng.choice(KEYS))
    await asyncio.sleep(rng.choice([0, 0, 0.005, 0.03]))
    await ui.until(lambda: ui.app.message_queue_size < 3)


@pytest.mark.parametrize("seed", range(int(FIRST), int(LAST or FIRST) + 1))
async def test_nothing_crashes_and_the_screen_ends_up_true(shop, agents, monkeypatch, seed):
    monkeypatch.setenv("EDITOR", "true")
    # A click on the footer, or a choice in the palette, may quit on purpose.
    monkeypatch.setattr("textual.app.App.action_quit", lambda _: None)
    for goal in ("First", "Second"):
        shop.hand_off(goal=goal, dead_ends=[f"{goal} polling"])
    finished(shop, ["correct F1", "error"], cells=["raw", "full"], judges=["a", "b"])
    write_rules(shop).commit()
    shop.git("tag", "start")
    rng, stop, done, visited = random.Random(seed), threading.Event(), Counter(), set()
    churn = threading.Thread(target=git_at_work, args=[shop, random.Random(seed), stop, done])
    # The driver fails on any error that the app merely survived.
    async with workbench(shop) as ui:
        churn.start()
        try:
            for _ in range(STEPS):
                await act(ui, rng)
                visited.add(ui.app.pane.place.tab)
                assert ui.app.is_running
        finally:
            stop.set()
            await asyncio.to_thread(churn.join)
            for info in RunStore(str(shop.path)).listing().runs:
                if info.is_running:
                    info.run.cancel()
        shop.project({"last": topic("Last", entry("Zyzzyva", "The final word."))})
        await ui.pilot.resize_terminal(120, 40)
        while len(ui.app.screen_stack) > 1:
            await ui.press("escape")
        await ui.press("escape", "1")
        await ui.search("zyzzyva")
        await ui.sees("1 hit", "The final word.")
    assert visited == set(TABS)
    assert all(done[command] for command in ("commit", "checkout", "rebase", "gc"))
