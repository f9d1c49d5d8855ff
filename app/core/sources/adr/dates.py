"""The day that a text names, where that is certain."""

import re
from datetime import date

# The beginnings of each month's names, in the languages of `vocabulary`.
_MONTHS = (
    *("jan|ene|jän", "f[eé][bv]", "m[aä]r", "a[pvb]r", "ma[yi]", "jun|juin", "jul|juil"),
    *("aug|ao[uû]|ago", "se[pt]", "o[cku]t", "nov", "d[eéi][cz]"),
)
_NAME = r"[^\W\d_]{3,10}"
_FORMS = (
    r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)",
    r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
    r"(?P<day>\d\d?)(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<year>\d{4})",
    rf"(?P<day>\d\d?)(?:\.|st|nd|rd|th|er)?[ -](?:de |of )?(?P<month>{_NAME})[.,]?[ -](?:de )?"
    r"(?P<year>\d{4})",
    rf"\b(?P<month>{_NAME})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{{4}})",
    rf"(?P<year>\d{{4}})[ -](?P<month>{_NAME})[ -](?P<day>\d\d?)",
)
ANY_DATE = "|".join(re.sub(r"\?P<\w+>", "?:", one).replace("(?P=mark)", "[-/.]") for one in _FORMS)


def date_in(text: str, *, is_day_first: bool = False) -> str:
    """In ISO 8601, or empty. `03/04/2024` may be March or April, so alone it is neither."""
    found = (re.search(rf"(?<!\d){form}(?!\d)", text) for form in _FORMS)
    for match in sorted(filter(None, found), key=re.Match.start):
        day, month = int(match["day"]), _month(match["month"])
        if match.groupdict().get("mark", ".") != "." and not is_day_first:
            if month > 12:
                day, month = month, day
            elif day <= 12 and day != month:
                continue
        try:
            return date(int(match["year"]), month, day).isoformat()
        except ValueError:
            continue
    return ""


def _month(text: str) -> int:
    if text.isdecimal():
        return int(text)
    return next((at for at, name in enumerate(_MONTHS, 1) if re.match(name, text, re.I)), 0)
