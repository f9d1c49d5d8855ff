"""The numbers of decision records, such as `ADR-0002`, `ADR-PU-001` or `KEP 12`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

ADR = "adr"
BY_NAME = "name:"
"""Before the target of a reference that gives a record's slug or title."""
_DIGIT = re.compile(r"\d")
_SERIES = r"m?adr|dr|rf[cd]|[a-z]ep"
_NUMBER = r"(?P<number>\d{1,9})(?![a-zA-Z\d]|[.-]\d)"
_CITED = (
    r"(?<![a-zA-Z\d])(?P<prefix>"
    r"[A-Z]{2,12}+(?:[-_][A-Z]{1,12}+){0,2}"
    rf"|(?i:(?:{_SERIES})(?:-[a-z]{{1,12}}+(?=-0))?|decision(?= ?#?0))"
    r"|[A-Za-z]{2,12}+(?=-0\d)"
    rf")(?:[-_‑–]|[ \xa0]?#?){_NUMBER}"
)
_SLUG = r"(?<![\w./-])\d{3,8}(?:-[a-z][a-z\d]*+)++(?![\w/]|\.\w)"
_TYPED = rf"(?i)(?P<prefix>[a-z]{{1,12}}(?:[-_ ][a-z]{{1,12}}){{0,2}})[-_ ]?#?{_NUMBER}"


class RecordNumber(NamedTuple):
    """A record's number, and the letters that its house puts before it."""

    prefix: str
    """In lower case, with `-` between its words. Empty for a bare number."""
    number: int

    @classmethod
    def of(cls, prefix: str, digits: str) -> "RecordNumber":
        prefix = re.sub("[_ ]", "-", prefix.lower())
        return cls(ADR if prefix in ("madr", "dr", "decision") else prefix, int(digits))

    def alias(self, folder: str) -> str:
        """Of a record in this folder, or of one that a record there names. Sorts by number."""
        return f"#{self.number} {self.prefix} {folder}"

    @classmethod
    def from_alias(cls, alias: str) -> "RecordNumber | None":
        match = re.match(r"#(\d{1,9}) (\S+) ", alias)
        return cls(match[2], int(match[1])) if match else None

    @property
    def is_of_known_series(self) -> bool:
        """`ADR-7` or `RFC 7` surely means a record, while `UTF-8` only may."""
        return re.search(rf"(?:^|-)(?:{_SERIES})(?:-|$)", self.prefix) is not None


class CitedNumber(NamedTuple):
    """A place in a text that may name a decision record."""

    written: str
    start: int
    end: int
    number: RecordNumber


def cited_numbers(text: str) -> Iterator[CitedNumber]:
    """Also look-alikes such as `SHA-256`: only the index knows which prefixes a house uses."""
    for match in re.finditer(_CITED, text):
        number = RecordNumber.of(match["prefix"], match["number"])
        yield CitedNumber(match[0], *match.span(), number)


def cited_names(text: str) -> list[str]:
    """The numbers as they are written, and slugs such as `20240304-push-readings`."""
    # Every name has a digit, which is far quicker to look for.
    if not (text := "\n".join(filter(_DIGIT.search, text.split("\n")))):
        return []
    return [*(one.written for one in cited_numbers(text)), *re.findall(_SLUG, text)]


def typed_number(name: str) -> RecordNumber | None:
    """Of an id as someone types it, in any letter case."""
    match = re.fullmatch(_TYPED, re.sub("[‑–\xa0]", "-", name))
    return RecordNumber.of(match["prefix"], match["number"]) if match else None
