"""Where runs are. Light, as the workbench asks at every start."""

import os

from ..repo.private import earlier_folders, private_folder

EXPORTS = ".ktw/evals/runs"
LABELS = ".ktw/evals/labels"


def runs_folder(root: str) -> str:
    return os.path.join(private_folder(root), "runs")


def runs_folders(root: str) -> list[str]:
    """First the one for new runs. Those of a former family are about the family, and left out."""
    current = private_folder(root)
    earlier = [one.folder for one in earlier_folders(root, current) if not one.home.former_names]
    return [os.path.join(folder, "runs") for folder in (current, *earlier)]
