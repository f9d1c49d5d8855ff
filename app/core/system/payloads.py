"""Parsing JSON or YAML from people and models into plain JSON values, within limits."""

import json
import math
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import yaml

from .errors import BadInput
from .parsing import unique_keys

MAX_BYTES = 1_000_000

_MAX_DEPTH = 50
_MAX_VALUES = 200_000
_MAX_EXPANDED = 10 * MAX_BYTES
# YAML 1.1 would also turn no, 12:30, 010 and 2026-01-01 into something else.
_YAML_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,30})(?:\.\d{1,30})?")
_HASH_IN_TEXT = re.compile(r"[ \t]+#[^\s#]")
_YAML_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}


def parse_object(text: str, name: str) -> dict[str, Any]:
    """`name` says where the text came from."""
    try:
        value = _json_or_yaml(text)
    except (ValueError, RecursionError) as error:
        cause = "nested too deeply" if isinstance(error, RecursionError) else error
        raise BadInput(f"{name}: {cause}") from None
    if not isinstance(value, dict):
        cause = "empty" if value is None else "not an object"
        raise BadInput(f"{name}: {cause}; give keys with values, as JSON or YAML")
    return value


def parse_json_at(text: str, start: int) -> Any:
    """The JSON value that begins there, whatever follows it. Raises ValueError."""
    return _checked(json.JSONDecoder(object_pairs_hook=unique_keys).raw_decode(text, start)[0], 0)


def _json_or_yaml(text: str) -> Any:
    try:
        return _checked(json.loads(text, object_pairs_hook=unique_keys), 0)
    except json.JSONDecodeError as error:
        # Broken JSON is often valid YAML with another meaning.
        if re.match(r'\s*\{\s*"', text):
            raise ValueError(f"not valid JSON: {error}") from None
    return parse_yaml(text, keeps_all_text=True)


def parse_yaml(text: str, *, keeps_all_text: bool = False) -> Any:
    """Raises ValueError; with `keeps_all_text` also where a `#12` would be read as a comment."""
    try:
        return _checked(_YamlReader(text, keeps_all_text).document(), 0)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" (line {mark.line + 1})" if mark else ""
        raise ValueError(f"not valid YAML: {getattr(error, 'problem', error)}{where}") from None


class _YamlReader:
    """Counts as it reads, so that a text over a limit is refused before the rest is parsed."""

    def __init__(self, text: str, keeps_all_text: bool) -> None:
        self._text, self._keeps_all_text = text.removeprefix("\ufeff"), keeps_all_text
        self._events: Iterator[Any] = yaml.parse(self._text, yaml.CBaseLoader)
        self._anchors: dict[str, tuple[Any, int, int] | None] = {}
        """Each with its value, and the values and characters in that. None while it is open."""
        self._values = self._characters = 0
        self._has_aliases = False

    def document(self) -> Any:
        starts = (one for one in self._events if isinstance(one, yaml.DocumentStartEvent))
        value = self._value(next(self._events), 0) if next(starts, None) else None
        if next(starts, None):
            raise ValueError("not valid YAML: it holds several documents; remove the --- line")
        return value

    def _value(self, event: Any, depth: int, *, is_key: bool = False) -> Any:
        if depth > _MAX_DEPTH:
            raise ValueError(f"nested more than {_MAX_DEPTH} levels deep")
        if isinstance(event, yaml.AliasEvent):
            return self._aliased(str(event.anchor))
        values, characters = self._values, self._characters
        if event.anchor:
            self._anchors[event.anchor] = None
        is_scalar = isinstance(event, yaml.ScalarEvent)
        self._count(not is_key, len(event.value) if is_scalar else 0)
        value = self._scalar(event, is_key) if is_scalar else self._collection(event, depth + 1)
        if event.anchor:
            size = self._values - values, self._characters - characters
            self._anchors[event.anchor] = value, *size
        return value

    def _collection(self, start: Any, depth: int) -> Any:
        items = takewhile(lambda one: not isinstance(one, yaml.CollectionEndEvent), self._events)
        if isinstance(start, yaml.SequenceStartEvent):
            return [self._value(one, depth) for one in items]
        pairs = []
        for event in items:
            if not isinstance(key := self._value(event, depth, is_key=True), str):
                raise ValueError("a key is not text; quote any value that starts with { or [")
            pairs.append((key, self._value(next(self._events), depth)))
        return unique_keys(pairs)

    def _scalar(self, event: Any, is_key: bool) -> Any:
        if event.style or is_key:
            return event.value
        end = event.end_mark
        if self._keeps_all_text and _HASH_IN_TEXT.match(self._text, end.index):
            fix = "put the value in quotes"
            raise ValueError(f"YAML drops the text after # (line {end.line + 1}); {fix}")
        if number := _YAML_NUMBER.fullmatch(event.value):
            return float(number[0]) if "." in number[0] else int(number[0])
        return _YAML_WORDS.get(event.value.lower(), event.value)

    def _aliased(self, anchor: str) -> Any:
        if anchor not in self._anchors:
            raise ValueError(f"not valid YAML: *{anchor} names no anchor; put the value in quotes")
        if (known := self._anchors[anchor]) is None:
            raise ValueError(f"nested too deeply: *{anchor} is inside itself")
        self._has_aliases = True
        self._count(*known[1:])
        return known[0]

    def _count(self, values: int, characters: int) -> None:
        self._values += values
        self._characters += characters
        if self._values > _MAX_VALUES or self._characters > _MAX_EXPANDED:
            is_long = self._characters > _MAX_EXPANDED
            limit = f"{_MAX_EXPANDED:,} characters" if is_long else f"{_MAX_VALUES:,} values"
            cause = " once its aliases are expanded" * self._has_aliases
            raise ValueError(f"over {limit}{cause}; send less")


def _checked(value: Any, depth: int) -> Any:
    """Only what can be written as UTF-8 JSON and read back."""
    if depth > _MAX_DEPTH:
        raise ValueError(f"nested more than {_MAX_DEPTH} levels deep")
    if isinstance(value, dict):
        return unique_keys([(_checked(k, depth), _checked(v, depth + 1)) for k, v in value.items()])
    if isinstance(value, list):
        return [_checked(one, depth + 1) for one in value]
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{value} is not a JSON number")
    if isinstance(value, str) and not value.isascii():
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return value
