"""The `ktw profile` commands that only read: list, show, screen, told and audit."""

import time
from collections.abc import Iterable, Mapping

from ...core.agents import screen
from ...core.features.overview import completion
from ...core.features.profiles import wording
from ...core.features.profiles.controller import ProfileOverview
from ...core.features.profiles.policy import TopicStatus
from ...core.features.profiles.store.tables import AuditEntry, AuditLog
from ...core.features.profiles.stored_topic import Session
from ...core.features.profiles.usage import wording as usage_wording
from ...core.features.profiles.usage.meter import TopicFigures, UsageMeter
from ...core.model.labels import topic_name
from ...core.system.errors import NotFound
from ..arguments import option, positional
from ..reply import Block, Reply
from .base import ProfileCommand, TopicAction, TopicCommand, TopicResult, status_json
from .usage import figures_json

_NO_TOPICS = "no topic has its own agent or a session yet; see `ktw profile set --help`"


class ListTopics(ProfileCommand[ProfileOverview]):
    """Lists the topics that have a pin or a session."""

    figures: Mapping[str, TopicFigures] = {}
    """Set by `run`."""

    def run(self) -> ProfileOverview:
        overview, meter = self.controller.overview(), UsageMeter(self.controller)
        self.figures = meter.figures(overview.statuses)
        return overview._replace(faults=[*dict.fromkeys([*overview.faults, *meter.faults])])

    def reply(self, overview: ProfileOverview) -> Reply:
        statuses, is_orchestrated = overview.statuses, self.controller.is_orchestrated
        is_stuck = not is_orchestrated and any(one.step != "none" for one in statuses)
        rows = [(one, self.figures[one.topic.name]) for one in statuses]
        return Reply(
            (_status_line(*row) for row in rows),
            lambda: {
                "mode": overview.mode,
                "orchestrator": is_orchestrated,
                "topics": (status_json(one) | figures_json(figures) for one, figures in rows),
                "problems": overview.faults,
            },
            notes=[*overview.faults, *[wording.NO_ORCHESTRATOR] * is_stuck],
            text_notes=[] if statuses else [_NO_TOPICS],
        )


class ShowProfile(TopicAction):
    """Shows one topic. It fails if the config cannot be read."""

    WRITES = False

    def act(self) -> None:
        self.controller.settings(self.controller.store.topic(self.name)).usable()

    def reply(self, result: TopicResult) -> Reply:
        status, meter = result.status, UsageMeter(self.controller)
        figures = meter.figures([status])[status.topic.name]
        facts = usage_wording.figure_facts(figures, status.active_at, time.time())
        result = result._replace(notes=[*result.notes, *meter.faults])
        return self.reply_with(result, facts, figures_json(figures))


class ShowScreen(TopicCommand[str]):
    """Prints what the agent's terminal shows."""

    def run(self) -> str:
        session = self.controller.store.topic(self.name).session
        if not (session and (text := screen.plain(self.controller.host.screen(session)))):
            raise NotFound(f"{self.name} has no session")
        if not self.caller.is_managed:
            self.controller.host.mark_seen(session)
        return text

    def reply(self, text: str) -> Reply:
        return Reply([Block(text.rstrip())], lambda: {"topic": self.name, "screen": text})


class ShowTold(TopicCommand[Session]):
    """Prints the notes on the earlier work that the running agent was started with."""

    def run(self) -> Session:
        if (session := self.controller.status(self.name).running) is None:
            raise NotFound(f"{self.name} has no running session")
        return session

    def reply(self, session: Session) -> Reply:
        told = self.controller.host.told(session)
        return Reply(
            [Block(told)] if told else [],
            lambda: {"topic": self.name, "told": told},
            text_notes=[] if told else [wording.nothing_told(session)],
        )


class ShowAudit(ProfileCommand[AuditLog]):
    """Prints the audit log, of one topic or of all."""

    topic: str | None = positional(
        metavar="TOPIC", parse=topic_name, complete=completion.all_topics
    )
    n: int | None = option("only the last N events")

    def run(self) -> AuditLog:
        self.controller.collect()
        name = self.topic and self.controller.resolve_topic(self.topic, self.context.folder)
        return self.controller.store.audit_log(name, last=self.n)

    def reply(self, log: AuditLog) -> Reply:
        more = f"showing the last {len(log.audit):,} of {log.total:,} events"
        return Reply(
            map(audit_line, log.audit), log._asdict, notes=[more] * (len(log.audit) < log.total)
        )


def audit_line(entry: AuditEntry) -> str:
    return _dotted([f"{entry.at[:19]}Z", entry.topic, entry.label, entry.detail])


def _status_line(status: TopicStatus, figures: TopicFigures) -> str:
    details = (f"{fact.label} {fact.text}".strip() for fact in wording.summary_facts(status))
    work = usage_wording.row_texts(status, figures, time.time())
    return _dotted([status.topic.name, status.state_text, *details, *work])


def _dotted(parts: Iterable[str]) -> str:
    return " · ".join(filter(None, parts))
