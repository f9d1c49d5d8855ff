"""Turning the file of a handoff, review or retraction into entries and rows for the index."""

import json

from ...model import entry
from ...model.entry import HANDOFF, Parsed, Record, Reference
from ...project import layout
from . import links
from .handoff import SUPERSEDES, Handoff, as_text, label_of
from .steps import content_terms, step_key
from .stored import parse_handoff, parse_retraction, parse_review


def read_handoff(text: str, path: str) -> tuple[Handoff, list[tuple[int, str]]]:
    if path.lower().endswith(".json"):
        return parse_handoff(text, path)
    from .markdown import parse_markdown_handoff

    return parse_markdown_handoff(text, path)


def index_review(text: str) -> Parsed:
    return Parsed("", [], rows=[("reviews", parse_review(text))])


def index_retraction(text: str) -> Parsed:
    retraction = parse_retraction(text)
    return Parsed("", [], rows=[("retractions", (step_key(retraction.approach), *retraction))])


def index_handoff(text: str, path: str) -> Parsed:
    if not text.strip():
        return Parsed("", [], [(0, entry.EMPTY_FILE)])
    handoff, problems = read_handoff(text, path)
    is_markdown = handoff.markdown is not None
    shown = text.rstrip() if is_markdown else _as_markdown(handoff)
    hidden = shown.count("\n") - (handoff.markdown or "").rstrip().count("\n")
    record = Record(
        title=handoff.title,
        anchor=None,
        line=1,
        end_line=len(text.splitlines()),
        text=shown,
        metadata_lines=range(hidden if is_markdown else 1),
        heading_trail=handoff.topic,
        uuid="" if is_markdown else handoff.id,
        types=[HANDOFF],
        status=handoff.status,
        facts=[("Written", handoff.created_at)] if handoff.created_at else [],
        references=[_reference(kind, written, path) for kind, written in handoff.links],
        topic=handoff.topic,
    )
    summary = (
        *(handoff.created_at, handoff.digest, handoff.origin["predecessor"] or ""),
        json.dumps(handoff.links) if handoff.links else "",
    )
    dead_ends = [
        (number, step_key(one.approach), " ".join(content_terms(one.approach)), *one)
        for number, one in enumerate(handoff.dead_ends, 1)
    ]
    rows = [("handoffs", summary), *(("dead_ends", row) for row in dead_ends)]
    return Parsed("", [record], problems, rows)


def _as_markdown(handoff: Handoff) -> str:
    paragraphs = [f"# {handoff.title}"]
    for key, value in handoff.payload.items():
        if value != handoff.title and key != "status":
            gap = "\n" if value and isinstance(value, list | dict) else " "
            paragraphs.append(f"**{label_of(key)}:**{gap}{as_text(value)}")
    return "\n\n".join(paragraphs)


def _reference(kind: str, written: str, path: str) -> Reference:
    target = next(iter(links.candidates(written, path)), "")
    return Reference(
        entry.SUPERSEDED_BY,
        written,
        target or written,
        url="" if target else written,
        backwards=kind == SUPERSEDES,
        may_be_unindexed=not layout.is_markdown_handoff(target),
    )
