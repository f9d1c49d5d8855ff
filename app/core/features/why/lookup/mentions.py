"""Finding the files, symbols and commits that a text mentions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..reasons import FILE, FOLDER, SOURCE, SYMBOL

SHORT_HASH = 7
_MAX_NAME = 500
_HASH = re.compile(rf"\b[0-9a-f]{{{SHORT_HASH},64}}\b")
_FENCED = re.compile(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)", re.M | re.S)
_SPAN = re.compile(r"`([^`\n]+)`")
_QUOTED = re.compile(r'"([^"\n]+)"|“([^“”\n]+)”|\]\(<([^<>\n]+)>')
_URL = re.compile(r"(?<!\w)\w+://\S+")
_PATH = re.compile(r"[\w./\\@+%~$-]+")
_FILE_NAME = re.compile(r".*\.[A-Za-z]\w*|.*/.+|[A-Z]\w*file")
_PLACE_IN_FILE = re.compile(r"(?::\d|#L\d|::?[A-Za-z_]).*")
_NAME = r"[^\W\d][\w$]*|\$[\w$]+"
_DOTTED = rf"(?:{_NAME})(?:(?:\.|::|#|->)(?:{_NAME}))*"
_IN_TEXT = re.compile(rf"(?<![\w$/\\.-])((?>{_DOTTED}))(?![/\\]|-\w)(\(?)")
_KEYWORDS = "async|def|class|fn|func|function|struct|enum|trait|interface|type|const|new|pub|impl"
_WHOLE_SPAN = re.compile(rf"(?:(?:{_KEYWORDS}) )*[@&*.#]?({_DOTTED})[!?]?(?:[(<\[].*| ?= ?.*)?")
_GO_RECEIVER = re.compile(r"(?<![\w)])\(\*(\w+)\)\.(?=\w)")
_NO_PLAIN_WORD = re.compile(r"[^\W_]_|_[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|\.|::")

_THINGS = "branch(?:es)?|tag|remote|label|folder|directory|environment|job|workflow|scope|channel"
_OTHER_THING = re.compile(rf"(?i)\b(?:{_THINGS}) `([a-z]+)`|`([a-z]+)`[ -](?:{_THINGS})s?\b")
_USUAL_REF = re.compile(r"`(main|master|trunk|develop|stable|latest|origin|upstream)`")
_OF_GIT = re.compile(
    r"(?i)\b(?:git|branch|merg|push|commit|releas|rebas|tag|deploy|publish|check(?:s|ed)? ?out"
    r"|pull request|(?:PRs?|CI)\b)|\b(?:on|onto|into|against) `(?:main|master|trunk|develop)`"
)
_A_FUNCTION = re.compile(
    r"(?i)\b(?:function|method|inside) `(\w+)`|`(\w+)` (?:function|method|calls|returns|exits)\b"
)


class Mention(NamedTuple):
    """A name in a text that may stand for a file, a folder, a symbol or a commit."""

    kind: str
    name: str
    """The last part of what is written: a file's own name, or a symbol's."""
    written: str


def mentions(text: str) -> set[Mention]:
    text = _GO_RECEIVER.sub(r"\1.", text)
    prose = _FENCED.sub(" ", text)
    spans = [span.strip() for span in _SPAN.findall(prose)]
    quoted = ["".join(groups) for groups in _QUOTED.findall(prose)]
    text = _URL.sub(" ", text)
    # What is left of a path with a space in it names some other file.
    for whole in (one for one in (*spans, *quoted) if _is_spaced_path(one)):
        text = text.replace(whole, " ")
    return {*_files(text, [*spans, *quoted]), *_symbols(text, spans)}


def cited_commits(text: str) -> set[Mention]:
    """Every word that may be a commit's hash."""
    return {Mention(SOURCE, one[:SHORT_HASH], one) for one in _HASH.findall(text)}


def split_symbol(written: str) -> tuple[str, str]:
    """The class or module before the last dot, if any, and the name after it."""
    *_, owner, name = ["", *re.split(r"\.|::|#|->", written)]
    return owner, name


def is_symbol(text: str) -> bool:
    return re.fullmatch(_DOTTED, text) is not None


def is_plain_word(name: str) -> bool:
    return _NO_PLAIN_WORD.search(name) is None


def _is_spaced_path(text: str) -> bool:
    """True for `docs/release notes.py`, and false for `python tools/run.py`."""
    first, space, rest = text.partition(" ")
    is_open = "/" in first and "." not in first.rpartition("/")[2]
    return bool(space and is_open and " -" not in text and _FILE_NAME.fullmatch(rest))


def _files(text: str, wholes: list[str]) -> Iterator[Mention]:
    words = {word.rstrip(".") for word in set(_PATH.findall(text))}
    for written in (*words, *(_PLACE_IN_FILE.sub("", whole) for whole in wholes)):
        path = written.replace("\\", "/").replace("%20", " ")
        if len(path) <= _MAX_NAME and ("." in path or "/" in path or path.endswith("file")):
            name = path.rpartition("/")[2]
            if name and "://" not in path and _FILE_NAME.fullmatch(path):
                yield Mention(FILE, name, path)
            elif not name and "://" not in path and (folder := path.rstrip("/")):
                yield Mention(FOLDER, folder.rpartition("/")[2], folder)


def _not_code(text: str) -> set[str]:
    """The words in code spans that name a branch, a tag or the like, and so no symbol."""
    found = {before or after for before, after in _OTHER_THING.findall(text)}
    usual = set(_USUAL_REF.findall(text))
    if usual and _OF_GIT.search(text):
        found |= usual - {before or after for before, after in _A_FUNCTION.findall(text)}
    return found


def _symbols(text: str, spans: list[str]) -> Iterator[Mention]:
    """A plain word counts only where it is a whole code span, or is called."""
    wholes = (_WHOLE_SPAN.fullmatch(span) for span in spans if len(span) <= _MAX_NAME)
    written = {match[1] for match in wholes if match} - _not_code(text)
    for word, bracket in set(_IN_TEXT.findall(text.replace("(s)", ""))):
        is_emphasis = word[0] == word[-1] == "_" and not word.startswith("__")
        word = word.strip("_") if is_emphasis else word
        if word and (bracket or _NO_PLAIN_WORD.search(word)):
            written.add(word)
    written.update(re.findall(rf"(?<=\w)/[\w-]+\.\w+::?({_DOTTED})", text))
    return (Mention(SYMBOL, split_symbol(one)[1], one) for one in written)
