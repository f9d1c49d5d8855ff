"""Creating the demo, and removing it again however the process ends."""

import contextlib
import os
import shutil
import signal
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from ...features.evals.runs import RunStore
from ...features.profiles.controller import ProfileController
from ...system.errors import BadInput, KtwError
from ...system.tmux import Tmux
from . import contents, environment

NOTICE = "demo: throwaway, with a stand-in agent"

_ENDING_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGTERM)
_STOP_SECONDS = 10
_POLL_SECONDS = 0.05


@contextlib.contextmanager
def demo(progress: Callable[[str], None] = lambda _: None) -> Iterator[str]:
    """Yields the repository's root. For the main thread: it replaces the process's environment,
    and turns the signals that would end it into SystemExit."""
    if not shutil.which("git"):
        raise BadInput("the demo needs git; install it")
    with contextlib.ExitStack() as stack:
        for number in _ENDING_SIGNALS:
            stack.callback(signal.signal, number, signal.signal(number, _exit))
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ktw-demo-"))).resolve()
        # $TMPDIR may be too long for a socket's path.
        runtime = stack.enter_context(tempfile.TemporaryDirectory(prefix="ktw-demo-", dir="/tmp"))
        stack.enter_context(environment.isolated(home, runtime))
        root = home / "courier"
        stack.callback(_stop_runs, str(root))
        stack.callback(_stop_sessions, str(root))
        stack.callback(_ignore_signals)
        contents.fill(root, progress)
        yield str(root)


def _exit(number: int, _: object) -> None:
    _ignore_signals()
    raise SystemExit(128 + number)


def _ignore_signals() -> None:
    """A closing terminal sends several, and a second one would interrupt the clean-up."""
    for number in _ENDING_SIGNALS:
        signal.signal(number, lambda *_: None)


def _stop_sessions(root: str) -> None:
    """The server ends with its last session."""
    with contextlib.suppress(KtwError, OSError):
        server = Tmux(ProfileController(root).locations.socket(os.getuid()))
        for name in server.panes():
            with contextlib.suppress(KtwError):
                server.kill(name)


def _stop_runs(root: str) -> None:
    """A runner that outlived the folder would write part of it again."""
    deadline = time.monotonic() + _STOP_SECONDS
    with contextlib.suppress(KtwError, OSError):
        for info in RunStore(root).listing().runs:
            with contextlib.suppress(BadInput):
                info.run.cancel()
            while info.run.lock().is_taken and time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)
