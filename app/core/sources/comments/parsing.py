"""Outlining a file: with tree-sitter where there is a grammar, else by its comment marks."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tree_sitter import Node, Parser, QueryCursor

from ...repo.listing import MARKDOWN_SUFFIXES
from .grammars import grammar
from .outline import EXTENSION, FUNCTION, LANGUAGES, TYPE, VALUE, Citation, Outline, Symbol

_ID = re.compile(
    r"(?<![\w-])[0-9a-f]{8}(?:-[0-9a-f]{1,12}){0,4}(?!\w)"
    r"|(?<![\w./-])[\w./-]+\.(?:md|markdown|mdx)(?!\w)(?:#[^\s)\]>`'\",;.]+)?",
    re.ASCII | re.IGNORECASE,
)
_MARKUP_COMMENT = r"<!--(?s:.*?)(?:-->|\Z)"
_ANY_COMMENT = (
    rf"(?m){_MARKUP_COMMENT}|(?<!\S)/\*(?=[\s*])(?s:.*?)(?:\*/|\Z)"
    r"|(?:(?<!\S)(?://|#\s|--\s)|^[ \t]*(?:[#;%]|--)).*"
)
_FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
_PREFIXES = ("decorator", "attribute_item")


class _Comment(NamedTuple):
    text: str
    first: int
    last: int
    is_alone: bool
    """No code comes before it on its line."""
    is_docstring: bool = False


def parse(data: bytes, suffix: str) -> Outline:
    data = data.removeprefix(codecs.BOM_UTF8)
    text = data.decode(errors="replace")
    lines = text.split("\n")
    if suffix in LANGUAGES:
        symbols, comments = _by_grammar(data, LANGUAGES[suffix], lines)
    else:
        pattern = _MARKUP_COMMENT if suffix in MARKDOWN_SUFFIXES else _ANY_COMMENT
        symbols, comments = [], list(_by_marks(text, pattern, lines))
    remarks = {
        line
        for comment in comments
        if comment.is_alone and not comment.is_docstring
        for line in range(comment.first, comment.last + 1)
    }
    symbols = [one._replace(first=_above(one.first, remarks)) for one in symbols]
    first_code = next(
        (at for at, line in enumerate(lines, 1) if line.strip() and at not in remarks), len(lines)
    )
    innermost = {line: one for one in symbols for line in range(one.first, one.last + 1)}
    ends = [*(at for at, line in enumerate(lines) if not line.strip()), len(lines)]
    citations = [
        Citation(name, comment.first + offset, *_scope(comment, innermost, ends, first_code))
        for comment in comments
        for offset, line in enumerate(comment.text.split("\n"))
        for name in _ID.findall(line)
    ]
    return Outline(symbols, citations)


def _by_grammar(data: bytes, name: str, lines: list[str]) -> tuple[list[Symbol], list[_Comment]]:
    language, query = grammar(name)
    tree = Parser(language).parse(data)
    comments, definitions = [], []
    for _, captures in QueryCursor(query).matches(tree.root_node):
        nodes = {label: found[0] for label, found in captures.items()}
        if node := nodes.get("comment"):
            text, (row, column) = _text(node).rstrip(), node.start_point
            last, is_docstring = row + 1 + text.count("\n"), "comment" not in node.type
            is_alone = not lines[row][:column].strip()
            comments.append(_Comment(text, row + 1, last, is_alone, is_docstring))
        else:
            kind = next(kind for kind in (FUNCTION, TYPE, VALUE, EXTENSION) if kind in nodes)
            definitions.append((nodes[kind], kind, nodes))
    definitions.sort(key=lambda found: (found[0].start_byte, -found[0].end_byte))
    return list(_symbols(definitions)), comments


def _symbols(definitions: Sequence[tuple[Node, str, dict[str, Node]]]) -> Iterator[Symbol]:
    around: list[tuple[Node, Symbol]] = []
    for node, kind, parts in definitions:
        while around and (around[-1][0].end_byte <= node.start_byte or around[-1][0] == node):
            around.pop()
        if "body" in parts and parts["body"].type in _FUNCTION_VALUES:
            kind = FUNCTION
        if kind == VALUE and _is_local(node):
            continue
        owner = _bare(parts["owner"]) if "owner" in parts else around[-1][1].name if around else ""
        start = node
        while (before := start.prev_named_sibling) and before.type in _PREFIXES:
            start = before
        rows = (parts["name"].start_point[0], start.start_point[0], node.end_point[0])
        symbol = Symbol(_bare(parts["name"]), owner, kind, *(row + 1 for row in rows))
        around.append((node, symbol))
        yield symbol


def _is_local(node: Node) -> bool:
    while parent := node.parent:
        if re.search("func|method|lambda|constructor", parent.type):
            return True
        node = parent
    return False


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _bare(node: Node) -> str:
    """`*pool.Queue[T]` is Queue."""
    words = re.findall(r"[\w$]+", re.split(r"[<\[]", _text(node))[0])
    return str(words[-1]) if words else ""


def _by_marks(text: str, pattern: str, lines: list[str]) -> Iterator[_Comment]:
    line, at, previous = 1, 0, 0
    for match in re.finditer(pattern, text):
        line, at = line + text.count("\n", at, match.start()), match.start()
        is_alone = line != previous and match[0].strip().startswith(lines[line - 1].strip())
        previous = line
        yield _Comment(match[0], line, line + match[0].rstrip().count("\n"), is_alone)


def _above(line: int, remarks: set[int]) -> int:
    while line - 1 in remarks:
        line -= 1
    return line


def _scope(
    comment: _Comment, innermost: Mapping[int, Symbol], ends: Sequence[int], first_code: int
) -> tuple[int, int]:
    """The symbol that the comment is on or in, the file that it heads, or the lines below it.

    `ends` are the lines that a blank one follows, and the last of the file.
    """
    if inner := innermost.get(comment.first):
        heads_it = comment.first <= inner.line + comment.is_docstring
        if heads_it or inner.kind in (FUNCTION, VALUE):
            return inner.first, inner.last
    elif comment.is_alone and comment.first < first_code + comment.is_docstring:
        return 1, ends[-1]
    if not comment.is_alone:
        return comment.first, comment.last
    return comment.first, ends[bisect_left(ends, comment.last)]
