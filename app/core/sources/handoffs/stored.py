"""The files of handoffs, reviews and retractions in `.ktw/`. None knows of the contract."""

import json
import uuid
from typing import Any, Literal

from pydantic import Field

from ...system import files
from ...system.text import shorten
from ...system.versioned import VersionedFile
from .handoff import Handoff, Retraction, Review, as_text, dead_ends_in

_MAX_TITLE = 200


class StoredHandoff(VersionedFile):
    """The JSON file of a handoff."""

    id: str = Field(min_length=8)
    project: str | None = None
    topic: str
    session: str | None = None
    task: str | None = None
    predecessor: str | None = None
    created_at: str = ""
    commit: str | None = None
    branch: str | None = None
    extracted_by: str | None = None
    payload_digest: str | None = None
    payload: dict[str, Any]


class StoredReview(VersionedFile):
    """The JSON file of a review."""

    handoff: str
    digest: str
    verdict: Literal["approved", "needs-changes"]
    note: str = ""
    reviewer: str = ""
    created_at: str


class StoredRetraction(VersionedFile):
    """The JSON file of a retraction."""

    handoff: str
    number: int = Field(ge=1, lt=2**31)
    approach: str
    reason: str
    author: str = ""
    created_at: str


ORIGIN = ("project", "session", "task", "predecessor", "commit", "branch", "extracted_by")


def new_path(store: str, created_at: str, own_id: str = "") -> str:
    """From the clock and a fresh id alone, so that no user's text becomes a path."""
    return f"{store}{created_at[:7]}/{own_id or uuid.uuid4()}.json"


def digest_of(content: dict[str, Any]) -> str:
    """Of what it holds, however its file is laid out."""
    return files.blob_id(json.dumps(content, sort_keys=True).encode())[:12]


def parse_handoff(text: str, path: str) -> tuple[Handoff, list[tuple[int, str]]]:
    stored = StoredHandoff.parse(text)
    payload = stored.payload
    named = (value for value in (payload.get("goal"), *payload.values()) if isinstance(value, str))
    title = next((text for text in named if text.strip() and text != payload.get("status")), "")
    handoff = Handoff(
        id=stored.id,
        path=path,
        title=shorten(" ".join(title.split()), _MAX_TITLE) or "Handoff",
        topic=stored.topic,
        status=shorten(" ".join(as_text(payload.get("status", "")).split()), _MAX_TITLE),
        created_at=stored.created_at,
        digest=files.blob_id(text.encode()),
        payload=payload,
        dead_ends=dead_ends_in(payload),
        origin={name: getattr(stored, name) for name in ORIGIN},
    )
    is_intact = stored.payload_digest in (None, digest_of(payload))
    return handoff, [] if is_intact else [
        (0, "was edited after it was written; restore it, and add a new one")
    ]


def parse_retraction(text: str) -> Retraction:
    stored = StoredRetraction.parse(text)
    return Retraction(*(getattr(stored, name) for name in Retraction._fields))


def parse_review(text: str) -> Review:
    stored = StoredReview.parse(text)
    return Review(*(getattr(stored, name) for name in Review._fields))
