"""Finding comments and symbols in a file's syntax tree."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import count

from tree_sitter import Node, Parser

from .definitions import defined_by
from .grammars import GRAMMARS, load
from .outline import Comment, Symbol
from .thinning import THINNED_LANGUAGES, thinned

_COMMENTS = frozenset(
    ("comment", "line_comment", "block_comment", "multiline_comment", "documentation_comment")
)
_PREFIXES = frozenset(("decorator", "attribute_item", "template_parameter_list"))
_WRAPPERS = frozenset(
    (
        *("export_statement", "ambient_declaration", "lexical_declaration", "variable_declaration"),
        *("expression_statement", "decorated_definition", "block", "body_statement"),
        *("type_declaration", "const_declaration", "var_declaration", "template_declaration"),
        "declaration_command",
    )
)
"""A comment above one of these heads the first thing in it."""
_LOOK_BACK = 200
"""How far before a comment, in bytes, code on its line is looked at."""
_IN_MACRO = rb"""(?:[^"'/]|/(?!/)|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')*+(//.*)"""
_CHUNK = 8192
_SECONDS, _SECONDS_A_BYTE = 1.0, 2e-6
"""Of CPU time: over ten times what sound code takes. Some broken code takes quadratic time."""
_MOST_PIPES = 3000
"""Grammars take quadratic memory for a broken chain of `|`, in a step that cannot be ended."""


class TooCostlyError(Exception):
    """The grammar would take too much time or memory for the file."""


def by_grammar(data: bytes, language: str, all_symbols: bool) -> tuple[list[Symbol], list[Comment]]:
    """Both in the file's order. Without `all_symbols`, just those at or around a comment.

    That is several times faster, as only the branches that hold a comment mark are walked.
    """
    grammar = GRAMMARS[language]
    definitions, has_docstrings = grammar.definitions, language == "python"
    if not (all_symbols or has_docstrings or re.search(grammar.marks, data)):
        return [], []
    data, root = _tree(data, language, all_symbols)
    marks = iter([(0, len(data))]) if all_symbols else _marks(data, grammar.marks)
    beyond = (len(data) + 1, len(data) + 1)
    mark_start, mark_end = next(marks, beyond)
    symbols: list[Symbol] = []
    comments: list[Comment] = []
    stack = [(iter(root.named_children), "", False)]
    follows_comment, prefix_line = True, 0
    while stack:
        children, owner, is_local = stack[-1]
        for node in children:
            if not follows_comment and node.end_byte <= mark_start:
                continue
            start, end, node_type = node.start_byte, node.end_byte, node.type
            while mark_end <= start:
                mark_start, mark_end = next(marks, beyond)
            if node_type in _COMMENTS or (has_docstrings and _is_docstring(node)):
                comments.append(_comment(node, data, node_type not in _COMMENTS))
                follows_comment = True
                continue
            if node_type in _PREFIXES:
                prefix_line, follows_comment = prefix_line or node.start_point[0] + 1, True
                if end > mark_start:
                    comments += _comments_within(node, data)
                continue
            if node_type == "preproc_arg":
                comments += _comment_in_macro(node, data)
            name = owner
            if definition := definitions.get(node_type):
                found = defined_by(node, data, definition, owner, prefix_line, is_local)
                symbols += found
                name = found[-1].name if found else owner
            if definition or node_type not in _WRAPPERS:
                follows_comment, prefix_line = False, 0
            if follows_comment or end > mark_start:
                stack.append((iter(node.named_children), name, is_local or _is_scope(node_type)))
                break
        else:
            stack.pop()
            prefix_line = 0
    return symbols, comments


def _tree(data: bytes, language: str, all_symbols: bool) -> tuple[bytes, Node]:
    """With the text that it was parsed from."""
    if not all_symbols and language in THINNED_LANGUAGES:
        root = _parse(less := thinned(data, language), language)
        if less == data or not root.has_error:
            return less, root
    return data, _parse(data, language)


def _parse(data: bytes, language: str) -> Node:
    if _has_endless_pipeline(data, language):
        raise TooCostlyError(language)
    parser = Parser(load(language))
    deadline = time.thread_time() + _SECONDS + _SECONDS_A_BYTE * len(data)
    is_late, checks = False, count()

    def should_stop(*_: object) -> bool:
        nonlocal is_late
        # Reading the clock is a system call, and this is called for every few tokens.
        is_late = is_late or (next(checks) % 16 == 0 and time.thread_time() > deadline)
        return is_late

    def read(at: int, _: object) -> bytes:
        """A lexer that looks far ahead reports no progress, but does read."""
        return b"" if should_stop() else data[at : at + _CHUNK]

    with suppress(ValueError):
        tree = parser.parse(read, progress_callback=should_stop)
        if not is_late:
            return tree.root_node
    raise TooCostlyError(language)


def _has_endless_pipeline(data: bytes, language: str) -> bool:
    """In shell, one can go on over any number of lines."""
    if data.count(b"|") <= _MOST_PIPES:
        return False
    return language == "shell" or any(line.count(b"|") > _MOST_PIPES for line in data.split(b"\n"))


def _marks(data: bytes, pattern: bytes) -> Iterator[tuple[int, int]]:
    """From the start of each mark's line to the mark's end."""
    for match in re.finditer(pattern, data):
        start, end = match.span()
        earliest = start - _LOOK_BACK if start > _LOOK_BACK else 0
        yield data.rfind(b"\n", earliest, start) + 1 or earliest, end


@cache
def _is_scope(node_type: str) -> bool:
    return bool(
        re.search(
            "func|method|lambda|constructor|accessor|^command$|^(de)?init_declarati", node_type
        )
    )


def _is_docstring(node: Node) -> bool:
    return (
        node.type == "expression_statement"
        and node.child_count == 1
        and node.children[0].type == "string"
    )


def _comments_within(node: Node, data: bytes) -> Iterator[Comment]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if node.type in _COMMENTS:
            yield _comment(node, data, False)
        else:
            waiting += reversed(node.named_children)


def _comment_in_macro(node: Node, data: bytes) -> Iterator[Comment]:
    """C's grammar takes the comment in `#define LIMIT 5 // why` for part of the value."""
    if match := re.compile(_IN_MACRO).match(data, node.start_byte, node.end_byte):
        line = node.start_point[0] + 1 + data.count(b"\n", node.start_byte, match.start(1))
        yield Comment(match[1].decode(errors="replace").rstrip(), line, line, False)


def _comment(node: Node, data: bytes, is_docstring: bool) -> Comment:
    start, end, (row, column) = node.start_byte, node.end_byte, node.start_point
    text = data[start:end].decode(errors="replace").rstrip()
    before = data[start - min(column, _LOOK_BACK) : start].strip()
    is_alone = not before or (before == b"{" and data.startswith(b"}", end))  # As in JSX.
    return Comment(text, row + 1, row + 1 + text.count("\n"), is_alone, is_docstring)
