"""How often the entry that answers a question is among the first hits."""

from pathlib import Path

from ktw_tui.core.workspace import Workspace

CUTOFFS = (1, 5, 10)


def recall(family: Path, questions: list[dict]) -> dict[int, float]:
    workspace = Workspace(str(family), watched=True)
    found = [
        [hit.id in one["expected"] for hit in workspace.find(one["question"], limit=10).hits]
        for one in questions
    ]
    workspace.close()
    return {k: sum(any(hits[:k]) for hits in found) / len(found) for k in CUTOFFS}
