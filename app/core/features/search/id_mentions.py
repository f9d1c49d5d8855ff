"""The entries and handoffs that a text names by id, whole or shortened."""

import re

from ...index.workspace import Workspace
from ...model.entry import Hit

ID = re.compile(r"(?<![\w-])(?:[0-9a-f]{8}(?:-[0-9a-f]{1,12}){1,4}|[0-9a-f]{7,64})(?!\w)", re.I)
_MAX_IDS = 200


def mentioned(workspace: Workspace, text: str) -> dict[str, Hit]:
    """By the id as it is written."""
    written = list(dict.fromkeys(ID.findall(text)))[:_MAX_IDS]
    return workspace.index.named(written) if written else {}
