"""What is stored about a topic. The field names are part of the stored format."""

import os
from typing import Literal, NamedTuple, Self

from pydantic import Field

from ...agents.reports import Conversation
from ...agents.table import get_agent
from .classifier import Method
from .profile import FrozenModel, PinChange, Profile, Target
from .stored_checkout import Checkout

Mode = Literal["off", "dry-run", "live"]
MODES: tuple[Mode, ...] = ("off", "dry-run", "live")


class AuditEvent(NamedTuple):
    """Something to write to the audit log."""

    action: str
    detail: str
    is_refusal: bool = False


class AppliedPin(FrozenModel):
    """A pin, and what an agent was started with for it."""

    pin: Profile
    target: Target


class Session(AppliedPin):
    """A running agent. It is stored before the launch, so that none goes unrecorded."""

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
    has_unseen_turn: bool = False
    """The session that it replaced had finished a turn that nobody looked at."""
    has_first_prompt: bool = False
    """It was launched with a prompt."""


class SessionEnd(FrozenModel):
    """How and when the last session ended."""

    at: float
    how: Literal["stopped", "exited", "failed"]
    text: str = ""
    has_unseen_turn: bool = False


class PendingSwitch(FrozenModel):
    """A difference between a session and its pin, with the user's answer about it."""

    id: str
    noticed_at: float
    asked_at: float | None = None
    answer: Literal["wait", "now"] | None = None
    answered_at: float = 0
    agreed_method: Method = "none"
    agreed_to_interrupt: bool = False
    told: str = ""
    """The last step that was written to the audit log."""


class ParkedPin(FrozenModel):
    """A pin that was set aside because the agent kept failing with it."""

    pin: Profile
    at: float
    reason: str
    revision: int
    way_back: Conversation | None = None
    """The previous agent's conversation, until it is resumed."""


class Proposal(FrozenModel):
    """A suggested change, which waits for the user to confirm it."""

    id: str
    change: PinChange | None
    """None proposes to switch now."""
    is_from_agent: bool = False

    @property
    def text(self) -> str:
        return self.change.values.text if self.change else "switch now"

    def __str__(self) -> str:
        return str(self.change.values) if self.change else "switch now"


class Notice(FrozenModel):
    """The last failure, to be shown to the user."""

    at: float
    text: str


class UnsentConversation(FrozenModel):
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

    def is_same(self, other: "UnsentConversation | None") -> bool:
        return other is not None and other.replace(is_asking=self.is_asking) == self


class SavedConsent(FrozenModel):
    """Where an agent's conversations are sent when they end, without asking."""

    provider: str = ""
    recipient: str = ""

    @property
    def is_never(self) -> bool:
        return not self.provider

    def __str__(self) -> str:
        return (
            "never sent" if self.is_never else f"sent to {self.recipient}, through {self.provider}"
        )


class StoredTopic(FrozenModel):
    """A topic's pin, session and history."""

    name: str
    operator: int | None = None
    pin: Profile = Profile()
    revision: int = 0
    written_at: float = 0
    earlier_pins: tuple[Profile, ...] = ()
    parked: ParkedPin | None = None
    proposal: Proposal | None = None
    notice: Notice | None = None
    is_protected: bool = False

    workplace: str = ""
    """Where its agent was started. Worktrees share their pins, and a switch must not move it."""
    checkout: Checkout | None = None
    """The checkout that `workplace` is in. None in a record from before it was stored."""
    session: Session | None = None
    request: PendingSwitch | None = None
    is_owed_session: bool = False
    """Set before a switch stops the agent, and cleared once its successor runs."""
    ending: SessionEnd | None = None
    resumable: Conversation | None = None
    past: tuple[Conversation, ...] = ()
    """The last few conversations, for their recent turns."""
    conversations: tuple[Conversation, ...] = ()
    """The latest that an agent reported, also those left by `/clear`, to count what they used."""
    is_owed_handoff: bool = False
    extracted: str = ""
    """A digest of the turns that the last extracted handoff came from."""
    extraction_fault: str = ""
    """Why the model wrote no handoff. It stays until the next conversation ends."""
    unsent: UnsentConversation | None = None

    last_good: AppliedPin | None = None
    failures: int = 0
    """Failed starts in a row that the profile caused. `attempts` counts all."""
    attempts: int = 0
    retry_at: float = 0

    events: tuple[AuditEvent, ...] = Field(default=(), exclude=True)
    """Written to the audit log when the topic is saved."""

    def folder(self, fallback: str) -> str:
        """Where its agent was started, unless that has been moved or removed."""
        return self.workplace if os.path.isdir(self.workplace) else fallback

    def without_switch_proposal(self) -> Self:
        return self if self.proposal and self.proposal.change else self.replace(proposal=None)

    def logged(self, action: str, detail: str = "") -> Self:
        return self.replace(events=(*self.events, AuditEvent(action, detail)))

    def with_notice(self, action: str, text: str, now: float) -> Self:
        return self.logged(action, text).replace(notice=Notice(at=now, text=text))
