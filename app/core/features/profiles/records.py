"""What is stored about a topic."""

from typing import Literal, NamedTuple, Self

from pydantic import Field

from ...agents.reports import Conversation
from ...agents.table import get_agent
from .classifier import Method
from .profile import FrozenModel, PinChange, Profile, Target

Mode = Literal["off", "dry-run", "live"]
MODES: tuple[Mode, ...] = ("off", "dry-run", "live")


class AuditEvent(NamedTuple):
    action: str
    detail: str
    is_refusal: bool = False


class Applied(FrozenModel):
    pin: Profile
    target: Target


class Session(Applied):
    """Stored before the agent is launched, so that no launch can go unrecorded."""

    launch: str
    """Names this launch alone: its tmux session, and the folder that its hooks write to."""
    user: int
    agent_home: str
    started_at: float
    method: Literal["fresh", "resume", "continuation"]
    conversation: Conversation | None = None
    transcript_start: int = 0
    """Where this launch's turns begin in a resumed transcript."""
    has_completed: bool = False
    rejections: int = 0


class Ending(FrozenModel):
    at: float
    how: Literal["stopped", "exited", "failed"]
    text: str = ""


class Request(FrozenModel):
    """A difference between the session and its pin. It doubles as the switch-now prompt."""

    id: str
    noticed_at: float
    asked_at: float | None = None
    answer: Literal["wait", "now"] | None = None
    answered_at: float = 0
    agreed_method: Method = "none"
    agreed_to_interrupt: bool = False
    told: str = ""
    """The step that the audit log last got."""


class Parked(FrozenModel):
    pin: Profile
    at: float
    reason: str
    revision: int
    way_back: Conversation | None = None
    """What the other framework had got to, until it is resumed."""


class Proposal(FrozenModel):
    id: str
    change: PinChange | None
    """None proposes to switch now."""
    is_from_agent: bool = False

    def __str__(self) -> str:
        return str(self.change or "switch now")


class Notice(FrozenModel):
    at: float
    text: str


class Unsent(FrozenModel):
    """A conversation that ended without a handoff."""

    conversation: Conversation
    characters: int
    is_asking: bool = True

    @property
    def agent(self) -> str:
        return get_agent(self.conversation.framework).name

    @property
    def vendor(self) -> str:
        return get_agent(self.conversation.framework).vendor

    @property
    def size(self) -> str:
        return f"{self.characters:,} characters"

    def is_same(self, other: "Unsent | None") -> bool:
        return other is not None and other.having(is_asking=self.is_asking) == self


class Remembered(FrozenModel):
    """Where a framework's conversations go when they end, without a question."""

    provider: str = ""
    recipient: str = ""

    @property
    def is_never(self) -> bool:
        return not self.provider

    def __str__(self) -> str:
        return "never sent" if self.is_never else f"sent to {self.recipient}, by {self.provider}"


class TopicRecord(FrozenModel):
    name: str
    operator: int | None = None
    pin: Profile = Profile()
    revision: int = 0
    written_at: float = 0
    earlier_pins: tuple[Profile, ...] = ()
    parked: Parked | None = None
    proposal: Proposal | None = None
    notice: Notice | None = None
    is_protected: bool = False

    workplace: str = ""
    """Where its agent was started. Worktrees share their pins, and a switch must not move it."""
    session: Session | None = None
    request: Request | None = None
    is_owed_session: bool = False
    """Set before a switch stops the agent, and cleared once its successor runs."""
    ending: Ending | None = None
    resumable: Conversation | None = None
    past: tuple[Conversation, ...] = ()
    """The last few conversations, for their recent turns."""
    is_owed_handoff: bool = False
    extracted: str = ""
    """A digest of the turns that the last extracted handoff came from."""
    extraction_fault: str = ""
    """Why the configured model gave no handoff, until the next conversation has ended."""
    unsent: Unsent | None = None

    last_good: Applied | None = None
    failures: int = 0
    """In a row, caused by the profile."""
    attempts: int = 0
    retry_at: float = 0

    events: tuple[AuditEvent, ...] = Field(default=(), exclude=True)
    """On their way to the audit log."""

    def without_switch_proposal(self) -> Self:
        return self if self.proposal and self.proposal.change else self.having(proposal=None)

    def noting(self, action: str, detail: str = "") -> Self:
        return self.having(events=(*self.events, AuditEvent(action, detail)))

    def telling(self, action: str, text: str, now: float) -> Self:
        return self.noting(action, text).having(notice=Notice(at=now, text=text))
