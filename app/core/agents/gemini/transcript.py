"""Reading Gemini CLI's transcripts."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..json_lines import Event, objects_in, part_of
from ..transcripts import TranscriptReader, turn

_SPEAKERS = {"user": "user", "gemini": "worker", "error": "turn failed"}
_ADDED_BY_GEMINI = ("<session_context>", "<hook_context>")


def messages_in(event: Event) -> list[Event]:
    """A line is one message, or sets them all at once."""
    found = [event, *objects_in(event, "messages"), *objects_in(part_of(event, "$set"), "messages")]
    return [one for one in found if isinstance(one.get("id"), str) and "content" in one]


def texts_in(message: Event) -> list[str]:
    """Tool calls and their results are left out, as `toolCalls` has them too."""
    if isinstance(content := message.get("content"), str):
        return [content]
    parts = objects_in(message, "content")
    return [part["text"] for part in parts if isinstance(part.get("text"), str)]


class GeminiTranscript(TranscriptReader):
    """A saved session, or the stream of `gemini --output-format=stream-json`.

    What was compressed or rewound is kept: the model has forgotten it, but it was tried.
    """

    def __init__(self, events: Sequence[Event]) -> None:
        named = (event.get(key) for event in events for key in ("sessionId", "session_id"))
        self.session = next((one for one in named if one and isinstance(one, str)), None)
        # A message is written again at each change, so its last form is shown in its first place.
        self._unshown = {one["id"]: one for event in events for one in messages_in(event)}
        self._answers = _joined_answers(events)

    @staticmethod
    def recognises(event: Event) -> bool:
        kind = event.get("type")
        if kind == "init":
            return "session_id" in event and "model" in event
        return "projectHash" in event or (kind == "gemini" and "content" in event)

    def turns(self, event: Event) -> Iterator[str]:
        for one in messages_in(event):
            if message := self._unshown.pop(one["id"], None):
                yield from _saved(message)
        kind = event.get("type")
        if kind == "message" and event.get("role") == "user":
            yield turn("user", event.get("content"))
        elif id(event) in self._answers:
            yield turn("worker", self._answers[id(event)])
        elif kind == "tool_use":
            yield turn(f"worker calls {event.get('tool_name')}", event.get("parameters"))
        elif kind == "tool_result":
            yield _result(event, event.get("error") or event.get("output"))
        elif kind == "result" and event.get("error"):
            yield turn("turn failed", part_of(event, "error").get("message"))


def _saved(message: Event) -> Iterator[str]:
    speaker = _SPEAKERS.get(str(message.get("type")))
    for thought in objects_in(message, "thoughts"):
        yield turn("worker thinks", [thought.get("subject"), thought.get("description")])
    text = "\n".join(one for one in texts_in(message) if not one.startswith(_ADDED_BY_GEMINI))
    if speaker and text.strip():
        yield turn(speaker, text)
    for call in objects_in(message, "toolCalls"):
        yield turn(f"worker calls {call.get('name')}", call.get("args"))
        parts = (part_of(part, "functionResponse") for part in objects_in(call, "result"))
        if responses := [list(part_of(part, "response").values()) for part in parts]:
            yield _result(call, responses)


def _result(call: Event, content: Any) -> str:
    return turn("tool result" if call.get("status") == "success" else "tool failed", content)


def _joined_answers(events: Sequence[Event]) -> dict[int, str]:
    """The stream gives an answer in pieces. Each whole one, by the identity of its first."""
    answers: dict[int, list[str]] = {}
    pieces: list[str] | None = None
    for event in events:
        if (event.get("type"), event.get("role")) != ("message", "assistant"):
            pieces = None
            continue
        if pieces is None:
            pieces = answers[id(event)] = []
        pieces.append(str(event.get("content") or ""))
    return {first: "".join(pieces) for first, pieces in answers.items()}
