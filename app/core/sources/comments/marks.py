"""For each language with no grammar: how it writes comments, strings and the names of things.

A string or comment that is never closed runs to the end of its line or of the file, so that no
pattern fails after a long look ahead.
"""

import re
from typing import NamedTuple


class CommentMarks(NamedTuple):
    """Regular expressions for one language's comments, strings and names."""

    comments: str
    strings: str = "(?!)"
    """All that can hold a comment mark without being a comment."""
    label: str = "(?!)"
    """Matches a line that names something; its last group is the name."""


def _between(start: str, end: str) -> str:
    return rf"{re.escape(start)}(?s:.*?)(?:{re.escape(end)}|\Z)"


def _any(*patterns: str) -> str:
    return "|".join(patterns)


def _after(keywords: str, name: str = r"[\w.]+[?!]?") -> str:
    return rf"(?:[\w@]+ +){{0,3}}?(?:{keywords.replace(' ', '|')}) +({name})"


_DOUBLE = r'"(?:[^"\\\n]|\\.)*+"?'
_LONG_DOUBLE = r'"(?:[^"\\]|\\(?s:.))*+"?'
_SINGLE = r"(?<!\w)'(?:[^'\\\n]|\\.)*+'?"
_RAW_SINGLE = r"(?<!\w)'[^'\n]*+'?"
_CHARACTER = r"'(?:[^'\\\n]|\\.)'"
_QUOTES = _any(_DOUBLE, _SINGLE)
_TRIPLE = _any(_between('"""', '"""'), _between("'''", "'''"))
_HEREDOC = r"<<[-~]?['\"]?(?P<end>[A-Z_]\w{0,40}+)(?s:.*?)(?:^[ \t]*+(?P=end)\b|\Z)"
_URL = r"(?<=\w)://[^\s)'\"]*"

_HASH, _SPACED_HASH, _LINE_HASH = "#.*", r"(?<!\S)#.*", r"^[ \t]*+#.*"
_BLOCK = _between("/*", "*/")
_SLASHES = _any("//.*", _BLOCK)
_MARKUP = _between("<!--", "-->")

_KEY = r"""(?:export +|set +)?["']?([\w.@/-]+)["']? *[:=]"""
_TABLE = r"\[+ *([^\]]+)\]"
_CALL = r"([\w.-]+) *(?:<-|=|\()"
_DECLARED = _after(
    "class object trait interface enum struct message service rpc def fn function contract "
    "model type val var const task module"
)
_SELECTOR = r"([^{}]*[^{}\s]) *\{|([\w$@-]+):"

_YAML_STRINGS = _any(
    # A block scalar holds all that is indented further than its key.
    r"^(?P<indent> *+)(?P<item>- ++)?[^\s#](?:[^\n#]|(?<=\S)#)*?(?<=[:\s])[|>][-+\d]{0,2}"
    r"(?:[ \t]++#.*)?[ \t]*+$"
    r"(?:\n(?:[ \t]*+$|(?P=indent)(?(item)(?:   )|[ ]).*))*+",
    r"^(?P<list> *+)- ++[|>][-+\d]{0,2}[ \t]*+$(?:\n(?:[ \t]*+$|(?P=list) .*))*+",
    rf"(?:^|(?<=[:-] )|(?<=[\[{{,])) *+(?:{_LONG_DOUBLE}|'(?:[^']|'')*+'?)",
)

