"""A Markdown heading as plain text. The parser is imported only for more than simple markup."""

import re
from functools import cached_property

_SPECIAL = r"`*_\[\]<&\\~\x00"
_PLAIN = rf"[^{_SPECIAL}]"
_MARKUP = re.compile(rf"[{_SPECIAL}]")
_TOKEN = re.compile(
    rf"""`(?P<code>[^`\s\x00][^`\x00]*+)`(?!`)
    | (?<!!)\[(?P<link>{_PLAIN}++)\]\([^\s()<\\`]*+\)
    | (?<!!)\[(?P<label>{_PLAIN}++)\](?![(\[])
    | (?<!\S)(?P<stars>\*\*?)(?P<stressed>[^\W_]{_PLAIN}*+)(?<!\s)(?P=stars)(?![^\s:,.])
    | (?P<literal>&(?!\#?\w+;) | (?<=[^\W_])_(?=[^\W_]) | ~(?!~) | <(?=[\s\d=][^>]*+\Z))
    | [{_SPECIAL}]""",
    re.X,
)
_DEFINITION = r"(?m)^ {0,3}\[([^\[\]\n]++)\]:\s*+\S++(?: +[\"'(].*)? *$"
_LABEL = r"\[([^\[\]]++)\]"


class Titles:
    """The titles of one document, whose link definitions decide what `[1.0]` means."""

    def __init__(self, text: str) -> None:
        self._text = text

    def plain(self, source: str) -> str:
        if not _MARKUP.search(source):
            return " ".join(source.split())
        pieces: list[str] = []
        at = 0
        for token in _TOKEN.finditer(source):
            if token.lastgroup is None:
                return self._parsed(source)
            is_text = token["label"] and not self._is_defined(token["label"])
            pieces += source[at : token.start()], token[0] if is_text else token[token.lastgroup]
            at = token.end()
        return " ".join("".join([*pieces, source[at:]]).split())

    def _parsed(self, source: str) -> str:
        from .blocks import MarkdownDocument

        labels = filter(self._is_defined, re.findall(_LABEL, source))
        return MarkdownDocument("".join(f"[{label}]: #\n" for label in labels)).plain(source)

    def _is_defined(self, label: str) -> bool:
        return _normal(label) in self._labels

    @cached_property
    def _labels(self) -> set[str]:
        return set(map(_normal, re.findall(_DEFINITION, self._text)))


def _normal(label: str) -> str:
    return " ".join(label.split()).casefold()
