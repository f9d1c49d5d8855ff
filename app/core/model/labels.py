"""Validating the names that users give to topics, sessions and tasks."""

import unicodedata

from ..system.errors import BadInput

_MAX_LENGTH = 200


def check_label(kind: str, text: str) -> None:
    if not (text.strip() and text.isprintable() and len(text) <= _MAX_LENGTH):
        raise BadInput(f"the {kind} must be one line of 1 to {_MAX_LENGTH} printable characters")


def topic_name(text: str) -> str:
    """A topic file's name, or any other slug."""
    check_label("topic", text)
    if {"", ".", ".."} & set(text.strip().split("/")):
        raise BadInput(f"{text!r} is not a valid topic; use a name such as routing or hub/auth")
    return unicodedata.normalize("NFC", text.strip())


def folded(name: str) -> str:
    """Equal for names that differ only in letter case, or in how an accent is encoded."""
    return unicodedata.normalize("NFC", name).casefold()
