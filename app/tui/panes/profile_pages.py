"""What the Profiles pane's reader shows: a topic, or its audit trail."""

from collections.abc import Iterable

from rich.console import RenderableType

from ...core.profiles import readout
from ...core.profiles.desk import Desk, Overview
from ...core.profiles.policy import Status
from ...core.profiles.readout import Fact
from ...core.text import counted, printable
from ...widgets.document import columns, paragraph
from ...widgets.ink import Span
from ..pages import Page, notice, spaced
from ..places import target
from ..spans import span

_AUDIT_LINES = 200


def fact_table(facts: Iterable[Fact]) -> RenderableType:
    return columns(
        [
            (
                Span(f"{label:<9}", "muted"),
                [span(text, tone), span(f"  {remark}".rstrip(), "muted")],
            )
            for label, text, remark, tone in facts
        ]
    )


def topic_page(desk: Desk, overview: Overview, status: Status) -> Page:
    lacking = [
        desk.host.missing_tmux(),
        desk.host.missing_agent(status.resolved.target.framework, status.settings),
    ]
    blocks = [
        *(paragraph(span(f"⚠ {fault}", "bad")) for fault in overview.faults),
        fact_table([*readout.profile_facts(status.resolved), *readout.session_facts(status)]),
        *(paragraph(span(f"Pins work, but {text}.", "warn")) for text in lacking if text),
    ]
    if offers := _offers(status, can_start=not any(lacking)):
        blocks.append(paragraph(*offers))
    return Page(printable(status.topic.name), spaced(blocks))


def _offers(status: Status, *, can_start: bool) -> list[Span]:
    topic = status.topic
    offers = (
        (topic.proposal, "c", "c", "confirm the proposal"),
        (status.step != "none", "^g", "ctrl+g", "answer the switch"),
        (topic.parked, "r", "r", "re-apply"),
        (not topic.pin.named and not status.is_running, "e", "e", "pin an agent and a model"),
        (can_start and status.state in ("stopped", "exited", "failed"), "s", "s", "start it"),
    )
    return [
        part
        for applies, shown, key, label in offers
        if applies
        for part in (
            Span(f"{shown} ", "strong accent"),
            Span(label, "link", target("key", key)),
            Span("   "),
        )
    ]


def audit_page(desk: Desk, name: str) -> Page:
    with desk.store.reading() as stored:
        entries, total = stored.audit(name, last=_AUDIT_LINES), stored.audit_size(name)
    title = printable(f"Audit trail of {name}")
    if not entries:
        return notice(title, "Nothing has been done to this topic yet.")
    rows = [
        (
            Span(entry.at[5:19].replace("T", " "), "muted"),
            [
                span(
                    entry.action + " refused" * entry.refused, "bad" if entry.refused else "strong"
                ),
                span(f"  {entry.detail}"),
            ],
        )
        for entry in reversed(entries)
    ]
    shown = counted(total, "event") if len(entries) == total else f"{len(entries)} of {total:,}"
    return Page(title, [columns(rows)], f"{shown} · newest first · UTC")
