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
}


async def _capture(project: Folder, name: str, query: str, keys: list[str]) -> None:
    async with workbench(project, size=(120, 32)) as ui:
        await ui.search(query)
        await ui.press(*keys)
        await ui.sees("lint 0", "1 pass" if name == "gate" else "added ")
        await ui.app.workers.wait_for_complete()
        ui.app.save_screenshot(f"{name}.svg", str(Path(__file__).parent))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CACHE_HOME=home, XDG_STATE_HOME=home)
        # A copy, so that the pictures do not depend on the checkout's name, branch or authors.
        project = Folder(Path(home) / "ktw-tui").init()
        shutil.copytree(SOURCE_ROOT / "context", project / "context")
        shutil.copy(SOURCE_ROOT / ".keep-the-why", project.path)
        project.ktw("gate", "--init")
        project.ktw("gate", "--save", "shipping now: finished, and the tests pass")
        project.commit("Record the reasons", author="ktw-tui")
        for name, scene in _SCENES.items():
            asyncio.run(_capture(project, name, *scene))
