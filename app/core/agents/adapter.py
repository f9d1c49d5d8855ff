"""What the adapter of an agent CLI provides: a command to launch, and a reader of its state."""

import os
import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple

from ..system import git
from .reports import AgentReport, Conversation

# Set by an agent for its own commands. An agent that saw them would take itself for a child.
_OUTER_AGENT = re.compile(
    r"CLAUDECODE|CLAUDE_CODE_(SESSION_ID|ENTRYPOINT|CHILD_\w+)|CODEX_THREAD_ID"
)


def inherited_environment() -> dict[str, str]:
    return {n: value for n, value in git.environment().items() if not _OUTER_AGENT.fullmatch(n)}


class LaunchRequest(NamedTuple):
    model: str
    effort: str
    folder: str
    """This launch's own, for whatever files it needs."""
    home: str
    resume: Conversation | None
    system_text: str
    """On a resume, an agent keeps the text that it had until it compacts or starts afresh."""
    markers: Mapping[str, str]
    """Variables that the agent's own commands must see."""


class Command(NamedTuple):
    arguments: list[str]
    environment: dict[str, str]


class PaneSnapshot(NamedTuple):
    pid: int
    title: str
    screen: str
    """With its SGR sequences."""


class Adapter:
    """One for each launch. It remembers how far it has read."""

    NAME: str
    HOME_VARIABLE: str
    HOME_FOLDER: str
    TRANSCRIPTS: str
    """Where they are in its home, as a pattern."""
    INSTALL: str

    def __init__(self, folder: str, home: str, transcript_start: int) -> None:
        self.folder, self.home, self.transcript_start = folder, home, transcript_start

    @classmethod
    def home_in(cls, environment: Mapping[str, str]) -> str:
        return environment.get(cls.HOME_VARIABLE) or os.path.expanduser(cls.HOME_FOLDER)

    @classmethod
    def home_of(cls, transcript: str) -> str:
        """Empty if the transcript is not where the agent keeps them."""
        path = PurePath(transcript)
        return str(path.parents[cls.TRANSCRIPTS.count("/")]) if path.match(cls.TRANSCRIPTS) else ""

    @staticmethod
    def command(order: LaunchRequest) -> Command:
        raise NotImplementedError

    def report(self, look: PaneSnapshot, known: Conversation | None) -> AgentReport:
        raise NotImplementedError
