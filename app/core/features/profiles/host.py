"""Running a session on this machine: its tmux pane, its files and its process."""

import contextlib
import json
import os
import re
import shutil
import signal
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from ...agents import instructions, launcher, screen
from ...agents.environment import inherited_environment
from ...agents.reports import (
    IDLE,
    WORKING,
    AgentReport,
    Conversation,
    Observation,
    PaneSnapshot,
    StateReader,
    unconfirmed,
)
from ...agents.runs import LaunchRequest
from ...agents.table import get_agent
from ...system import tmux
from ...system.masking import Masker
from ...system.tmux import Tmux, TmuxFailed, TmuxPane
from ..hooks import refreshing
from ..hooks.running import BRIEFED_VARIABLE
from .locations import MANAGED_VARIABLE, RUNTIME_VARIABLE, ProfileLocations, make_runtime_folder
from .settings import ProfileSettings
from .stored_topic import Session, StoredTopic

_GRACE_SECONDS = 5
_EXTRA_START_SECONDS = 3
_POLL_SECONDS = 0.1
_LAST_OUTPUT_LENGTH = 600
_TOLD = "told.md"


def launch_name(topic: str) -> str:
    slug = re.sub(r"[^a-z0-9]+", "-", topic.lower()).strip("-")[:30] or "topic"
    return f"{slug}-{os.urandom(4).hex()}"


def _written_at(conversation: Conversation | None) -> float:
    try:
        return os.path.getmtime(conversation.transcript) if conversation else 0
    except OSError:
        return 0