MARKS = {
    "yaml": CommentMarks(
        _SPACED_HASH, _YAML_STRINGS, rf"- +(?:name|id|uses): +(.+)|(?:- +)?{_KEY}"
    ),
    "toml": CommentMarks(_HASH, _any(_TRIPLE, _DOUBLE, _RAW_SINGLE), _any(_TABLE, _KEY)),
    "sql": CommentMarks(
        _any("--.*", _BLOCK),
        _any(r"'[^']*+'?", _DOUBLE, r"`[^`\n]*+`?"),
        r"(?i:(?:create|alter|drop) (?:\w+ ){0,3}?(?:table|view|index|function|procedure|trigger|"
        r"type|policy|schema|sequence) (?:concurrently )?(?:if (?:not )?exists )?)[\"`]?([\w.]+)",
    ),
    "dockerfile": CommentMarks(
        _LINE_HASH, _HEREDOC, r"((?:ENV|ARG) \w+|[A-Z]{3,}\b(?: [\w./:-]+)?)"
    ),
    "make": CommentMarks(
        r"^[ \t]*+@?#.*|(?<![^ \t])#.*",
        _any(_DOUBLE, _RAW_SINGLE),
        r"\.PHONY: *(\S+)|(?:export +)?([\w./%$(){}-]+) *[:?+]?[:=]",
    ),
    "cmake": CommentMarks(
        _any(_between("#[[", "]]"), _HASH),
        _any(_LONG_DOUBLE, _between("[[", "]]"), _between("[=[", "]=]"), r"\\."),
        r"(?i:set|option|function|macro|add_\w+) *\( *([\w.-]+)",
    ),
    "ini": CommentMarks(r"^[ \t]*+[#;].*|(?<=[ \t])[#;] .*", _DOUBLE, _any(_TABLE, _KEY)),
    "properties": CommentMarks(r"^[ \t]*+[#!].*", label=_KEY),
    "patterns": CommentMarks("^#.*", label=r"(\S+)"),
    "hash": CommentMarks(
        _SPACED_HASH, _any(_HEREDOC, _QUOTES), _any(_after("function def proc"), _CALL)
    ),
    "starlark": CommentMarks(_HASH, _any(_TRIPLE, _QUOTES), _any(_DECLARED, _CALL)),
    "hcl": CommentMarks(
        _any(_HASH, _SLASHES), _any(_HEREDOC, _DOUBLE), _any(r'\w+ +("[^{]*") *\{', _KEY)
    ),
    "lua": CommentMarks(
        r"--\[(?P<level>=*+)\[(?s:.*?)(?:\](?P=level)\]|\Z)|--.*",
        _any(r"\[(?P<depth>=*+)\[(?s:.*?)(?:\](?P=depth)\]|\Z)", _QUOTES),
        _any(_after("function local", r"(?!function)[\w.:]+"), r"([\w.]+) *="),
    ),
    "haskell": CommentMarks(
        _any(r"--++(?![>!#$%&*+./<=?@~:]).*", _between("{-", "-}")),
        _any(_between("{-#", "#-}"), _CHARACTER, _DOUBLE),
        _any(_after("data newtype type class module"), r"([\w']+) +::? "),
    ),
    "elixir": CommentMarks(
        _any(r'@(?:module|type)?doc +(?:~[sS])?"""(?s:.*?)(?:"""|\Z)', r"(?<!\?)#(?!\{).*"),
        _any(_TRIPLE, _QUOTES, r"~[a-zA-Z]/(?:[^/\\\n]|\\.)*+"),
        _after("def defp defmodule defmacro @spec @type"),
    ),
    "erlang": CommentMarks("%.*", _any(r"\$\\?.", _LONG_DOUBLE, _SINGLE), r"(?:-spec +)?(\w+)\("),
    "c_like": CommentMarks(_SLASHES, _QUOTES, _DECLARED),
    "scala": CommentMarks(_SLASHES, _any(_TRIPLE, _QUOTES), _any(_DECLARED, r"(\w+) *\{")),
    "verilog": CommentMarks(_SLASHES, _DOUBLE, _DECLARED),
    "zig": CommentMarks("//.*", _any(r"\\\\.*", _CHARACTER, _DOUBLE), _DECLARED),
    "nix": CommentMarks(
        _any(_SPACED_HASH, r"(?<!\S)" + _BLOCK),
        _any(r"''(?:[^']|''['$\\]|'(?!'))*+(?:'')?", _LONG_DOUBLE),
        _KEY,
    ),
    "perl": CommentMarks(
        _any(r"^=[a-z](?s:.*?)(?:^=cut|\Z)", _SPACED_HASH),
        _any(_HEREDOC, _QUOTES),
        _after("sub package", r"[\w:]+"),
    ),
    "r": CommentMarks(_HASH, _any(_LONG_DOUBLE, _SINGLE), r"([\w.]+) *(?:<-|=)"),
    "julia": CommentMarks(
        _any(_between("#=", "=#"), _HASH), _any(_TRIPLE, _CHARACTER, _DOUBLE), _DECLARED
    ),
    "nim": CommentMarks(
        _any(_between("#[", "]#"), _HASH),
        _any(_TRIPLE, _CHARACTER, _DOUBLE),
        _after("proc func template macro type"),
    ),
    "lisp": CommentMarks(
        _any(";.*", _between("#|", "|#")),
        _any(r"\\.", _LONG_DOUBLE),
        r"\(def[\w*-]* +\(?([^\s()]+)",
    ),
    "ocaml": CommentMarks(
        r"(?!\(\*\))" + _between("(*", "*)"),
        _any(_CHARACTER, _LONG_DOUBLE),
        _after("let val type module", r"(?!rec )\w+"),
    ),
    "fsharp": CommentMarks(
        _any("//.*", r"(?!\(\*\))" + _between("(*", "*)")),
        _any(_TRIPLE, _CHARACTER, _DOUBLE),
        _after("let member type module", r"(?!rec )[\w.]+"),
    ),
    "css": CommentMarks(_BLOCK, _any(_QUOTES, _URL), _SELECTOR),
    "scss": CommentMarks(_SLASHES, _any(_QUOTES, _URL, r"url\([^)\n]*+"), _SELECTOR),
    "xml": CommentMarks(_MARKUP, _between("<![CDATA[", "]]>"), r"<([\w:.-]+)"),
    "html": CommentMarks(_MARKUP, r"<(?P<tag>(?i:script|style))\b(?s:.*?)(?=</(?P=tag)|\Z)"),
    "script": CommentMarks(
        _any(r"(?<![^\s;{(,])//.*", r"(?<![^\s;{(,])" + _BLOCK),
        _any(_QUOTES, r"`(?:[^`\\]|\\(?s:.))*+`?"),
    ),
    "powershell": CommentMarks(
        _any(_between("<#", "#>"), _SPACED_HASH),
        _any(_between('@"', '\n"@'), _between("@'", "\n'@"), r'"(?:[^"`\n]|`.)*+"?', _RAW_SINGLE),
        _any(_after("function Function", r"[\w-]+"), r"\$(\w+) *="),
    ),
    "batch": CommentMarks(r"^[ \t]*+(?:@?(?i:rem)\b|::).*", label=r":(\w+)"),
    "basic": CommentMarks("'.*", r'"[^"\n]*+"?', _after("Sub Function Class Module Property")),
    "fortran": CommentMarks("!.*", _QUOTES, _after("subroutine function module program")),
    "ada": CommentMarks(
        "--.*", _any(_CHARACTER, _DOUBLE), _after("procedure function type entity")
    ),
    "vim": CommentMarks(r'^[ \t]*+".*', label=_after("function!? let", r"[\w:#]+")),
    "markdown": CommentMarks(_MARKUP),
    "": CommentMarks(
        rf"{_MARKUP}|(?<!\S)/\*(?=[\s*])(?s:.*?)(?:\*/|\Z)"
        r"|(?:(?<!\S)(?://|#\s|--\s)|^[ \t]*+(?:[#;%]|--)).*"
    ),
}
"""`script` is for the scripts and styles within a page, and "" for a language that is unknown."""
