"""What is known about a running agent, whichever it is."""

from typing import Literal, NamedTuple


class Activity(NamedTuple):
    """Whether an agent is idle or busy, and why."""

    state: Literal["idle", "busy", "unknown"]
    reason: str = ""
    at_stake: str = ""
    """What stopping it now would lose."""
    needs_you: bool = False
    """It cannot go on until a person answers."""


IDLE = Activity("idle")
WORKING = Activity("busy", "a turn is running", "its running turn")
ASKING = Activity("busy", "it asks for permission or an answer", "its running turn", needs_you=True)
IN_DIALOG = Activity("busy", "a dialog is waiting for an answer", "its open dialog", needs_you=True)
DRAFTING = Activity("busy", "a prompt is half typed", "its draft")
WORKING_AND_DRAFTING = Activity("busy", "a turn is running", "its running turn and draft")
IN_BACKGROUND = Activity("busy", "background tasks are running", "its background tasks")


def unconfirmed(reason: str) -> Activity:
    return Activity("unknown", reason, "any running turn or draft")


UNRECOGNISED = unconfirmed("it is starting, or its screen is not recognised; attach to see")


class Conversation(NamedTuple):
    """One conversation of an agent. `framework` is the agent's id."""

    framework: str
    id: str
    transcript: str = ""
    """Empty until there is one to resume."""


class AgentReport(NamedTuple):
    """What a running agent's files and screen say about it."""

    activity: Activity
    conversation: Conversation | None = None
    model: str = ""
    """The model and effort are those that the agent itself last reported."""
    effort: str = ""
    has_completed: bool = False
    """Whether a turn has completed in this launch."""
    rejections: int = 0
    """Turns that failed because the model was rejected."""
    rejection: str = ""
    turn_ended_at: float = 0
    """When the last turn of this launch ended, well or badly. 0 if none has."""

    @property
    def can_resume(self) -> bool:
        return bool(self.conversation and self.conversation.transcript)


class PaneSnapshot(NamedTuple):
    """What tmux shows of an agent. The pid is 0 once it has ended."""

    pid: int
    title: str
    screen: str
    """With its SGR sequences."""


class StateReader:
    """Reads the state of one launch, and remembers how far it has read."""

    def __init__(self, agent_id: str, folder: str, home: str, transcript_start: int) -> None:
        self.agent_id, self.folder, self.home = agent_id, folder, home
        self.transcript_start = transcript_start

    def report(self, pane: PaneSnapshot, known: Conversation | None) -> AgentReport:
        """By default the state is unknown, so the session is never taken for idle."""
        return AgentReport(unconfirmed("this agent does not report its state"), known)


class Observation(NamedTuple):
    """One look at a session: whether its process is alive, and what the agent reports."""

    launch: str
    presence: Literal["live", "exited", "gone", "unreachable"]
    report: AgentReport
    exit_code: int | None = None
    ended_at: float = 0
    last_output: str = ""
    active_at: float = 0
    """When its conversation last grew, or else when it was started."""
    looked_at: float = 0
    """When a person last saw its screen. Infinite while one is attached."""

    @property
    def is_over(self) -> bool:
        return self.presence in ("exited", "gone")
