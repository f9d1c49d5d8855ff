"""The log of every request that carried a transcript to a model. It holds none of the text."""

import contextlib
import os
import uuid
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from ..model.usage import Usage
from ..project.private import own_folders, private_folder
from ..system.clock import now
from ..system.errors import BadInput, Invalid
from ..system.text import counted, encodable
from ..system.validation import validate_json
from .model import CallFailed, Message, Model

Consent = Literal["command", "config", "answer", "remembered"]
_LOG = "model-calls.jsonl"


class ModelCall(BaseModel):
    """A line of the log, written before a request is sent and again with its outcome."""

    id: str
    at: str
    topic: str
    consent: Consent
    vendor: str
    """Whose API or agent it is."""
    recipient: str
    model: str
    characters: int
    outcome: Literal["unanswered", "answered", "cut", "refused", "failed"] = "unanswered"
    tokens: dict[str, int] | None = None
    cost: float | None = None
    error: str = ""


class LoggedModel:
    """A model whose every call goes into the project's log."""

    def __init__(self, model: Model, root: str, topic: str, consent: Consent) -> None:
        self.model, self._path = model, os.path.join(private_folder(root), _LOG)
        self._topic, self._consent = topic, consent
        self.calls: list[ModelCall] = []

    def ask(self, system: str, messages: Sequence[Message]) -> str:
        call = ModelCall(
            id=str(uuid.uuid4()),
            at=now(),
            topic=encodable(self._topic),
            consent=self._consent,
            vendor=self.model.vendor,
            recipient=self.model.recipient,
            model=encodable(self.model.label),
            characters=len(system) + sum(len(text) for _, text in messages),
        )
        try:
            _append(self._path, call)
        except OSError as error:
            cause = f"{self._path} cannot be written: {error.strerror}"
            raise BadInput(
                f"the model was not asked, as every call is logged and {cause}"
            ) from None
        self.calls.append(call)
        try:
            reply = self.model.reply(system, messages)
        except CallFailed as failure:
            call.outcome, call.error = failure.outcome, encodable(str(failure))
            self._close(call, failure.usage)
            raise
        call.outcome = "answered"
        if reply.fallback:
            call.model = encodable(f"{self.model.choice.provider}:{reply.fallback}")
        self._close(call, reply.usage)
        return reply.text

    @property
    def label(self) -> str:
        """The models that answered, or else the one that was asked."""
        names = dict.fromkeys(call.model for call in self.calls if call.outcome == "answered")
        return ", ".join(names) or self.model.label

    @property
    def spent(self) -> str:
        known = [call.tokens for call in self.calls if call.tokens]
        total = (
            {name: sum(tokens[name] for tokens in known) for name in known[0]} if known else None
        )
        requests = counted(len(self.calls), "request")
        return f"{requests} to {self.model.recipient}, {tokens_text(total)}"

    def _close(self, call: ModelCall, usage: Usage | None) -> None:
        if usage:
            call.tokens = dict(zip(Usage._fields, usage[:4], strict=False))
            call.cost = usage.cost
        # The call is already logged, and its answer has been paid for.
        with contextlib.suppress(OSError):
            _append(self._path, call)


def tokens_text(tokens: dict[str, int] | None) -> str:
    if not tokens:
        return "tokens not reported"
    output = tokens.get("output", 0)
    return f"{sum(tokens.values()) - output:,} tokens in and {output:,} out"


def log_paths(root: str) -> list[str]:
    return [os.path.join(folder, _LOG) for folder in own_folders(root)]


def read_calls(root: str) -> tuple[list[ModelCall], int]:
    """Oldest first, and the number of lines that are damaged."""
    calls, damaged = {}, 0
    for path in log_paths(root):
        with contextlib.suppress(FileNotFoundError), open(path, "rb") as file:
            for line in filter(bytes.strip, file):
                try:
                    call = validate_json(ModelCall, line)
                    calls[call.id] = call
                except Invalid:
                    damaged += 1
    return sorted(calls.values(), key=lambda call: call.at), damaged


def _append(path: str, call: ModelCall) -> None:
    """The line break comes first, so that a line that was cut off spoils no other."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "ab") as file:
        file.write(b"\n" + call.model_dump_json().encode())
