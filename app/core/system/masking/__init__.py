"""Hiding secrets before text reaches a model or a stored file, and saying which were hidden."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..errors import BadInput
from ..text import counted, shorten
from .assignments import assigned_secrets, is_secret_pair
from .escapes import Visible, without_escapes
from .patterns import SecretSpan, known_secrets

MASK = "[masked]"

_MAX_NAMED = 10
_MAX_PLACE = 80
_SHORTEST = 6


class Masked(NamedTuple):
    """The kind and place of one masked secret. It never holds the secret itself."""

    kind: str
    place: str

    def __str__(self) -> str:
        return f"{self.kind} in {self.place}" if self.place else self.kind


class Masker:
    """Masks texts and JSON values, and remembers what it masked."""

    def __init__(self) -> None:
        self.found: list[Masked] = []

    @property
    def count(self) -> int:
        return len(self.found)

    def text(self, text: str, place: str = "") -> str:
        """Without terminal escapes and secrets. `place` names the text in the report."""
        text = without_escapes(text)
        parts, done, line, has_lines = [], 0, 1, "\n" in text
        for start, end, kind in _spans(text):
            line += text.count("\n", done, start)
            where = ", ".join(filter(None, [place, f"line {line}" * has_lines]))
            self.found.append(Masked(kind, where))
            parts += [text[done:start], MASK]
            line, done = line + text.count("\n", start, end), end
        return "".join([*parts, text[done:]])

    def value(self, value: Any, place: str = "", key: str = "") -> Any:
        """A copy of a JSON value with every string masked, keys included."""
        if isinstance(value, dict):
            return self._object(value, place)
        if isinstance(value, list | tuple):
            items = (self.value(one, f"{place}[{at}]", key) for at, one in enumerate(value))
            return type(value)(items)
        if not isinstance(value, str | int) or isinstance(value, bool):
            return value
        text = self.text(value, place) if isinstance(value, str) else str(value)
        if key and is_secret_pair(key, text):
            self.found.append(Masked("secret value", place))
            return MASK
        return text if isinstance(value, str) else value

    def _object(self, value: dict[str, Any], place: str) -> dict[str, Any]:
        masked: dict[str, Any] = {}
        label = value.get("name", value.get("key"))
        for number, (given, one) in enumerate(value.items(), start=1):
            name = self.text(given, f"a key of {place}" if place else "a key")
            while name != given and (name in masked or name in value):
                name += f" {number}"
            key = label if name == "value" and isinstance(label, str) else name
            inner = shorten(f"{place}.{name}" if place else name, _MAX_PLACE)
            masked[name] = self.value(one, inner, key)
        return masked

    def notes(self, within: str = "") -> list[str]:
        """One line for the user, or none if nothing was masked."""
        if not self.found:
            return []
        times = Counter(self.found)
        named = [f"{one}{f' ({n} times)' * (n > 1)}" for one, n in times.items()][:_MAX_NAMED]
        named += [f"and {len(times) - _MAX_NAMED:,} more"] * (len(times) > _MAX_NAMED)
        where = f" in {within}" if within else ""
        return [f"{counted(self.count, 'secret')} masked{where}: {'; '.join(named)}"]


def refuse_secret(what: str, name: str) -> None:
    """For a name that things are found by, which a mask would merge with others."""
    if span := next(_spans(name), None):
        raise BadInput(f"the {what} looks like a secret ({span.kind}); choose another name")


def _spans(text: str) -> Iterator[SecretSpan]:
    """In order. Those that overlap are one, named after a known format if one is among them."""
    if len(text) < _SHORTEST:
        return
    visible = Visible(text)
    # As long as the text, which `str.lower` does not promise.
    folded = visible.text.encode("ascii", "replace").lower().decode()
    found = [*known_secrets(visible.text, folded), *assigned_secrets(visible.text, folded)]
    merged: list[list[int]] = []
    for start, end, rank in sorted((one.start, one.end, at) for at, one in enumerate(found)):
        if merged and start < merged[-1][1]:
            merged[-1][1:] = max(merged[-1][1], end), min(merged[-1][2], rank)
        else:
            merged.append([start, end, rank])
    for start, end, rank in merged:
        yield SecretSpan(visible.offset(start), visible.offset(end - 1) + 1, found[rank].kind)
