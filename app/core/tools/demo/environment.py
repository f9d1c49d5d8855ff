"""The demo's temporary home and environment, which hide the user's keys, config and agents."""

import contextlib
import os
import shlex
import shutil
import site
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from ...agents.table import AGENT_NAMES, all_agents
from ...features.hooks.refreshing import OFF_VARIABLE
from ...features.profiles.locations import RUNTIME_VARIABLE
from ...project.config_files import user_config_path
from ...system.errors import BadInput

AUTHOR = "demo"

# What the terminal, the editor, the clipboard and Python need. Any other variable may be a key.
_KEPT = (
    *("TERM", "COLORTERM", "NO_COLOR", "COLUMNS", "LINES", "LANG", "LANGUAGE", "TZ", "TMUX"),
    *("EDITOR", "VISUAL", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"),
    "LD_LIBRARY_PATH",
)
_KEPT_PREFIXES = ("LC_", "TERM_", "TERMINFO", "PYTHON", "TEXTUAL")
_GIT_CONFIG = f"[user]\nname = {AUTHOR}\nemail = {AUTHOR}@example.invalid\n[gc]\nauto = 0\n"
_USER_CONFIG = """\
[profiles]
debounce = 2
debounce_across_frameworks = 5
launch_check = 0
"""
_STAND_IN = (
    "import sys; sys.path.append(sys.argv.pop(1)); from stand_in.terminal import main; main()"
)
_TIERS = (
    'tiers.{0.id} = {{ default = "{0.name}-stand-in", escalated = "{0.name}-stand-in-large" }}\n'
)


def _variables(home: Path, runtime: str, users: Mapping[str, str]) -> dict[str, str]:
    kept = {n: value for n, value in users.items() if n in _KEPT or n.startswith(_KEPT_PREFIXES)}
    return kept | {
        "HOME": str(home),
        "PATH": os.pathsep.join([str(home / "bin"), *os.get_exec_path(users)]),
        "TMPDIR": str(home / "tmp"),
        **{a.home_variable: str(home / f".{a.name}") for a in all_agents() if a.home_variable},
        "GIT_CONFIG_NOSYSTEM": "1",
        # After `pip install --user`, our own child processes find their packages by it.
        "PYTHONUSERBASE": site.getuserbase(),
        RUNTIME_VARIABLE: runtime,
        OFF_VARIABLE: "off",  # The stand-ins run no hooks, and a build could outlive the demo.
    }


@contextlib.contextmanager
def isolated(home: Path, runtime: str) -> Iterator[None]:
    """For this whole process, and all that it starts."""
    users = dict(os.environ)
    try:
        _set_environment(_variables(home, runtime, users))
        _fill_home(home)
        yield
    finally:
        _set_environment(users)


def _set_environment(variables: Mapping[str, str]) -> None:
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update(variables)


def _fill_home(home: Path) -> None:
    config = Path(user_config_path())
    for folder in (home / "bin", home / "tmp", config.parent):
        folder.mkdir(parents=True)
    config.write_text(_USER_CONFIG + "".join(_TIERS.format(agent) for agent in all_agents()))
    (home / ".gitconfig").write_text(_GIT_CONFIG)
    stand_in = [sys.executable, "-I", "-S", "-c", _STAND_IN, str(Path(__file__).parent)]
    for name in AGENT_NAMES:
        program = home / "bin" / name
        program.write_bytes(os.fsencode(f'#!/bin/sh\nexec {shlex.join(stand_in)} {name} "$@"\n'))
        program.chmod(0o700)
        # Otherwise the real one, further along PATH, would be run in its place.
        if shutil.which(name) != str(program):
            raise BadInput(f"programs cannot run from {home}; set TMPDIR to another folder")
