"""The script that a tmux pane runs, and that replaces itself with the agent.

tmux refuses long commands, drops a trailing semicolon and passes on its server's environment. So
the command and its environment come in a file, which is removed at once as it may hold keys.
"""

import json
import os
import signal
import sys

_FROM_TMUX = ("TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "TMUX", "TMUX_PANE")


def _launch(path: str) -> None:
    with open(path, encoding="ascii") as file:
        folder, command, given = json.load(file)
    os.remove(path)
    environment = given | {name: os.environ[name] for name in _FROM_TMUX if name in os.environ}
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.chdir(folder)
    except OSError as error:
        sys.exit(f"{folder}: {error.strerror}")
    try:
        os.execvpe(command[0], command, environment | {"PWD": folder})
    except OSError as error:
        sys.exit(f"{command[0]} could not be started: {error.strerror}")


if __name__ == "__main__":
    _launch(sys.argv[1])
