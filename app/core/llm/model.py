"""The `Model` interface: something that answers messages with text."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ..model.usage import UNFINISHED, Unfinished, Usage
from ..system.errors import ModelFailed
from ..system.masking import MASK, Masker
from ..system.text import shorten


class Message(NamedTuple):
    """One turn of a request."""

    role: Literal["user", "assistant"]
    text: str


class ModelReply(NamedTuple):
    """A model's complete answer."""

    text: str
    usage: Usage | None
    """None from a server that does not report it."""
    fallback: str = ""
    """The model that answered, if it is not the one that was asked."""


class ModelChoice(NamedTuple):
    """A model, and how to reach it."""

    provider: str
    name: str
    """Empty for an agent's own default."""
    base_url: str | None
    key: str
    timeout: float
    max_tokens: int | None = None
    """The limit for a reply. Agents ignore it."""
    key_env: str = ""
    """The variable that held the key."""
    is_third_party: bool = False
    """The server is neither the vendor's, nor named by the vendor's own variable."""


class CallFailed(ModelFailed):
    """A call that gave no whole answer. It may have been paid for all the same."""

    def __init__(
        self, message: str, outcome: Literal["failed"] | Unfinished, usage: Usage | None
    ) -> None:
        super().__init__(message)
        self.outcome, self.usage = outcome, usage


class Model:
    """A language model. What it sends is masked, and a cut or refused reply raises CallFailed."""

    def __init__(self, choice: ModelChoice, vendor: str, other_host: str = "") -> None:
        self.choice, self.vendor = choice, vendor
        self.label = ":".join(filter(None, [choice.provider, choice.name]))
        self.recipient = other_host or vendor

    def reply(self, system: str, messages: Sequence[Message]) -> ModelReply:
        """Raises CallFailed."""
        mask = Masker().text
        return self._send(mask(system), [Message(role, mask(text)) for role, text in messages])

    def _send(self, system: str, messages: Sequence[Message]) -> ModelReply:
        raise NotImplementedError

    def failure(self, cause: str, usage: Usage | None = None) -> CallFailed:
        return CallFailed(self._described(cause), "failed", usage)

    def unfinished(self, how: Unfinished, detail: str, usage: Usage | None) -> CallFailed:
        return CallFailed(self._described(f"{UNFINISHED[how]} ({detail})"), how, usage)

    def _described(self, cause: str) -> str:
        # Servers echo a key that they reject.
        cause = cause.replace(self.choice.key, MASK) if len(self.choice.key) > 7 else cause
        return f"{self.label} failed: {shorten(' '.join(Masker().text(cause).split()), 400)}"
