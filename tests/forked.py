"""`ktw` as a real process, but forked from one that has its slow imports behind it.

Those are most of what a short command costs.
"""

import atexit
import contextlib
import gc
import importlib
import json
import os
import pkgutil
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from functools import cache
from pathlib import Path

_LIBRARIES = ("pydantic.main", "jsonschema", "yaml", "markdown_it", "ktw_lint", "msgspec")
_PACKAGES = ("ktw_tui.core.sources", "ktw_tui.core.index.updating")
_OURS = (
    *("main", "cli.running", "cli.parsing", "core.features.handoffs.brief"),
    *("core.index.search.suggestions", "core.index.search.spelling", "core.system.git.gitpython"),
    "core.project.team_config",
)
_ADR = "# 1. Queue\n\nDate: 2026-01-02\n\n## Status\n\nSuperseded by ADR-2\n\n## Context\n\nSo.\n"
_SECONDS = 120
_STARTING = threading.Lock()


@cache
def _server():
    ours, theirs = socket.socketpair()
    subprocess.Popen(
        [sys.executable, "-m", __name__],
        cwd=Path(__file__).parent.parent,
        env={name: os.environ[name] for name in ("PATH", "LANG", "LC_ALL") if name in os.environ},
        stdin=theirs,
    )
    theirs.close()
    atexit.register(ours.close)
    return ours


def run_ktw(arguments, cwd, stdin):
    ours, theirs = socket.socketpair()
    with contextlib.ExitStack() as stack, ours:
        streams = [stack.enter_context(tempfile.TemporaryFile("w+")) for _ in range(3)]
        streams[0].write(stdin)
        streams[0].seek(0)
        with theirs, _STARTING:
            socket.send_fds(_server(), [b"."], [one.fileno() for one in (theirs, *streams)])
        ours.settimeout(_SECONDS)
        arguments = list(map(os.fsdecode, arguments))
        ours.sendall(json.dumps([arguments, str(cwd), dict(os.environ)]).encode() + b"\n")
        code = int(ours.recv(8))
        for stream in streams:
            stream.seek(0)
        return subprocess.CompletedProcess(arguments, code, streams[1].read(), streams[2].read())


def _be_ktw(channel, *streams):
    from ktw_tui.main import main

    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
    os.set_inheritable(channel, False)
    with open(channel, closefd=False) as request:
        arguments, cwd, environment = json.loads(request.readline())
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    try:
        code = main(arguments)
    except SystemExit as stop:
        code = stop.code or 0
    except Exception:
        traceback.print_exc()
        code = 1
    sys.stdout.flush()
    sys.stderr.flush()
    os.write(channel, b"%d" % code)


if __name__ == "__main__":
    gc.disable()  # A collection in a child would copy every page.
    for name in (*_LIBRARIES, *(f"ktw_tui.{name}" for name in _OURS)):
        importlib.import_module(name)
    for package in map(importlib.import_module, _PACKAGES):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(found.name)
    # Reading one compiles the patterns that are made on first use.
    sys.modules["ktw_tui.core.sources.adr.reading"].parse_adr(_ADR, "doc/adr/0001-queue.md")
    for listed in importlib.import_module("ktw_tui.commands.table").COMMANDS.values():
        if not listed.is_group:
            listed.load()
    # Or every test, with a cache folder of its own, would make the list again.
    importlib.import_module("ktw_tui.core.index.vectors.word_model").piece_list()
    requests = socket.socket(fileno=os.dup(0))
    while descriptors := socket.recv_fds(requests, 1, 4)[1]:
        if not os.fork():
            try:
                _be_ktw(*descriptors)
            finally:
                os._exit(0)
        for descriptor in descriptors:
            os.close(descriptor)
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
