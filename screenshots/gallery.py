"""`make gallery`: every pane in every size, look and state, as sheets of six to look through."""

import argparse
import asyncio
import itertools
import os
from pathlib import Path
from unittest import mock

from ktw_tui.core.tools.demo.lifetime import demo
from ktw_tui.tui.common.places import Place
from ktw_tui.tui.shell.app import Workbench
from ktw_tui.tui.specs.table import TABS
from tests.driver import Driver
from tests.support import SOURCE_ROOT, Folder

from . import demo_states
from .picture import picture, sheet

_FOLDER = SOURCE_ROOT / "build" / "gallery"
_SIZES = {"80x24": (80, 24), "120x40": (120, 40), "200x60": (200, 60)}
_LOOKS = ("dark", "light", "no-color")
_STATES = ("empty", "full", "failing", "broken")


async def _render(root: str, state: str, look: str, size: str) -> None:
    with mock.patch.dict(os.environ, {"NO_COLOR": "1"} if look == "no-color" else {}):
        app = Workbench(root, start=Place("search"))
    app.theme = "ktw-light" if look == "light" else "ktw-dark"
    images = []
    async with app.run_test(size=_SIZES[size], notifications=True) as pilot:
        ui = Driver(pilot)
        await ui.until(lambda: app.profiles.snapshot.is_loaded)
        config = Path(root) / ".ktw" / "config.toml"
        if state == "broken":
            config.write_text("notes = [\n")
            await ui.until(lambda: app.monitor.state.error)
        for pane in TABS:
            places = {} if state == "empty" else demo_states.PLACES
            await app.navigator.go(places.get(pane, Place(pane)))
            await demo_states.still(ui)
            images.append(picture(app))
        config.unlink(missing_ok=True)
    sheet(images).save(_FOLDER / f"{state}-{size}-{look}.png")


def main() -> None:
    parser = argparse.ArgumentParser(prog="make gallery ARGS=")
    parser.add_argument("only", nargs="*", help="states, sizes and looks; by default all")
    only = set(parser.parse_args().only)
    states, sizes, looks = (
        [one for one in kind if one in only] or kind for kind in (_STATES, _SIZES, _LOOKS)
    )
    _FOLDER.mkdir(parents=True, exist_ok=True)
    with demo() as root:
        empty = str(Folder(Path(root).parent / "new").init().path)
        demo_states.ask_for_a_switch(root)
        for state in states:
            if state == "failing":
                demo_states.damage(root)
            for size, look in itertools.product(sizes, looks):
                asyncio.run(_render(empty if state == "empty" else root, state, look, size))
    print(_FOLDER)


if __name__ == "__main__":
    main()
