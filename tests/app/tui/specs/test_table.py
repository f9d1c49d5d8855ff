"""Adding a pane takes one folder and one line."""

import os
import shutil
import subprocess
import sys

from ktw_tui.tui.specs.table import PANES
from tests.support import SOURCE_ROOT, Folder

SPEC = """
from ...specs.actions import Action
from ...specs.pane_spec import PaneSpec

SPEC = PaneSpec(
    name="topics", title="Topics", key="7", widget="pane:TopicsPane",
    purpose="List the project's topics.",
    actions=(Action("reread", "f5", "reread", "reread", "Read the topics again"),),
)
"""
PANE = """
from ....widgets.row_list import Row
from ....widgets.styled_text import Line
from ...common.jobs import DebouncedWorker
from ...common.spans import span
from ..pane import Pane
from .spec import SPEC

class TopicsPane(Pane):
    SPEC = SPEC

    def on_mount(self):
        self._loads = DebouncedWorker(self, "topics", self._show, self.warn)

    def reload(self):
        self._loads.request(lambda: [topic.name for topic in self.workspace.index.topics()])

    def _show(self, names):
        self.list.show([Row([Line([span(name)])], name) for name in names], self.wanted_row)

    def action_reread(self):
        self.reload()
        self.tell("Read again.")
"""
USE = """
import asyncio, sys, types
from ktw_tui.tui import main
from tests.driver import workbench

async def use(shop):
    async with workbench(shop) as ui:
        await ui.sees("7 Topics")
        assert "ktw_tui.tui.panes.topics.pane" not in sys.modules
        await ui.press("escape", "7")
        await ui.sees("▌orders")
        await ui.press("down", "f6")
        await ui.is_told("Read again.")
        await ui.sees("orders", "prices", "f6 reread")
        assert ui.app.pane.list.styles.padding.left == 3
        await ui.press("?")
        await ui.sees("Topics: List the project's topics.", "Read the topics again [reread]")
        await ui.press("escape", "ctrl+p", *"go to topics")
        await ui.sees("Go to Topics  List the project's topics.")
    async with workbench(shop) as ui:
        await ui.until(lambda: ui.app.pane.place[:3] == ("topics", "", "prices"))

assert main._parser().parse_args(["--pane", "topics"]).pane == "topics"
asyncio.run(use(types.SimpleNamespace(path=sys.argv[1])))
"""


def test_a_toy_pane_has_its_tab_key_footer_help_palette_style_and_place(
    shop, tmp_path, private_home
):
    package = tmp_path / "copy/ktw_tui"
    shutil.copytree(SOURCE_ROOT / "app", package)
    for name in ("widgets", "styles"):
        shutil.copytree(SOURCE_ROOT / name, package / name)
    toy = Folder(package / "tui/panes/topics")
    for name, text in {"__init__.py": "", "spec.py": SPEC, "pane.py": PANE}.items():
        toy.write(name, text)
    toy.write("pane.tcss", "TopicsPane > RowList { padding-left: 3; }")
    table = package / "tui/specs/table.py"
    table.write_text(table.read_text().replace('"evals",', '"evals", "topics",'))
    Folder(private_home).write("config/ktw/config.toml", '[keys]\nreread = "f6"')

    path = {"PYTHONPATH": f"{package.parent}{os.pathsep}{SOURCE_ROOT}"}
    command = [sys.executable, "-c", USE, str(shop.path)]
    done = subprocess.run(command, env=os.environ | path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_specs_load_without_textual():
    code = "import sys, ktw_tui.tui.specs.keymap; sys.exit('textual' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_spec_has_its_folders_name_and_either_a_key_or_a_parent():
    for name, spec in PANES.items():
        assert spec.name == name and bool(spec.key) != bool(spec.parent)
