"""The background process that reads a long history, at low priority. It inherits the lock."""

import os
import sys

from .check import stale_records
from .marks import MarkedWorkspace

if __name__ == "__main__":
    os.nice(10)
    stale_records(MarkedWorkspace(sys.argv[1], watched=True))
