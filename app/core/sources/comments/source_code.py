"""Finding a file's symbols and comments, with a grammar if its language has one."""

import re
from collections.abc import Iterable, Iterator, Sequence

from .languages import LANGUAGES
from .outline import Comment, Symbol

WITH_GRAMMAR = frozenset(LANGUAGES.values())
_ONLY_IN_CPP = r"(?m)^[ \t]*+(?:class \w|namespace\b|template ?<|public:|using \w)|\w::\w"


def scan(text: str, language: str, all_symbols: bool) -> tuple[list[Symbol], list[Comment]]:
    if language in WITH_GRAMMAR:
        from .syntax import TooCostlyError, by_grammar

        if language == "header":
            language = "cpp" if re.search(_ONLY_IN_CPP, text) else "c"
        try:
            return by_grammar(text.encode(errors="replace"), language, all_symbols)
        except TooCostlyError:
            language = "starlark" if language in ("python", "ruby", "shell") else "script"
    from .lexing import by_marks

    return [], by_marks(text, language)


def symbols_around(symbols: Sequence[Symbol], lines: Iterable[int]) -> Iterator[Symbol | None]:
    """The innermost symbol at each of the lines, which ascend."""
    waiting = sorted(symbols, key=lambda symbol: symbol.first)[::-1]
    around: list[Symbol] = []
    for line in lines:
        while waiting and waiting[-1].first <= line:
            around.append(waiting.pop())
        while around and around[-1].last < line:
            around.pop()
        yield around[-1] if around else None
