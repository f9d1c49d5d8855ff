"""Where an agent works on one question: a copy of the data, with or without `ktw` and hooks."""

import contextlib
import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ....agents import blocks
from ....agents.environment import inherited_environment
from ....agents.instructions import SHARED
from ....agents.runs import EvalFolders
from ....agents.table import all_agents
from ....system import processes
from ....system.errors import KtwError
from ....system.text import shorten
from ...hooks.answering import TOPIC_VARIABLE
from ...hooks.refreshing import OFF_VARIABLE
from ...hooks.running import BRIEFED_VARIABLE
from ..search.snapshot import root_of

READING_COMMANDS = ("find", "show", "index", "graph")
_KTW_PROGRAMS = ("ktw", "ktw-tui")


@contextlib.contextmanager
def agent_folders(
    data: Path, *, has_ktw: bool, has_hooks: bool, seconds: float
) -> Iterator[EvalFolders]:
    with tempfile.TemporaryDirectory(prefix="eval-") as name:
        folder = Path(name).resolve()
        copy, cache, own, programs = (folder / one for one in ("project", "cache", "own", "bin"))
        shutil.copytree(data, copy, symlinks=True)
        for one in (cache, own, programs, folder / "tmp"):
            one.mkdir()
        environment = inherited_environment() | {
            "PATH": os.pathsep.join([str(programs), *_path_without_ktw(folder / "path")]),
            "TMPDIR": str(folder / "tmp"),
            **dict.fromkeys(("PWD", "OLDPWD"), str(root_of(copy))),
        }
        commands = READING_COMMANDS if has_ktw else ()
        hooks = shlex.quote(str(programs / "ktw")) if has_hooks else ""
        made = EvalFolders(folder, copy, root_of(copy), cache, own, environment, commands, hooks)
        if has_ktw:
            _install_ktw(programs / "ktw", made, seconds)
        yield made


def _path_without_ktw(mirrors: Path) -> Iterator[str]:
    """A folder that holds `ktw` may hold `node` or `rg` too, so links to the rest replace it."""
    for number, folder in enumerate(filter(os.path.isabs, os.get_exec_path())):
        if not any(os.path.lexists(os.path.join(folder, name)) for name in _KTW_PROGRAMS):
            yield folder
            continue
        (mirror := mirrors / str(number)).mkdir(parents=True)
        for name in set(os.listdir(folder)).difference(_KTW_PROGRAMS):
            (mirror / name).symlink_to(os.path.join(folder, name))
        yield str(mirror)


def _install_ktw(program: Path, place: EvalFolders, seconds: float) -> None:
    """Install the running `ktw`, and build its caches, as a repository in use would have them."""
    # Python may find its packages through these, and an agent's shell may have others.
    variables = {name: os.environ.get(name, "") for name in ("HOME", "PYTHONPATH")}
    variables["XDG_CACHE_HOME"] = str(place.cache)
    # The eval may have been started from a managed session, or with hooks off.
    variables |= dict.fromkeys((OFF_VARIABLE, TOPIC_VARIABLE, BRIEFED_VARIABLE), "")
    exports = "".join(f"export {n}={shlex.quote(value)}\n" for n, value in variables.items())
    python = shlex.join([sys.executable, "-P", "-m", "ktw_tui"])
    program.write_bytes(os.fsencode(f'#!/bin/sh\n{exports}exec {python} "$@"\n'))
    program.chmod(0o700)
    if not os.access(program, os.X_OK):
        raise KtwError(f"programs cannot run from {place.folder}; set TMPDIR to another folder")
    building = ["hooks", "refresh"] if place.hook_program else ["index"]
    # Not run directly yet: a child that another thread just forked may have it open for writing.
    command = ["/bin/sh", str(program), *building]
    done = processes.run(command, seconds, place.environment, folder=str(place.start))
    if done.code:
        raise KtwError(f"ktw does not work in the copy: {shorten(done.stderr.strip(), 300)}")


def remove_setup_blocks(copy: Path) -> None:
    """What `ktw setup` wrote would tell the agent about `ktw` even when it must not know."""
    names = {SHARED, *(Path(name).name for one in all_agents() for name in one.instructions.own)}
    for path in [path for name in names for path in copy.rglob(name)]:
        with contextlib.suppress(blocks.CannotEdit):
            text = path.read_bytes().decode(errors="surrogateescape")
            path.write_bytes((blocks.removed(text) or "").encode(errors="surrogateescape"))
