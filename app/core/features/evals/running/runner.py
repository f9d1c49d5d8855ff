"""The process that runs a run's samples. It inherits the run's lock from its parent."""

import os
import signal
import sys
from typing import Any

from ....system.validation import validate
from ..kinds import suite_of
from ..storage.run import EvalRun
from ..suite import Suite
from .engine import Engine


def main(folder: str) -> None:
    run = EvalRun(folder)
    engine = Engine(run)

    def open_suite() -> Suite[Any]:
        suite = suite_of(run.manifest.kind)
        config = run.manifest.config | run.stored_status().changed
        return suite(validate(suite.SETTINGS, config), run.inputs)

    def interrupt(*_: object) -> None:
        engine.is_interrupted = True

    signal.signal(signal.SIGTERM, interrupt)
    signal.signal(signal.SIGINT, interrupt)
    engine.drive(open_suite)


if __name__ == "__main__":
    main(sys.argv[1])
    sys.stderr.flush()
    # An abandoned thread may still be inside a library, which a normal exit would wait for.
    os._exit(0)
