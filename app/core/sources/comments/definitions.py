"""The symbols that one node of a syntax tree defines."""

import re

from tree_sitter import Node

from .grammars import Definition
from .outline import EXTENSION, FUNCTION, VALUE, Symbol

_FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
_ONLY_OF_FUNCTIONS = ("pair", "assignment_expression")
_ONLY_WITH_BODY = frozenset(
    ("mod_item", "struct_specifier", "union_specifier", "enum_specifier", "class_specifier")
)
_NOT_NAMES = ("object_pattern", "array_pattern", "subscript", "computed_property_name", ",")
_WHOLE_NAMES = ("word", "destructor_name", "operator_name", "operator", "setter")
_LONGEST_NAME = 200


def defined_by(
    node: Node, data: bytes, definition: Definition, owner: str, first: int, is_local: bool
) -> list[Symbol]:
    """`first` is the line of its decorators, or 0. A local value is no symbol."""
    kind, node_type = definition.kind, node.type
    if kind == VALUE or node_type in _ONLY_OF_FUNCTIONS:
        value = node.child_by_field_name("right" if kind == FUNCTION else "value")
        if value and value.type in _FUNCTION_VALUES:
            kind = FUNCTION
        elif is_local or kind == FUNCTION:
            return []
    elif node_type in _ONLY_WITH_BODY and not node.child_by_field_name("body"):
        return []
    elif node_type == "method_declaration":
        receivers = _follow(node, ["receiver:", "parameter_declaration", "type:"])
        owner = _bare(receivers[0], data) if receivers else owner
    elif node_type == "class_declaration" and node.child_by_field_name("declaration_kind"):
        kind = EXTENSION if _follow(node, ["extension"]) else kind
    row, column = node.end_point
    first, last = first or node.start_point[0] + 1, row + (column > 0)
    symbols = []
    for path in definition.paths:
        for found in _follow(node, path):
            name, scope, is_function = _declared(found, data)
            if name.type not in _NOT_NAMES and (text := _bare(name, data)):
                its_kind = FUNCTION if is_function and kind == VALUE else kind
                line = name.start_point[0] + 1
                symbols.append(Symbol(text, scope or owner, its_kind, line, first, max(line, last)))
    return symbols


def _follow(node: Node, path: list[str]) -> list[Node]:
    nodes = [node]
    for step in path:
        if step[-1] == ":":
            nodes = [child for one in nodes for child in one.children_by_field_name(step[:-1])]
        else:
            nodes = [child for one in nodes for child in one.children if child.type == step]
    return nodes


def _declared(node: Node, data: bytes) -> tuple[Node, str, bool]:
    """Of C's `*Queue::push(int)`: the name, its scope, and whether it is a function."""
    scope, is_function = "", False
    while True:
        if node.type in ("qualified_identifier", "scope_resolution"):
            outer, inner = node.child_by_field_name("scope"), node.child_by_field_name("name")
            scope = _bare(outer, data) if outer else scope
        elif node.type.endswith("_declarator"):
            is_function = node.type == "function_declarator"
            inner = node.child_by_field_name("declarator") or next(iter(node.named_children), None)
        else:
            inner = None
        if not inner:
            return node, scope, is_function
        node = inner


def _bare(node: Node, data: bytes) -> str:
    """`*pool.Queue[T]` is Queue."""
    start = node.start_byte
    text = data[start : min(node.end_byte, start + _LONGEST_NAME)].decode(errors="replace")
    if text.isidentifier():
        return text
    if node.type in _WHOLE_NAMES or text.startswith("`"):
        return " ".join(text.strip("`").split())
    words = re.findall(r"[\w$]+", re.split(r"[<\[]", text)[0])
    return str(words[-1]) if words else ""
