"""A decision record's own number, from its file's name or its title."""

import re

from ...model.record_numbers import ADR, RecordNumber, cited_numbers
from ...project import layout

_SERIES_FOLDER = re.compile(r"(?i)(?:^|/)(?:(rf[cd]|[a-z]ep)s|text)/")


def number_of(path: str, title: str) -> RecordNumber | None:
    """A file's name often has the number alone, and the title the house's letters."""
    own = layout.number_in_name(path)
    cited = next(cited_numbers(title.lstrip("[(")[:60]), None)
    if cited and cited.start == 0 and (own is None or own.prefix in ("", ADR)):
        is_own = own and own.number == cited.number.number
        is_label = cited.number.is_of_known_series and re.match(
            r"\W*[:.–—\])-]", title.lstrip("[(")[cited.end :]
        )
        if is_own or (own is None and (is_label or "-0" in cited.written)):
            return cited.number
    if own is None or own.prefix:
        return own
    folder = None if layout.adr_folder(path) else _SERIES_FOLDER.search(path)
    return own._replace(prefix=(folder[1] or "rfc").lower() if folder else ADR)
