"""What the Profiles pane's reader shows: a topic, its history, or what its agent was told."""

import time
from collections.abc import Iterable

from rich.console import RenderableType
from rich.text import Text

from ....core.features.profiles import wording
from ....core.features.profiles.checkouts import worktree_of
from ....core.features.profiles.controller import ProfileController, ProfileOverview
from ....core.features.profiles.policy import TopicStatus
from ....core.features.profiles.usage.meter import TopicFigures
from ....core.features.profiles.usage.wording import figure_facts
from ....core.features.profiles.wording import Fact
from ....core.features.search.id_mentions import mentioned
from ....core.index.workspace import Workspace
from ....core.system.text import counted, printable
from ....widgets import glyphs
from ....widgets.document import columns, paragraph
from ....widgets.styled_text import Span
from ...common.spans import span, with_ids
from ...pages.page import Page, notice, offers, spaced

PURPOSE = (
    "Choose an agent and a model for each topic of your work; that choice is the topic's pin. "
    "ktw runs the agent in the background, and can switch it when the pin changes."
)
_AUDIT_LINES = 200


def fact_table(facts: Iterable[Fact]) -> RenderableType:
    return columns(
        [
            (
                Span(f"{label:<9}", "muted"),
                [span(text, tone), span(remark and f" ({remark})", "muted")],
            )
            for label, text, remark, tone in facts
        ]
    )


def topic_page(
    controller: ProfileController,
    overview: ProfileOverview,
    status: TopicStatus,
    figures: TopicFigures,
) -> Page:
    missing = [
        controller.host.missing_tmux(),
        controller.host.missing_agent(status.resolved.target.framework, status.settings),
    ]
    facts = [*wording.profile_facts(status.resolved), *wording.session_facts(status)]
    facts += figure_facts(figures, status.active_at, time.time())
    facts += wording.remembered_facts(overview.remembered)
    blocks = [
        *(paragraph(span(glyphs.warning(fault), "bad")) for fault in overview.faults),
        *([] if overview.statuses else [paragraph(Span(PURPOSE, "muted"))]),
        fact_table(facts),
        *(
            paragraph(span(f"The agent cannot be started: {text}.", "warn"))
            for text in missing
            if text
        ),
        offers(_steps(status, figures, can_start=not any(missing))),
    ]
    return Page(printable(status.topic.name), spaced(blocks))


def _steps(status: TopicStatus, figures: TopicFigures, *, can_start: bool) -> dict[str, str]:
    topic, has_changes = status.topic, bool(figures.lines and any(figures.lines))
    is_at_rest = not status.is_running and worktree_of(topic)
    steps = (
        (status.needs_you, "attach", "Answer the agent in its terminal"),
        (
            status.running and status.running.method == "continuation",
            "told",
            "See what the agent was told of the earlier work",
        ),
        (topic.proposal, "confirm", "Accept or reject the proposal"),
        (status.step != "none", "answer", "Switch now, wait or cancel"),
        (status.step == "dry-run", "mode", "Turn automatic switching on"),
        (topic.unsent, "handoff", "Have a model write a handoff"),
        (topic.parked, "retry", "Retry the choice that was set aside"),
        (
            not topic.pin.named and not status.is_running,
            "pin",
            "Choose (pin) an agent and a model for this topic",
        ),
        (can_start and status.state in ("stopped", "exited", "failed"), "start", "Start the agent"),
        (can_start and not topic.workplace, "start-in", "Start it here, or in a worktree"),
        (has_changes, "diff", "See what the topic changed, beside the reasons"),
        (is_at_rest and has_changes, "finish", "Merge the work, and remove the worktree"),
        (is_at_rest, "discard", "Remove the worktree without merging"),
        (status.is_live and not status.needs_you, "attach", "Work in the agent's terminal"),
        (True, "topic", "See the topic's entries, handoff and dead ends"),
    )
    return {name: text for applies, name, text in steps if applies}


def told_page(controller: ProfileController, status: TopicStatus) -> Page:
    title = printable(f"What the agent on {status.topic.name} was told")
    if (session := status.running) is None:
        return notice(title, "No agent is running.")
    if not (told := controller.host.told(session)):
        return notice(title, f"{wording.nothing_told(session).capitalize()}.")
    return Page(title, [Text(printable(told, multiline=True))], counted(len(told), "character"))


def audit_page(workspace: Workspace, controller: ProfileController, name: str) -> Page:
    total, entries = controller.store.audit_log(name, last=_AUDIT_LINES)
    title = printable(f"History of {name}")
    if not entries:
        return notice(title, "Nothing has been done to this topic yet.")
    named = mentioned(workspace, "\n".join(entry.detail for entry in entries))
    rows = [
        (
            Span(entry.at[5:19].replace("T", " "), "muted"),
            [
                span(entry.label, "bad" if entry.refused else "strong"),
                *with_ids(span(f"  {entry.detail}"), named),
            ],
        )
        for entry in reversed(entries)
    ]
    shown = f"{len(entries)} of " * (len(entries) < total) + counted(total, "event")
    return Page(title, [columns(rows)], f"{shown} · newest first · UTC")
