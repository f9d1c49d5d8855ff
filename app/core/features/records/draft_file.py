"""A draft as the Markdown file in which a person writes it, shaped like the entry itself."""

import re
from collections.abc import Sequence
from typing import Any

from . import prose
from .new_entry import REJECTED
from .record_draft import Draft

_HELP = f"""\
<!-- ktw: write the title after ##, and why it is so after **Reason:**.
A description may go above that. Start each alternative with **{REJECTED}:**.
Separate names and ids with commas. Save and close to see the diff; an empty file cancels. -->"""
_COMMENT = re.compile(r"\A\s*<!-- ktw:.*?-->", re.S)
_FIELDS = ("topic", "type", "status", "evidence", "source", "revisit_when")
LISTS = ("code", "see", "supersedes")
_LABELS = {name: name.replace("_", " ").capitalize() for name in (*_FIELDS, *LISTS)}
_FIELD = re.compile(rf"\*\*({'|'.join(_LABELS.values())}):\*\*(.*)", re.I | re.A)
_SECTION = re.compile(rf"\*\*(Reason|{REJECTED}):\*\*[ \t]*(.*)", re.I | re.A)
_TITLE = re.compile(r"##?(?:\s+(.*))?")


def joined(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" if "," in name else name for name in names)


def split(text: str) -> tuple[str, ...]:
    """At commas, except in backticks."""
    names = (one.strip().strip("`") for one in re.findall(r"(?:`[^`]*`|[^,])+", text))
    return (*filter(None, names),)


def as_file(draft: Draft) -> str:
    values = {name: getattr(draft, name) for name in _FIELDS}
    values |= {name: joined(getattr(draft, name)) for name in LISTS}
    rejected = filter(None, (draft.rejected, *draft.also_rejected))
    parts = [
        _HELP,
        f"## {draft.title}",
        "\n".join(f"**{_LABELS[name]}:** {value}" for name, value in values.items()),
        draft.text,
        f"**Reason:**\n{draft.reason}",
        *(f"**{REJECTED}:**\n{one}" for one in rejected),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def from_file(text: str, start: Draft) -> Draft:
    """No word is dropped: what is not a field above the prose is prose. `start` fills the gaps."""
    given: dict[str, Any] = {}
    sections: list[tuple[str, list[str]]] = [("text", [])]
    for block in prose.blocks(_COMMENT.sub("", text).replace("\r", "\n").rstrip()):
        line, is_above = block.lines[0], len(sections) == 1 and not sections[0][1]
        field = _FIELD.fullmatch(line.strip())
        name = field[1].lower().replace(" ", "_") if field else ""
        if is_above and "title" not in given and (title := _TITLE.fullmatch(line.strip())):
            given["title"] = title[1] or ""
        elif is_above and field and name in LISTS:
            given[name] = (*given.get(name, ()), *split(field[2]))
        elif is_above and field and name not in given:
            given[name] = field[2].strip()
        elif section := _SECTION.fullmatch(line):
            sections.append((section[1].lower(), [section[2]]))
        elif line.strip() or not is_above:
            sections[-1][1].extend(block.lines)

    def texts(kind: str) -> list[str]:
        found = (prose.trimmed("\n".join(lines)) for one, lines in sections if one == kind)
        return [*filter(None, found)]

    rejected, *others = texts(REJECTED.lower()) or [""]
    for name in ("type", "status", "evidence"):
        given[name] = given.get(name, "").lower() or getattr(start, name)
    return start._replace(
        **given,
        text="".join(texts("text")),
        reason="\n\n".join(texts("reason")),
        rejected=rejected,
        also_rejected=(*others,),
    )
