"""Stdout and stderr. All text passes through `printable` here."""

import json
import sys
from collections.abc import Iterable

from ..core.text import printable


def lines(text: Iterable[str]) -> None:
    sys.stdout.writelines(f"{printable(line, multiline=True)}\n" for line in text)


def document(value: dict[str, object]) -> None:
    print(json.dumps(value, separators=(",", ":")))


def note(message: str) -> None:
    sys.stdout.flush()
    print(f"ktw: {printable(message)}", file=sys.stderr)
