"""What a handoff is, whether it was written by `ktw` or found as Markdown."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

ReviewVerdict = Literal["approved", "needs-changes"]
APPROVED: ReviewVerdict = "approved"
NEEDS_CHANGES: ReviewVerdict = "needs-changes"
SUPERSEDES, SUPERSEDED_BY = "supersedes", "superseded_by"
RULED_OUT = "ruled_out"


class DeadEnd(NamedTuple):
    """An approach that was ruled out, and why."""

    approach: str
    reason: str


class Handoff(NamedTuple):
    """What one agent session left for the next."""

    id: str
    path: str
    title: str
    topic: str
    status: str
    created_at: str
    digest: str
    """Of the file's text, so that a review can tell what it was given for."""
    payload: dict[str, Any]
    dead_ends: Sequence[DeadEnd]
    origin: dict[str, str | None]
    """Project, session, task, predecessor, commit, branch and extracted_by."""
    links: Sequence[tuple[str, str]] = ()
    """A Markdown handoff's supersedes and superseded_by, as written."""
    markdown: str | None = None

    @property
    def fields(self) -> dict[str, Any]:
        """Named values to show or compare. A Markdown handoff's sections are its fields."""
        if self.markdown is None:
            return self.payload
        sections: dict[str, str] = {}
        for one in self.payload["sections"]:
            sections[one["title"]] = f"{sections.get(one['title'], '')}\n{one['text']}".strip()
        return {**self.payload["front_matter"], **sections}


class Review(NamedTuple):
    """A person's verdict on one version of a handoff."""

    handoff: str
    verdict: str
    note: str
    reviewer: str
    created_at: str
    digest: str


class Retraction(NamedTuple):
    """A person's word that one of a handoff's dead ends no longer holds."""

    handoff: str
    number: int
    """The dead end's place in the handoff, from 1."""
    approach: str
    reason: str
    author: str
    created_at: str


def dead_ends_in(payload: dict[str, Any]) -> list[DeadEnd]:
    """As many as can be made out, whatever shape the field has."""
    listed = payload.get(RULED_OUT) or []
    found = []
    for item in listed if isinstance(listed, list) else [listed]:
        if isinstance(item, dict) and "approach" in item:
            found.append(DeadEnd(as_text(item["approach"]), as_text(item.get("reason", ""))))
        else:
            found.append(DeadEnd(as_text(item), ""))
    return found


def as_text(value: Any) -> str:
    return "\n".join(lines_of(value))


def lines_of(value: Any) -> Iterator[str]:
    """A JSON value of any shape, laid out like YAML."""
    if isinstance(value, str):
        yield from value.strip().splitlines() or [""]
    elif isinstance(value, list) and value:
        for item in value:
            first, *rest = lines_of(item)
            yield f"- {first}"
            yield from (f"  {line}" for line in rest)
    elif isinstance(value, dict) and value:
        for key, item in value.items():
            lines = list(lines_of(item))
            if len(lines) == 1 and not (item and isinstance(item, list | dict)):
                yield f"{key}: {lines[0]}"
            else:
                yield f"{key}:"
                yield from (f"  {line}" for line in lines)
    else:
        yield json.dumps(value)


def label_of(key: str) -> str:
    spaced = key.replace("_", " ")
    return spaced[:1].upper() + spaced[1:]
