"""The background process that builds the hooks' table. Its input is the lock, which it holds."""

import os
import signal
import sys

from ..refreshing import QUICK_SECONDS
from .build import build

if __name__ == "__main__":
    os.chdir(os.sep)
    os.dup(0)  # No child inherits this copy, so none can keep the lock.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGALRM, lambda *_: os.nice(5))  # No hook waits for it after that.
    signal.alarm(QUICK_SECONDS)
    build(sys.argv[1])
