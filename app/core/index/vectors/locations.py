"""Where the model and the vectors are stored. Every `ktw find` imports this."""

import os

from ...system.errors import BadInput
from ...system.folders import cache_base

MODEL, TOKENIZER, NAME = "model.onnx", "tokenizer.json", "name"
_LIBRARIES = ("numpy", "onnxruntime", "tokenizers")


def folder() -> str:
    """Shared by all of the user's projects, so that a clone or a worktree reuses every vector."""
    return os.path.join(cache_base(), "embed")


def path(name: str) -> str:
    return os.path.join(folder(), name)


def has_extra() -> bool:
    from importlib.util import find_spec

    return all(map(find_spec, _LIBRARIES))


def has_model() -> bool:
    return os.path.exists(path(NAME))


def is_ready() -> bool:
    return has_model() and has_extra()


def require_extra() -> None:
    if not has_extra():
        raise BadInput(
            "semantic search is not installed; in ktw-tui's folder, run `pip install '.[embed]'`, "
            "or `pipx install --force '.[embed]'` if pipx installed ktw"
        )
