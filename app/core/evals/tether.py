"""Ending an agent whose runner was killed, and so could not."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

# The runner alone can write to the pipe, so a read that ends without a line means that it is gone.
# The interrupt lets the agent end its own commands. `kill 0` is the group that it was started in.
_SCRIPT = """\
folder=$1; shift
exec 3<"$folder/tether"
{
    trap '' INT
    read -r _ <&3 && exit
    kill -INT 0; command -p sleep 1; kill -KILL $$
    command -p rm -rf -- "$folder"; kill -KILL 0
} >/dev/null 2>&1 &
exec "$@" 3<&-
"""


@contextlib.contextmanager
def tethered(command: Sequence[str], folder: Path) -> Iterator[list[str]]:
    """For `processes.run`. If this process dies meanwhile, the command and `folder` go too."""
    os.mkfifo(folder / "tether")
    with open(folder / "tether", "r+b", buffering=0) as pipe:
        try:
            yield ["/bin/sh", "-c", _SCRIPT, "sh", str(folder), *command]
        finally:
            pipe.write(b"\n")
