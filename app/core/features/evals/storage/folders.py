"""The folders that hold runs. It imports little, as the workbench calls it at every start."""

import os

from ....project.private import own_folders, private_folder

EXPORTS = ".ktw/evals/runs"
LABELS = ".ktw/evals/labels"


def runs_folder(root: str) -> str:
    return os.path.join(private_folder(root), "runs")


def runs_folders(root: str) -> list[str]:
    """New runs go into the first."""
    return [os.path.join(folder, "runs") for folder in own_folders(root)]