class SessionHost:
    """Launches, observes and stops agents in ktw's private tmux server."""

    def __init__(self, locations: ProfileLocations) -> None:
        self._locations = locations
        self._readers: dict[str, StateReader] = {}
        self._screens: dict[str, tuple[float, str]] = {}
        self._reading = threading.Lock()

    @staticmethod
    def missing_tmux() -> str:
        return "" if shutil.which("tmux") else tmux.INSTALL

    @staticmethod
    def missing_agent(framework: str, settings: ProfileSettings) -> str:
        if shutil.which(program := settings.command(framework)[0]):
            return ""
        return f"{program} is not installed; install it with `{get_agent(framework).install}`"

    def launch(
        self,
        topic: StoredTopic,
        session: Session,
        brief: str,
        settings: ProfileSettings,
        prompt: str,
    ) -> None:
        """Raises TmuxFailed or OSError."""
        make_runtime_folder()
        target, folder = session.target, self._locations.launch_folder(session.launch)
        os.makedirs(folder, mode=0o700)
        markers = {MANAGED_VARIABLE: topic.name, RUNTIME_VARIABLE: os.getenv(RUNTIME_VARIABLE, "")}
        agent = get_agent(target.framework)
        guide = "" if agent.instructions.has_block(topic.workplace) else instructions.TEXT
        request = LaunchRequest(
            target.model,
            target.effort,
            folder,
            session.agent_home,
            session.conversation,
            "\n\n".join(filter(None, [guide, brief])),
            markers,
            prompt,
            topic.workplace,
        )
        refreshing.prepare(topic.workplace)
        Path(folder, _TOLD).write_bytes(brief.encode())
        command = agent.launch(request)
        program, *own_arguments = settings.command(target.framework)
        arguments = [os.path.abspath(shutil.which(program) or program), *own_arguments]
        briefed = {BRIEFED_VARIABLE: "1" * bool(brief)}
        details = [
            topic.workplace,
            arguments + command.arguments,
            inherited_environment() | markers | briefed | dict(command.environment),
        ]
        path = Path(folder, "launch.json")
        try:
            path.write_text(json.dumps(details), encoding="ascii")
            self._tmux(session).start(
                session.launch, [sys.executable, "-I", "-S", launcher.__file__, str(path)]
            )
        except (TmuxFailed, OSError):
            path.unlink(missing_ok=True)
            raise

    def watch_start(self, session: Session, seconds: float) -> Observation:
        """An agent that rejects its flags or its conversation takes a moment to say so."""
        began = time.monotonic()
        while not (seen := self.observe(session)).is_over:
            extra = _EXTRA_START_SECONDS * (seen.report.activity.state == "unknown")
            if time.monotonic() - began >= seconds + extra:
                break
            time.sleep(_POLL_SECONDS)
        return seen

    def stop(self, session: Session) -> int | None:
        """Returns the process to wait for, if it was running."""
        server = self._tmux(session)
        if pane := server.panes().get(session.launch):
            server.kill(session.launch)
        return pane.pid if pane and not pane.is_dead else None

    def clean_up(self, session: Session, pid: int | None) -> None:
        """Codex cannot resume a conversation that a dying process still has open."""
        deadline = time.monotonic() + _GRACE_SECONDS
        with contextlib.suppress(ProcessLookupError, PermissionError):
            while pid and time.monotonic() < deadline:
                os.killpg(pid, 0)
                time.sleep(_POLL_SECONDS / 5)
            if pid:
                os.killpg(pid, signal.SIGKILL)
        shutil.rmtree(self._locations.launch_folder(session.launch), ignore_errors=True)

    def screen(self, session: Session) -> str:
        """With its colours. Empty if there is none."""
        try:
            return screen.coloured(self._tmux(session).screens([f"={session.launch}:"])[0])
        except TmuxFailed:
            return ""

    def screen_last_seen(self, session: Session) -> str:
        """From the last `observe_all`, which saves a call to tmux."""
        remembered = self._screens.get(session.launch)
        return screen.coloured(remembered[1]) if remembered else self.screen(session)

    def told(self, session: Session) -> str:
        """The notes on the earlier work that it was started with."""
        try:
            return Path(self._locations.launch_folder(session.launch), _TOLD).read_bytes().decode()
        except OSError:
            return ""

    def paste(self, session: Session, text: str) -> None:
        self._tmux(session).paste(session.launch, text)
        self.mark_seen(session)

    def press_enter(self, session: Session) -> None:
        self._tmux(session).press_enter(session.launch)

    def mark_seen(self, session: Session) -> None:
        with contextlib.suppress(TmuxFailed):
            self._tmux(session).mark_seen(session.launch, time.time())

    def alert_others(self, session: Session) -> None:
        with contextlib.suppress(TmuxFailed):
            self._tmux(session).alert_others(session.launch)

    def attach_command(self, session: Session) -> list[str]:
        return self._tmux(session).attach_command(session.launch)

    def observe(self, session: Session) -> Observation:
        """It always reads the screen again."""
        with self._reading:
            self._screens.pop(session.launch, None)
            return self._observe_server([session])[0]

    def observe_all(self, sessions: Sequence[Session]) -> dict[str, Observation]:
        with self._reading:
            launches = {session.launch for session in sessions}
            self._readers = {name: a for name, a in self._readers.items() if name in launches}
            self._screens = {name: s for name, s in self._screens.items() if name in launches}
            groups: dict[tuple[int, str], list[Session]] = {}
            for one in sessions:
                server = one.user, self._locations.of_launch(one.launch).folder
                groups.setdefault(server, []).append(one)
            observed = map(self._observe_server, groups.values())
            return {seen.launch: seen for group in observed for seen in group}

    def _tmux(self, session: Session) -> Tmux:
        return Tmux(self._locations.of_launch(session.launch).socket(session.user))

    def _observe_server(self, sessions: Sequence[Session]) -> list[Observation]:
        server = self._tmux(sessions[0])
        try:
            try:
                return self._observe_on(server, sessions)
            except TmuxFailed:
                # A session may have ended between two calls.
                return self._observe_on(server, sessions)
        except TmuxFailed as error:
            activity = unconfirmed(str(error))
            return [
                Observation(s.launch, "unreachable", AgentReport(activity, s.conversation))
                for s in sessions
            ]

    def _observe_on(self, server: Tmux, sessions: Sequence[Session]) -> list[Observation]:
        began, panes = time.time(), server.panes()
        # tmux gives the time of a pane's last output in whole seconds.
        changed = [
            session.launch
            for session in sessions
            if (pane := panes.get(session.launch))
            and pane.active_at + 1 >= self._screens.get(session.launch, (0, ""))[0]
        ]
        screens = server.screens([panes[launch].id for launch in changed])
        self._screens |= {n: (began, text) for n, text in zip(changed, screens, strict=True)}
        return [self._observation(server, one, panes.get(one.launch)) for one in sessions]

    def _observation(self, server: Tmux, session: Session, pane: TmuxPane | None) -> Observation:
        launch = session.launch
        if pane and not pane.is_dead:
            snapshot = PaneSnapshot(pane.pid, pane.title, self._screens[launch][1])
            report = self._report(session, snapshot)
            if report.activity == IDLE and self._has_prompt_to_take(session, report):
                report = report._replace(activity=WORKING)
            active_at = max(session.started_at, _written_at(report.conversation))
            return Observation(
                launch, "live", report, active_at=active_at, looked_at=pane.looked_at
            )
        report = self._report(session, PaneSnapshot(0, pane.title if pane else "", ""))
        if pane is None:
            return Observation(launch, "gone", report)
        lines = screen.plain(server.scrollback(pane.id)).split("\n")
        said = " ".join(" ".join(n for n in lines if not n.startswith("Pane is dead")).split())
        words = Masker().text(said)
        words = words if len(words) <= _LAST_OUTPUT_LENGTH else f"…{words[-_LAST_OUTPUT_LENGTH:]}"
        return Observation(launch, "exited", report, pane.exit_code, pane.active_at, words)

    def _has_prompt_to_take(self, session: Session, report: AgentReport) -> bool:
        """An agent looks idle for a moment before its first prompt, and drops what is typed."""
        if not session.has_first_prompt or session.has_completed or report.has_completed:
            return False
        return (self.transcript_size(report.conversation) or 0) <= session.transcript_start

    def _report(self, session: Session, snapshot: PaneSnapshot) -> AgentReport:
        if session.launch not in self._readers:
            agent = get_agent(session.target.framework)
            self._readers[session.launch] = agent.state_reader(
                agent.id,
                self._locations.launch_folder(session.launch),
                session.agent_home,
                session.transcript_start,
            )
        try:
            return self._readers[session.launch].report(snapshot, session.conversation)
        except OSError as error:
            return AgentReport(unconfirmed(f"{error.filename} cannot be read: {error.strerror}"))

    @staticmethod
    def transcript_size(conversation: Conversation | None) -> int | None:
        """None if there is nothing to resume."""
        try:
            return os.path.getsize(conversation.transcript) if conversation else None
        except OSError:
            return None
