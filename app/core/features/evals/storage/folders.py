"""Where runs are. Light, as the workbench asks at every start."""

import os

from ....project.private import own_folders, private_folder

EXPORTS = ".ktw/evals/runs"
LABELS = ".ktw/evals/labels"


def runs_folder(root: str) -> str:
    return os.path.join(private_folder(root), "runs")


def runs_folders(root: str) -> list[str]:
    """First the one for new runs."""
    return [os.path.join(folder, "runs") for folder in own_folders(root)]
