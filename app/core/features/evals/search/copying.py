"""Copying a project's records with new file names and Ids, and links that stay in the copy."""

import posixpath
import re
import uuid
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from ....model.entry import UUID_PATTERN, Record
from ....project import layout
from ....project.linter import unique_anchors
from .vocabulary import URL, WordSwap

_NAMESPACE = uuid.UUID("3f1f5c0e-6b0a-4f6e-9d57-0c1a8b7e2d44")
_REFERENCE = re.compile(
    rf"{URL}|(?P<id>{UUID_PATTERN})"
    r"|(?<![\w./%+-])(?P<file>[\w./%+-]+\.(?i:md|markdown|mdx)\b)(?:#(?P<anchor>[\w-]+))?"
    r"|(?<=[(\s])#(?P<own>[\w-]+)"
)
# Most lines have no reference, and this finds that out much faster.
_MAY_HAVE_REFERENCE = re.compile(r"[:#-]\S|\.[mM]|www\.")
_ID_FIELD = re.compile(r"(\*\*(?:Id|See|Superseded by):\*\* +`?)([^\s`]+)")


class OriginalRecords(NamedTuple):
    """A file of records, as text and parsed."""

    reader: str
    text: str
    records: Sequence[Record]


class RecordsCopy:
    """One numbered copy of all the files of records."""

    def __init__(
        self, number: int, originals: Mapping[str, OriginalRecords], words: WordSwap
    ) -> None:
        self._number, self._originals, self._words = number, originals, words
        self.paths = {path: self._path(path, one.reader) for path, one in originals.items()}
        self._ids = {
            record.uuid: str(uuid.uuid5(_NAMESPACE, f"{number} {record.uuid}"))
            for one in originals.values()
            for record in one.records
            if record.uuid
        }
        self._anchors: dict[tuple[str, str | None], str] = {}
        for path, one in originals.items():
            anchors = unique_anchors(self.rewritten(record.title, path) for record in one.records)
            for record, anchor in zip(one.records, anchors, strict=True):
                self._anchors[path, record.anchor] = anchor

    def text_of(self, path: str) -> str:
        """Line for line. Fields keep their words."""
        _, text, records = self._originals[path]
        lines = text.split("\n")
        fields = {
            at
            for record in records
            for at in (record.line - 1 + offset for offset in record.metadata_lines)
            if not _is_title(lines[at], record)
        }
        return "\n".join(
            self._field(line, path) if at in fields else self.rewritten(line, path)
            for at, line in enumerate(lines)
        )

    def rewritten(self, text: str, path: str, *, keep_words: bool = False) -> str:
        """`path` is the file that the text comes from."""
        prose = str if keep_words else self._words.applied
        parts, end = [], 0
        for match in _REFERENCE.finditer(text) if _MAY_HAVE_REFERENCE.search(text) else ():
            parts += [prose(text[end : match.start()]), self._reference(match, path)]
            end = match.end()
        return "".join([*parts, prose(text[end:])])

    def _reference(self, match: re.Match[str], path: str) -> str:
        if match["id"]:
            return self._ids.get(match[0].lower(), match[0])
        if match["own"]:
            return "#" + self._anchors.get((path, match["own"]), match["own"])
        return self._link(match, path) if match["file"] else match[0]

    def _field(self, line: str, path: str) -> str:
        # An Id that is no UUID is only known as one by its place.
        line = _ID_FIELD.sub(lambda found: found[1] + self._ids.get(found[2], found[2]), line)
        return self.rewritten(line, path, keep_words=True)

    def _link(self, match: re.Match[str], path: str) -> str:
        written = posixpath.join(posixpath.dirname(path), unquote(match["file"]))
        target = posixpath.normpath(written).lstrip("/")
        if target not in self.paths:
            return match[0]
        folder = posixpath.dirname(self.paths.get(path, path))
        link = posixpath.relpath(self.paths[target], folder or ".")
        anchor = self._anchors.get((target, match["anchor"]), match["anchor"])
        link = quote(link) if "%" in match["file"] else link
        return f"{link}#{anchor}" if match["anchor"] else link

    def _path(self, path: str, reader: str) -> str:
        label = f"copy{self._number}"
        if reader in (layout.ADR, layout.MAYBE_ADR):
            # Their topic is their folder, and so is the scope of their numbers.
            folder = posixpath.dirname(layout.record_place(path))
            return posixpath.join(folder, label, path.removeprefix(folder).lstrip("/"))
        folder, name = posixpath.split(path)
        stem, suffix = posixpath.splitext(name)
        return posixpath.join(folder, f"{self._words.applied(stem)}-{label}{suffix}")


def _is_title(line: str, record: Record) -> bool:
    return line.startswith("#") or (record.title in line and not line.startswith("**"))
