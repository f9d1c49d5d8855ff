"""The real workbench, driven by keys and read off its screen."""

import asyncio
import time
from contextlib import asynccontextmanager
from pathlib import Path

from textual._context import visible_screen_stack
from textual.events import Key
from textual.keys import _character_to_key
from textual.widgets import Input

from ktw_tui.tui.common import errors
from ktw_tui.tui.shell.app import Workbench
from ktw_tui.widgets.row_list import RowList
from ktw_tui.widgets.styled_text import target_of

_PATIENCE_SECONDS = 20


def strips_of(app):
    """Without the screens under it, a dialog would remember an empty background."""
    visible_screen_stack.set(app._background_screens)
    return app.screen._compositor.render_strips()


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        return [strip.text for strip in strips_of(self.app)]

    @property
    def screen(self):
        return "\n".join(self.lines)

    @property
    def links(self):
        strips = strips_of(self.app)
        return {target_of(segment.style) for strip in strips for segment in strip} - {""}

    @property
    def toasts(self):
        return "\n".join(f"{toast.title} {toast.message}" for toast in self.app._notifications)

    async def until(self, holds, pause=0.02):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not holds():
            assert time.monotonic() < deadline, f"{self.screen}\n{self.toasts}"
            await asyncio.sleep(pause)

    async def sees(self, *texts, but_not=None):
        def is_shown(screen):
            return all(text in screen for text in texts) and not (but_not and but_not in screen)

        await self.until(lambda: is_shown(self.screen))

    async def reads(self, text):
        """In the reader, wherever its lines break."""
        await self.until(lambda: text in " ".join(self.app.pane.reader.text.split()))

    async def selects(self, entry):
        await self.until(lambda: self.app.pane.entry == entry)

    async def is_told(self, text):
        await self.until(lambda: text in self.toasts)

    async def rests(self):
        """For a picture: a scroll bar is drawn a frame after the text that it belongs to."""
        await self.app.workers.wait_for_complete()
        for _ in range(3):
            await self.pilot.pause(0.03)

    async def press(self, *keys):
        """Pilot's own waits for an idle CPU after each key, for up to two seconds."""
        for key, following in zip(keys, [*keys[1:], ""], strict=False):
            self.burst(key)
            if not (len(key) == len(following) == 1 and isinstance(self.app.focused, Input)):
                await self.catches_up()

    async def catches_up(self):
        """Until the messages now waiting, and those that they cause, have been handled."""
        for _ in range(3):
            await self._queues_are_read()

    async def _queues_are_read(self):
        """Pilot's own wait never ends if a widget is removed meanwhile."""
        done = set()
        nodes = [self.app, *self.app.screen.walk_children(with_self=True)]
        asked = [node for node in nodes if node.call_later(lambda n=node: done.add(n))]
        await self.until(lambda: all(n in done or not n.is_running for n in asked), pause=0.001)

    def burst(self, *keys):
        """All at once, as over a slow connection."""
        for key in keys:
            event = Key(_character_to_key(key), key) if len(key) == 1 else Key(key, None)
            self.app.post_message(event)

    async def run(self, action):
        """An action that has no key, through the palette."""
        await self.press("ctrl+p", *action)
        await self.until(lambda: self.app.screen.query_one(RowList).key == f"action:{action}")
        await self.press("enter")

    async def search(self, query):
        """Type a query, and leave the box once the list answers it."""
        self.burst("escape", "slash", "ctrl+u", *query)
        await self.press("escape")
        await self.until(lambda: self.app.pane.listing.query == query)

    async def click(self, text):
        await self.sees(text)
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text), y))


@asynccontextmanager
async def workbench(folder, size=(120, 40), *, may_fail=False, **options):
    """The app survives a bug, so unless it `may_fail`, the bug's report fails the test."""
    async with Workbench(str(folder.path), **options).run_test(
        size=size, notifications=True
    ) as pilot:
        driver = Driver(pilot)
        await driver.until(lambda: driver.app.monitor.state.indexed)
        yield driver
    report = Path(errors.report_path())
    assert may_fail or not report.exists(), report.read_text()
