"""Finding decision records by their number, such as `ADR-0002`, or by their slug."""

import posixpath
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from ...model.entry import RECORD, SEE, Reference
from ...model.record_numbers import ADR, BY_NAME, RecordNumber, cited_numbers, typed_number
from ...project import layout

_COLUMNS = "entry, id, path, entries.title, ifnull(alias, '')"
_MAX_NAMED = 5


class NamedRecord(NamedTuple):
    """A decision record that a name may mean."""

    row: int
    id: str
    path: str
    title: str
    alias: str

    @property
    def prefix(self) -> str:
        return self.alias.split(" ")[1]


def records_named(db: sqlite3.Connection, name: str) -> list[NamedRecord]:
    """By a number with its letters, or by a slug that has a number."""
    if number := typed_number(name):
        return _of_series(_numbered(db, number.number), number.prefix)
    slug = name.rpartition("/")[2]
    if (digits := layout.record_number(slug)) is None or slug.isdecimal():
        return []
    found = [
        one for one in _numbered(db, digits) if _key(layout.record_slug(one.path)) == _key(slug)
    ]
    return _in_package(found, name)


def records_typed(db: sqlite3.Connection, name: str) -> list[NamedRecord]:
    """Where nothing but an id can be meant, a bare number or any slug is one too."""
    if re.fullmatch(r"\d{1,6}", name):
        return _numbered(db, int(name))
    return RecordNames(db).by_slug.get(_key(name), [])


def ambiguity(name: str, paths: Sequence[str]) -> str:
    more = len(paths) - _MAX_NAMED
    named = " or ".join([*paths[:_MAX_NAMED], *[f"{more:,} more"] * (more > 0)])
    return f"{name} is ambiguous: it may be {named}"


def _numbered(db: sqlite3.Connection, number: int) -> list[NamedRecord]:
    rows = db.execute(
        f"SELECT {_COLUMNS} FROM entries WHERE alias > ? AND alias < ? AND +kind = ? ORDER BY path",
        (f"#{number} ", f"#{number}!", RECORD),
    )
    return [NamedRecord(*row) for row in rows]


def _of_series(found: list[NamedRecord], prefix: str) -> list[NamedRecord]:
    """People say "ADR 2" whatever their house's own letters are, and "PU-2" for `ADR-PU-2`."""
    own = [one for one in found if one.prefix == prefix]
    return own or [one for one in found if prefix == ADR or one.prefix == f"{ADR}-{prefix}"]


def _in_package(found: list[NamedRecord], name: str) -> list[NamedRecord]:
    """log4brains writes `package/slug`."""
    package = posixpath.basename(posixpath.dirname(name))
    return _preferred(found, lambda one: package in one.path.split("/"))


def _preferred(found: list[NamedRecord], test: Callable[[NamedRecord], bool]) -> list[NamedRecord]:
    return list(filter(test, found)) or found


def _key(name: str) -> str:
    name = re.sub(r"(?i)\.(?:mdx?|markdown|rst|adoc|html)$", "", name)
    return re.sub(r"[\W_]+", "-", name.casefold()).strip("-")


class RecordNames:
    """Resolves the references of decision records, in one state of the index."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    @cached_property
    def by_path(self) -> dict[str, NamedRecord]:
        rows = self._db.execute(
            f"SELECT {_COLUMNS} FROM units CROSS JOIN entries USING (unit)"
            " WHERE read_as IN (?, ?) ORDER BY path",
            (layout.ADR, layout.MAYBE_ADR),
        )
        return {row[2]: NamedRecord(*row) for row in rows}

    @cached_property
    def by_slug(self) -> dict[str, list[NamedRecord]]:
        """Also by the slug without its number, and by the title."""
        found = defaultdict(list)
        for one in self.by_path.values():
            names = [_key(layout.record_slug(one.path)), _key(one.title)]
            if one.alias:
                names += [re.sub(r"^[a-z-]*(?:\d+-)+", "", name) for name in names]
            for name in dict.fromkeys(names):
                found[name].append(one)
        return found

    def meant(self, ref: Reference, holder: str) -> list[NamedRecord]:
        """For a reference that is no path of an entry. The holder's own folder comes first."""
        folder = layout.record_folder(holder)

        def is_near(one: NamedRecord) -> bool:
            return layout.record_folder(one.path) == folder

        if number := RecordNumber.from_alias(ref.target):
            others = [one for one in _numbered(self._db, number.number) if one.path != holder]
            found = _of_series(others, number.prefix)
            found = [one for one in found if one.prefix == number.prefix or is_near(one)]
        elif ref.url:
            found = self._at_address(ref.url, by_name=not ref.backwards)
        elif ref.target.startswith(BY_NAME):
            found = self._named(ref.target.removeprefix(BY_NAME))
        else:
            return self._at_page(ref.target, may_have_moved=ref.kind != SEE)
        return _preferred([one for one in found if one.path != holder], is_near)

    def _named(self, name: str) -> list[NamedRecord]:
        slug = name.rstrip("/").removesuffix("/index").rpartition("/")[2]
        found = self.by_slug.get(_key(slug)) or self.by_slug.get(_key(name), [])
        if not found and slug.isdecimal():
            found = _numbered(self._db, int(slug[:9]))
        if not found and (cited := next(cited_numbers(slug), None)):
            found = records_named(self._db, cited.written)
        return _in_package(found or records_named(self._db, slug), name)

    def _at_address(self, url: str, *, by_name: bool) -> list[NamedRecord]:
        """A repository's page for a file ends in its path, and a site's in its numbered name."""
        from urllib.parse import unquote  # Slow to import, and every update imports this module.

        path = unquote(re.split("[?#]", url)[0])
        found = self.by_slug.get(_key(layout.record_slug(path)), [])
        there = [one for one in found if path.endswith(f"/{one.path}")]
        return there or records_named(self._db, layout.record_slug(path.rstrip("/"))) * by_name

    def _at_page(self, path: str, *, may_have_moved: bool) -> list[NamedRecord]:
        """A documentation site drops the suffix, and a file that has moved keeps its name."""
        slug, folder = _key(layout.record_slug(path)), layout.record_folder(path)
        found = [o for o in self.by_slug.get(slug, ()) if _key(layout.record_slug(o.path)) == slug]
        number = layout.record_number(path)
        if not found and number is not None and posixpath.splitext(path)[1] in ("", ".html"):
            found, may_have_moved = _numbered(self._db, number), False
        there = [one for one in found if layout.record_folder(one.path) == folder]
        return there or found * may_have_moved
