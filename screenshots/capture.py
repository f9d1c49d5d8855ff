"""`make screenshots`: pictures of the real app on the demo's repository."""

import asyncio
from pathlib import Path

from ktw_tui.core.tools.demo.contents import RUNNING_TOPIC
from ktw_tui.core.tools.demo.lifetime import NOTICE, demo
from ktw_tui.tui.common.places import Place, topic_place
from tests.driver import workbench
from tests.support import Folder

from . import demo_states
from .picture import LARGE, picture

_SIZE = (120, 34)
_SHOTS = {
    name: (place, []) for name, place in (demo_states.PLACES | demo_states.SOURCES).items()
} | {
    "topic": (topic_place(RUNNING_TOPIC), []),
    "palette": (demo_states.PLACES["search"], ["ctrl+p", *"retr"]),
    "record": (Place("search", "status:pending-confirmation "), ["R", "enter"]),
}


async def _capture(root: str, name: str, place: Place, keys: list[str]) -> None:
    async with workbench(Folder(Path(root)), _SIZE, start=place, notice=NOTICE) as ui:
        await ui.until(lambda: ui.app.profiles.snapshot.is_loaded)
        await demo_states.still(ui)
        for key in keys:
            await ui.press(key)
            await ui.rests()
        await demo_states.still(ui)
        picture(ui.app, LARGE).save(Path(__file__).with_name(f"{name}.png"))


if __name__ == "__main__":
    with demo() as root:
        for name in sorted(_SHOTS, key=lambda name: name == "profiles"):
            if name == "profiles":
                demo_states.ask_for_a_switch(root)
            asyncio.run(_capture(root, name, *_SHOTS[name]))
