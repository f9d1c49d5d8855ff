"""`make screenshots`: pictures of the real app on this project's own context."""

import asyncio
import os
import shutil
import tempfile
from pathlib import Path

from tests.driver import workbench
from tests.support import SOURCE_ROOT, Folder

_SCENES = {
    "search": ("why is the cache never stale after an edit", []),
    "graph": ("sqlite postings", ["g"]),
    "gate": (
        "",
        ["3", *"ready to build the warm search: decided, but the criteria are not agreed"],
    ),
    "handoffs": ("", ["5"]),
}
_LAST_TO_APPEAR = {"gate": "1 pass", "handoffs": "in its chain"}
_HANDOFFS = [
    ("blocked", "Make a warm search fast", "GitPython", "Its import takes longer than a search."),
    ("partial", "Cut the cost of listing files", "A daemon", "It could serve a stale tree."),
]


def _hand_off(project: Folder) -> None:
    for status, goal, approach, reason in _HANDOFFS:
        project.hand_off(
            "start-up",
            status=status,
            goal=goal,
            current_state="A warm search loads only the standard library and the stemmer.",
            next_step="Start git while the modules are still being imported.",
            ruled_out=[{"approach": approach, "reason": reason}],
        )


async def _capture(project: Folder, name: str, query: str, keys: list[str]) -> None:
    async with workbench(project, size=(120, 32)) as ui:
        await ui.search(query)
        await ui.press(*keys)
        await ui.sees("lint 0", _LAST_TO_APPEAR.get(name, "added "))
        await ui.app.workers.wait_for_complete()
        ui.app.save_screenshot(f"{name}.svg", str(Path(__file__).parent))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith(("CLAUDE", "CODEX"))]:
            del os.environ[name]  # An agent's session id would be recorded in the handoffs.
        os.environ.update(XDG_CACHE_HOME=home, XDG_STATE_HOME=home)
        # A copy, so that the pictures do not depend on the checkout's name, branch or authors.
        project = Folder(Path(home) / "ktw-tui").init()
        shutil.copytree(SOURCE_ROOT / "context", project / "context")
        shutil.copy(SOURCE_ROOT / ".keep-the-why", project.path)
        project.ktw("gate", "--init")
        project.ktw("gate", "--save", "shipping now: finished, and the tests pass")
        project.commit("Record the reasons", author="ktw-tui")
        for name, scene in _SCENES.items():
            if name == "handoffs":
                _hand_off(project)
            asyncio.run(_capture(project, name, *scene))
