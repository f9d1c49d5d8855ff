"""The query language. Every text is a valid query."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..system.text import printable
from ..system.tokens import STOP_WORDS, is_unspaced, words

FILTER_FIELDS = ("type", "status", "evidence", "topic", "member", "path", "author", "since")
AFTER = "after"
"""What `since` becomes for a revision. Its value is a JSON list of commits."""
NEEDS, HAS = "needs", "has"
REVIEW_QUERY, REVISIT_QUERY = "needs:person", "has:revisit"
MAX_QUERY_CHARACTERS = 2_000

_MAX_SENTENCE_WORDS = 80

_PART = re.compile(
    rf"(?P<minus>-(?!-))?(?:(?P<field>{'|'.join(FILTER_FIELDS)}"
    rf"|{NEEDS}(?=:person\b)|{HAS}(?=:revisit\b)):(?!:))?"
    r'(?:"(?P<quoted>[^"]*)"|(?P<bare>[a-z-]+:"[^"]*"|\S+)|(?(field)|(?!)))',
    re.I,
)
# Not a URL, `std::vector`, `localhost:8080`, `python:3.12`, `TODO:fix` or `C:\\dir`.
_LIKE_A_FILTER = r'(?![\w-]+:(?:\d+(?::\d+)?\W*$|v?\d+\.\d))[A-Za-z][a-z-]+:(?![:/\\])[\w"*.@]'
FOREIGN_FILTER = (
    r"(?i)(?:after|before|until|date|year|created|updated|limit|is|in|by|from|has|kind|label|tag|lang"
    r"|language|file|ext|dir|folder|repo|branch|commit|pr|issue|id|title|user|sort):(?!:|//)\S"
)
"""Filters of other programs, which nobody means as plain words."""
_STRAIGHT_QUOTES = str.maketrans("“”„", '"""')

Words = tuple[str, ...]


class Filter(NamedTuple):
    """One `field:value` condition. With `partial`, the value is still being typed."""

    field: str
    value: str
    negated: bool = False
    partial: bool = False


LISTED = Filter("listed", "")
"""For the core's own searches: only the kinds that `ktw index` lists."""


class QueryClause(NamedTuple):
    """One run of text between spaces. Several words mean a compound such as `snake_case`."""

    words: Words
    partial: bool = False
    """The last word is a prefix."""
    is_typed: bool = False
    """It is a prefix only because the rest has not been typed yet."""

    @property
    def is_one_letter(self) -> bool:
        return len(self.words) == len(self.words[0]) == 1 and not is_unspaced(self.words[0])


class Query(NamedTuple):
    """A parsed query."""

    clauses: list[QueryClause]
    phrases: list[Words]
    excluded: list[Words]
    filters: list[Filter]
    address: str
    """The text, if it is a single run that could be an id."""
    has_text: bool
    truncated: bool
    text: str
    """Without its filters and what it excludes."""
    unknown: list[str]
    """Parts that look like filters but name no known field."""
    is_opening: bool = False
    """It is being typed, and so far has only words such as "why does the"."""


def parse_query(text: str, *, typing: bool = False) -> Query:
    """With `typing`, whatever touches the end of the text counts as unfinished."""
    truncated = len(text) > MAX_QUERY_CHARACTERS
    text = printable(text[:MAX_QUERY_CHARACTERS].replace("\r", " ")).translate(_STRAIGHT_QUOTES)
    clauses: list[QueryClause] = []
    phrases: list[Words] = []
    excluded: list[Words] = []
    filters: list[Filter] = []
    free_text, unknown = [], []
    for part in _PART.finditer(text):
        negated, bare = bool(part["minus"]), part["bare"] or ""
        unfinished = typing and part.end() == len(text) and part["quoted"] is None
        if part["field"]:
            filters += _filters(part, unfinished)
            continue
        if ":" in bare and (re.match(_LIKE_A_FILTER, bare) or re.match(FOREIGN_FILTER, bare)):
            # While typing, `needs:per` may still become a valid filter.
            may_become = REVIEW_QUERY.startswith(bare) or REVISIT_QUERY.startswith(bare)
            unknown += [part[0]] * (not (unfinished and may_become))
            continue
        found = tuple(words(bare or part["quoted"]))
        if len(bare) == 1 and bare.isascii():
            negated = False  # `-X` in a question is a flag that is asked about.
        if not negated:
            free_text.append(part[0])
        if not found:
            continue
        if negated:
            excluded.append(found)
        elif not bare:
            phrases.append(found)
        else:
            is_typed = unfinished and bare[-1].isalnum()
            clauses.append(QueryClause(found, is_typed or bare.endswith("*"), is_typed))
    meaningful = [clause for clause in clauses if not STOP_WORDS.issuperset(clause.words)]
    says_something = phrases or any(not (one.is_typed and one.is_one_letter) for one in meaningful)
    return Query(
        clauses=list(dict.fromkeys(meaningful if says_something else clauses)),
        phrases=list(dict.fromkeys(phrases)),
        excluded=list(dict.fromkeys(excluded)),
        filters=filters,
        address=" ".join(free_text) if _may_be_an_id(free_text) or "#" in text else "",
        has_text=bool(free_text),
        truncated=truncated,
        text=" ".join(free_text),
        unknown=unknown,
        is_opening=typing and not says_something,
    )


def as_words(query: Query, parts: Sequence[str]) -> Query:
    """The query with some of its unknown filters searched as plain words."""
    clauses = [QueryClause(tuple(words(part))) for part in parts]
    meaningful = (one for one in query.clauses if not STOP_WORDS.issuperset(one.words))
    return query._replace(
        clauses=list(dict.fromkeys([*meaningful, *clauses])),
        has_text=True,
        text=" ".join([query.text, *parts]).strip(),
        address="",
        unknown=[part for part in query.unknown if part not in parts],
    )


def _may_be_an_id(parts: list[str]) -> bool:
    """`ADR 2` has two words."""
    return len(parts) == 1 or (len(parts) == 2 and parts[1].isdecimal())


def _filters(part: re.Match[str], unfinished: bool) -> list[Filter]:
    values = [part["quoted"]] if part["quoted"] else (part["bare"] or "").lstrip('"').split(",")
    return [
        Filter(part["field"].lower(), value, bool(part["minus"]), unfinished and at == len(values))
        for at, value in enumerate(values, start=1)
        if value
    ]


def words_query(text: str) -> str:
    """A query for the words of a sentence, in which "-v" or a quote means nothing."""
    meaningful = dict.fromkeys(word for word in words(text[:100_000]) if word not in STOP_WORDS)
    return " ".join(list(meaningful)[:_MAX_SENTENCE_WORDS])


def filter_text(field: str, value: str) -> str:
    value = value.replace('"', "")
    return f'{field}:"{value}"' if re.search(r"[\s,]", value) else f"{field}:{value}"


def has_part(text: str, wanted: str) -> bool:
    return any(part[0].lower() == wanted.lower() for part in _PART.finditer(text))


def toggle_part(text: str, wanted: str) -> str:
    """Add a filter to a query, or take it out if it is there."""
    parts = [part[0] for part in _PART.finditer(text)]
    others = [part for part in parts if part.lower() != wanted.lower()]
    return "".join(f"{part} " for part in (others if others != parts else [*parts, wanted]))
