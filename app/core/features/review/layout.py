"""Whether a change only reformats code. Pure."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence

from ...sources.comments.languages import LANGUAGES
from ..why.history.hunks import Hunk, is_reformatting

_STRING = re.compile(r"""(["'])(.*?)\1""")
_PYTHON, _SHELL = (".py", ".pyi", ".pyw"), (".sh", ".bash", ".ksh")
_SCANNED = 20_000


def only_layout(hunks: Sequence[Hunk], old: bytes, new: bytes, suffix: str) -> list[bool]:
    """For each hunk of a file, given both versions of it."""
    if not (old and new) or suffix not in LANGUAGES or suffix in _SHELL:
        return [False] * len(hunks)
    found = [_looks_the_same(one, suffix) for one in hunks]
    if suffix in _PYTHON and not all(found):
        # A hunk may start inside brackets or a string, which only the whole file shows.
        keeps_words = [_letters(one.whole.old) == _letters(one.whole.new) for one in hunks]
        if keeps_words != found and any(keeps_words) and _is_same_program(old, new):
            return [one or other for one, other in zip(found, keeps_words, strict=True)]
    return found


def _looks_the_same(hunk: Hunk, suffix: str) -> bool:
    """Stricter than blame's test, since white space in a string or an indent can be the change."""
    old, new = hunk.whole.old, hunk.whole.new
    is_reindented = suffix in _PYTHON and list(_indents(old)) != list(_indents(new))
    return _strings(old) == _strings(new) and not is_reindented and is_reformatting([hunk])


def _strings(lines: Sequence[str]) -> list[str]:
    return [text for line in lines for _, text in _STRING.findall(line[:_SCANNED]) if text]


def _indents(lines: Sequence[str]) -> Iterator[int]:
    """Of the lines outside brackets."""
    depth = 0
    for line in filter(str.strip, lines):
        if not depth:
            yield len(line) - len(line.lstrip())
        code = _STRING.sub("", line[:_SCANNED]).partition("#")[0]
        depth = max(depth + sum(map(code.count, "([{")) - sum(map(code.count, ")]}")), 0)


def _letters(lines: Sequence[str]) -> str:
    return re.sub(r"\W+", "", "".join(lines))


def _is_same_program(old: bytes, new: bytes) -> bool:
    try:
        return _syntax_tree(old) == _syntax_tree(new)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _syntax_tree(source: bytes) -> str:
    """Without the white space in docstrings, which formatters change."""
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Constant(str(text)) as docstring):
                docstring.value = " ".join(text.split())
    return ast.dump(tree)
