"""What every model is to the rest of the core: something that answers messages with text."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ..errors import ModelFailed
from ..masking import MASK, Masker
from ..text import shorten

Provider = Literal["anthropic", "openai", "claude", "codex"]
PROVIDERS = ("anthropic", "openai", "claude", "codex")


class Message(NamedTuple):
    role: Literal["user", "assistant"]
    text: str


class Usage(NamedTuple):
    """In tokens, none of which is counted twice."""

    input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    cost: float | None = None
    """In US dollars, where the provider says."""


class Reply(NamedTuple):
    text: str
    usage: Usage | None
    """None from a server that does not report it."""


class Choice(NamedTuple):
    provider: str
    name: str
    """Empty for an agent's own default."""
    base_url: str | None
    key: str
    timeout: float
    max_tokens: int | None = None
    """A reply's. Agents take no such limit."""


class Model:
    def __init__(self, choice: Choice) -> None:
        self.choice = choice
        self.label = ":".join(filter(None, [choice.provider, choice.name]))

    def ask(self, system: str, messages: Sequence[Message]) -> str:
        return self.reply(system, messages).text

    def reply(self, system: str, messages: Sequence[Message]) -> Reply:
        """Raises ModelFailed."""
        raise NotImplementedError

    def failure(self, cause: str) -> ModelFailed:
        # Servers echo a key that they reject.
        cause = cause.replace(self.choice.key, MASK) if len(self.choice.key) > 7 else cause
        return ModelFailed(f"{self.label} failed: {shorten(Masker().text(cause), 400)}")
