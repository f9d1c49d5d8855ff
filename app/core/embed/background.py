"""The detached builder. It inherits the builders' lock, and gives way to all other work."""

import os
import sys

from ..index.passages import passages
from ..workspace import Workspace
from . import builder

if __name__ == "__main__":
    os.nice(10)
    workspace = Workspace(sys.argv[1])
    wanted = workspace.read(passages)
    workspace.close()
    builder.fill(wanted, lambda _: None, threads=max((os.cpu_count() or 2) // 2, 1))
