"""Payloads as people and models write them, JSON or YAML, read as plain JSON values."""

import json
import math
import re
from collections import Counter
from typing import Any

import yaml

from ..errors import BadInput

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
    return _checked(json.JSONDecoder(object_pairs_hook=_unique).raw_decode(text, start)[0], 0)


def _json_or_yaml(text: str) -> Any:
    try:
        return _checked(json.loads(text, object_pairs_hook=_unique), 0)
    except json.JSONDecodeError as error:
        # Broken JSON is often valid YAML with another meaning.
        if re.match(r'\s*\{\s*"', text):
            raise ValueError(f"not valid JSON: {error}") from None
    value = parse_yaml(text)
    for token in yaml.scan(text, yaml.BaseLoader) if _HASH_IN_TEXT.search(text) else ():
        is_plain = isinstance(token, yaml.ScalarToken) and token.plain
        if is_plain and _HASH_IN_TEXT.match(text, token.end_mark.index):
            line = token.end_mark.line + 1
            raise ValueError(f"YAML drops the text after # (line {line}); put the value in quotes")
    return value


def parse_yaml(text: str) -> Any:
    """Raises ValueError."""
    try:
        node = yaml.compose(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" (line {mark.line + 1})" if mark else ""
        raise ValueError(f"not valid YAML: {getattr(error, 'problem', error)}{where}") from None
    return _checked(_from_yaml(node, Counter()), 0) if node else None


def _from_yaml(node: yaml.Node, seen: Counter[str]) -> Any:
    _count(node, seen)
    if isinstance(node, yaml.SequenceNode):
        return [_from_yaml(item, seen) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        if not all(isinstance(key, yaml.ScalarNode) for key, _ in node.value):
            raise ValueError("a key is not text; quote any value that starts with { or [")
        for key, _ in node.value:
            seen["characters"] += len(key.value)
        return _unique([(key.value, _from_yaml(value, seen)) for key, value in node.value])
    if getattr(node, "style", None):
        return node.value
    if _YAML_NUMBER.fullmatch(node.value):
        return json.loads(node.value)
    return _YAML_WORDS.get(node.value.lower(), node.value)


def _count(node: yaml.Node, seen: Counter[str]) -> None:
    seen["values"] += 1
    seen["characters"] += len(node.value) if isinstance(node, yaml.ScalarNode) else 0
    for unit, limit in (("values", _MAX_VALUES), ("characters", _MAX_EXPANDED)):
        if seen[unit] > limit:
            raise ValueError(f"over {limit:,} {unit} once its aliases are expanded")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key {key!r} is given twice; keep one")
    return found


def _checked(value: Any, depth: int) -> Any:
    """Only what can be written as UTF-8 JSON and read back."""
    if depth > _MAX_DEPTH:
        raise ValueError(f"nested more than {_MAX_DEPTH} deep")
    if isinstance(value, dict):
        return {_checked(key, depth): _checked(one, depth + 1) for key, one in value.items()}
    if isinstance(value, list):
        return [_checked(one, depth + 1) for one in value]
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"{value} is not a JSON number")
    if isinstance(value, str) and not value.isascii():
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return value
