"""Hiding obvious secrets before text reaches a model or a committed file."""

import re
from typing import Any

MASK = "[masked]"

_NAME = r"(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|secret|private)[_-]?key)"
# Where a pattern has a group, only that part is the secret.
_SECRETS = [
    re.compile(pattern)
    for pattern in (
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:[\sA-Za-z0-9+/=]|\\[nr])*"
        r"(?:-----END [A-Z ]{0,50}-----)?",
        r"(?:\b|(?<=\\n))(?:sk-(?=[\w-]{0,99}[A-Z\d])[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}"
        r"|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|xox[a-z]-[\w-]{10,}"
        r"|A[KS]IA[A-Z\d]{16}\b|AIza[\w-]{30,}|(?:hf|npm)_[A-Za-z\d]{30,}|pypi-AgE[\w-]{30,}"
        r"|eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]{8,})",
        r"://[^\s:/@]{0,100}:([^\s/@]{1,200})@",
        r"(?i)\b(?:bearer|authorization:\s{0,3}basic) ((?=[\w.~+/-]{0,99}[\d=])[\w.~+/=-]{12,})",
        rf"""(?i){_NAME}\\?["']?[ \t]{{0,3}}[:=][ \t]{{0,3}}\\?["']([^\s"'\\]{{6,}})""",
        # Unquoted, it has to look like a value: "token: expired" is a sentence.
        rf"""(?i){_NAME}[ \t]{{0,3}}[:=][ \t]{{0,3}}((?=[^\s"'\\]{{0,99}}\d)[^\s"'\\,;()]{{7,}})""",
        rf"""(?:{_NAME.upper()}|--{_NAME}|password)=([^\s"'\\,;()]{{4,}})""",
    )
]
_SECRET_KEY = re.compile(rf"(?i){_NAME}$")


class Masker:
    def __init__(self) -> None:
        self.count = 0

    def text(self, text: str) -> str:
        for pattern in _SECRETS:
            text = pattern.sub(self._hide, text)
        return text

    def value(self, value: Any, key: str = "") -> Any:
        """A copy of a JSON value with every string masked."""
        if isinstance(value, dict):
            return {name: self.value(one, name) for name, one in value.items()}
        if isinstance(value, list):
            return [self.value(one, key) for one in value]
        if not isinstance(value, str):
            return value
        if _SECRET_KEY.search(key) and re.fullmatch(r"\S{6,}", value) and value != MASK:
            self.count += 1
            return MASK
        return self.text(value)

    def _hide(self, match: re.Match[str]) -> str:
        start, end = match.span(match.lastindex or 0)
        secret = match.string[start:end]
        if secret.startswith((MASK, "$", "<", "{")):
            return match[0]
        self.count += 1
        return match.string[match.start() : start] + MASK + match.string[end : match.end()]
