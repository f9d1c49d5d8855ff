"""The background process that computes vectors, at low priority. It inherits the lock."""

import os
import sys

from .vectors import builder
from .workspace import Workspace

if __name__ == "__main__":
    os.nice(10)
    workspace = Workspace(sys.argv[1])
    wanted = workspace.index.passages()
    workspace.close()
    builder.fill(wanted, lambda _: None, threads=max((os.cpu_count() or 2) // 2, 1))
