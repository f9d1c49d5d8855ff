"""A throwaway home and environment, in which nothing of the user's own can be reached."""

import contextlib
import os
import shlex
import shutil
import site
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from ...features.profiles.locations import RUNTIME_VARIABLE
from ...project.config_files import user_config_path
from ...system.errors import BadInput

AUTHOR = "demo"

_AGENTS = ("claude", "codex")
# What the terminal, the editor, the clipboard and Python need. Any other variable may be a key.
_KEPT = (
    *("TERM", "COLORTERM", "NO_COLOR", "COLUMNS", "LINES", "LANG", "LANGUAGE", "TZ", "TMUX"),
    *("EDITOR", "VISUAL", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"),
    "LD_LIBRARY_PATH",
)
_KEPT_FAMILIES = ("LC_", "TERM_", "TERMINFO", "PYTHON", "TEXTUAL")
_GIT_CONFIG = f"[user]\nname = {AUTHOR}\nemail = {AUTHOR}@example.invalid\n[gc]\nauto = 0\n"
_USER_CONFIG = """\
[profiles]
debounce = 2
debounce_across_frameworks = 5
launch_check = 0
tiers.claude-code = { default = "claude-stand-in", escalated = "claude-stand-in-large" }
tiers.codex-cli = { default = "codex-stand-in", escalated = "codex-stand-in-large" }
"""


def environment_for(home: Path, runtime: str, users: Mapping[str, str]) -> dict[str, str]:
    kept = {n: value for n, value in users.items() if n in _KEPT or n.startswith(_KEPT_FAMILIES)}
    return kept | {
        "HOME": str(home),
        "PATH": os.pathsep.join([str(home / "bin"), *os.get_exec_path(users)]),
        "TMPDIR": str(home / "tmp"),
        "CLAUDE_CONFIG_DIR": str(home / ".claude"),
        "CODEX_HOME": str(home / ".codex"),
        "GIT_CONFIG_NOSYSTEM": "1",
        # After `pip install --user`, our own child processes find their packages by it.
        "PYTHONUSERBASE": site.getuserbase(),
        RUNTIME_VARIABLE: runtime,
    }


@contextlib.contextmanager
def moved_to(home: Path, runtime: str) -> Iterator[None]:
    """For this whole process, and all that it starts."""
    users = dict(os.environ)
    try:
        _set_environment(environment_for(home, runtime, users))
        _furnish(home)
        yield
    finally:
        _set_environment(users)


def _set_environment(variables: Mapping[str, str]) -> None:
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update(variables)


def _furnish(home: Path) -> None:
    config = Path(user_config_path())
    for folder in (home / "bin", home / "tmp", config.parent):
        folder.mkdir(parents=True)
    config.write_text(_USER_CONFIG)
    (home / ".gitconfig").write_text(_GIT_CONFIG)
    stand_in = [sys.executable, "-I", "-S", str(Path(__file__).with_name("stand_in.py"))]
    for name in _AGENTS:
        program = home / "bin" / name
        program.write_bytes(os.fsencode(f'#!/bin/sh\nexec {shlex.join(stand_in)} {name} "$@"\n'))
        program.chmod(0o700)
        # Otherwise the real one, further along PATH, would be run in its place.
        if shutil.which(name) != str(program):
            raise BadInput(f"programs cannot run from {home}; set TMPDIR to another folder")
