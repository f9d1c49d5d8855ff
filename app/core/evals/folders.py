"""Where runs are. Light, as the workbench asks at every start."""

import os

from ..repo.private import private_folder

EXPORTS = ".ktw/evals/runs"
LABELS = ".ktw/evals/labels"


def runs_folder(root: str) -> str:
    return os.path.join(private_folder(root), "runs")
