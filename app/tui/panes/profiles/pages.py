"""What the Profiles pane's reader shows: a topic, or its audit trail."""

from collections.abc import Iterable

from rich.console import RenderableType

from ....core.features.profiles import readout
from ....core.features.profiles.desk import Overview, ProfileController
from ....core.features.profiles.policy import TopicStatus
from ....core.features.profiles.readout import Fact
from ....core.features.search.id_mentions import mentioned
from ....core.index.workspace import Workspace
from ....core.system.text import counted, printable
from ....widgets import glyphs
from ....widgets.document import columns, paragraph
from ....widgets.styled_text import Span
from ...common.spans import span, with_ids
from ...pages.page import Page, notice, offers, spaced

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


def topic_page(desk: ProfileController, overview: Overview, status: TopicStatus) -> Page:
    lacking = [
        desk.host.missing_tmux(),
        desk.host.missing_agent(status.resolved.target.framework, status.settings),
    ]
    facts = [*readout.profile_facts(status.resolved), *readout.session_facts(status)]
    facts += readout.remembered_facts(overview.remembered)
    blocks = [
        *(paragraph(span(glyphs.warning(fault), "bad")) for fault in overview.faults),
        fact_table(facts),
        *(paragraph(span(f"Pins work, but {text}.", "warn")) for text in lacking if text),
        offers(_steps(status, can_start=not any(lacking))),
    ]
    return Page(printable(status.topic.name), spaced(blocks))


def _steps(status: TopicStatus, *, can_start: bool) -> dict[str, str]:
    topic = status.topic
    steps = (
        (topic.proposal, "confirm", "Confirm the proposal"),
        (status.step != "none", "answer", "Answer the switch"),
        (topic.unsent, "handoff", "Have a handoff written"),
        (topic.parked, "retry", "Re-apply the parked pin"),
        (not topic.pin.named and not status.is_running, "edit", "Pin an agent and a model"),
        (can_start and status.state in ("stopped", "exited", "failed"), "start", "Start it"),
        (status.is_live, "attach", "Work in the session"),
        (True, "topic", "See the topic's entries, handoff and dead ends"),
    )
    return {name: text for applies, name, text in steps if applies}


def audit_page(workspace: Workspace, desk: ProfileController, name: str) -> Page:
    with desk.store.reading() as stored:
        entries, total = stored.audit(name, last=_AUDIT_LINES), stored.audit_size(name)
    title = printable(f"Audit trail of {name}")
    if not entries:
        return notice(title, "Nothing has been done to this topic yet.")
    named = mentioned(workspace, "\n".join(entry.detail for entry in entries))
    rows = [
        (
            Span(entry.at[5:19].replace("T", " "), "muted"),
            [
                span(
                    entry.action + " refused" * entry.refused, "bad" if entry.refused else "strong"
                ),
                *with_ids(span(f"  {entry.detail}"), named),
            ],
        )
        for entry in reversed(entries)
    ]
    shown = counted(total, "event") if len(entries) == total else f"{len(entries)} of {total:,}"
    return Page(title, [columns(rows)], f"{shown} · newest first · UTC")
