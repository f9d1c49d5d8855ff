"""`make screenshots`: pictures of the real app on this project's own context."""

import asyncio
import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from ktw_tui.core.profiles import readout
from tests.driver import workbench
from tests.sessions import StandIns
from tests.support import SOURCE_ROOT, Folder

_SCENES = {
    "search": ("why is the cache never stale after an edit", []),
    "graph": ("sqlite postings", ["g"]),
    "gate": (
        "",
        ["3", *"ready to build the warm search: decided, but the criteria are not agreed"],
    ),
    "handoffs": ("", ["5"]),
    "evals": ("", ["6"]),
    "profiles": ("", ["4"]),
}
_LAST_TO_APPEAR = {
    "gate": "1 pass",
    "handoffs": "in its chain",
    "profiles": "Done: ",
    "evals": "Cells",
}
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


@contextlib.contextmanager
def _sessions(project: Folder, folder: Path) -> Iterator[None]:
    """Of the tests' stand-in agent."""
    agents = StandIns(project, folder)
    os.environ.update(agents.environment)
    try:
        agents.start("cache", tier="escalated")
        for prompt in ("Why is the key not the commit?", "hang"):
            agents.say(prompt, "cache")
        agents.start("search", framework="codex")
        agents.pin("cache", framework="codex", thinking="high")
        with mock.patch.object(readout, "user_name", lambda _: "operator"):
            yield
    finally:
        agents.tmux("kill-server")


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
        os.environ.update(XDG_CACHE_HOME=home, XDG_STATE_HOME=home, XDG_CONFIG_HOME=home)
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
            if name == "evals":
                project.ktw("eval", "search", "--variants", "plain-bm25,whoosh")
                project.ktw("eval", "search")
            with _sessions(project, Path(home)) if name == "profiles" else contextlib.nullcontext():
                asyncio.run(_capture(project, name, *scene))
