"""What the first release masked, for comparing with the dead ends and labels that it stored.

These patterns are part of the stored format: they never change, and nothing is written with them.
"""

import re

_PASSWORD = r"(?:pass(?:word|wd|phrase)|_pass)"
_NAME = rf"(?:{_PASSWORD}|secret|token|(?:api|access|secret|private)[_-]?key(?:_base)?)"
_BEGIN, _END = (
    rf"-----{edge} [A-Z ]{{0,30}}PRIVATE KEY[A-Z ]{{0,10}}-----" for edge in ("BEGIN", "END")
)
_BASE64 = r"[A-Za-z0-9+/=]{30,}"
_VALUE = r"""[^\s"'\\,;()]"""
_IS = r"[ \t]{0,3}[:=][ \t]{0,3}"
# Where a pattern has a group, only that part is the secret.
_SECRETS = [
    re.compile(pattern)
    for pattern in (
        # A key's lines may carry a diff's marks, line numbers or headers.
        rf"(?s){_BEGIN}(?=[ \t]*(?:\n|\\[rn]|{_BASE64}))(?:(?!-----BEGIN).){{0,20000}}?{_END}",
        rf"{_BEGIN}(?:(?:\s|\\[rn]){{1,8}}[^\n]{{0,40}}?{_BASE64})+",
        r"(?:\b|(?<=\\n))(?:sk-(?=[\w-]{0,99}[A-Z\d])[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}"
        r"|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|xox[a-z]-[\w-]{10,}"
        r"|A[KS]IA[A-Z\d]{16}\b|AIza[\w-]{30,}|(?:hf|npm)_[A-Za-z\d]{30,}|pypi-AgE[\w-]{30,}"
        r"|eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]{8,})",
        r"://[^\s:/@]{0,100}:([^\s/@]{1,200})@",
        rf"\bcurl [^\n]{{0,300}}?(?:-u|--user) [^\s:]{{1,100}}:({_VALUE}+)",
        r"(?i)\bauthorization: {0,3}(?:basic|bearer) ([\w.~+/=-]{8,})",
        r"(?i)\bbearer ((?=(?:[a-z_.~+/-]{0,50}\d){2})[\w.~+/=-]{12,})",
        rf"""(?i){_PASSWORD}\\?["']?{_IS}\\?["']([^\n"'\\]{{6,200}})\\?["']""",
        rf"""(?i){_NAME}\\?["']?{_IS}\\?["']([^\s"'\\]{{6,}})""",
        # Unquoted, it has to look like a value: "token: expired" is a sentence.
        rf"(?i)(?:{_NAME}{_IS}|--{_NAME} )((?={_VALUE}{{0,99}}\d){_VALUE}{{7,}})",
        rf"(?:{_NAME.upper()}|--{_NAME}|password)=({_VALUE}{{4,}})",
        rf"{_NAME.upper()}{_IS}([A-Za-z]{{16,}})\b",
    )
]
_NO_SECRET = re.compile(r"(?i)\[masked\]|[$<{]|(?:true|false|none|null)\W*$")


def as_first_masked(text: str) -> str:
    for pattern in _SECRETS:
        text = pattern.sub(_hide, text)
    return text


def _hide(match: re.Match[str]) -> str:
    start, end = match.span(match.lastindex or 0)
    if _NO_SECRET.match(match.string[start:end]):
        return match[0]
    return f"{match.string[match.start() : start]}[masked]{match.string[end : match.end()]}"
