"""Reading Codex's transcripts."""

from collections.abc import Iterator, Sequence

from ..json_lines import Event, part_of
from ..transcripts import TranscriptReader, turn


class CodexTranscript(TranscriptReader):
    """A saved session, or the stream of `codex exec --json`."""

    def __init__(self, events: Sequence[Event]) -> None:
        named = (
            part_of(e, "payload").get("id")
            if e.get("type") == "session_meta"
            else e.get("thread_id")
            for e in events
        )
        self.session = next((one for one in named if one and isinstance(one, str)), None)
        # Raw tool calls repeat the items, except that a rejected call may get no item. So each
        # waits here until an item or its own output arrives.
        self._calls: list[str] = []

    @staticmethod
    def recognises(event: Event) -> bool:
        return event.get("type") in ("session_meta", "event_msg", "thread.started")

    def turns(self, event: Event) -> Iterator[str]:
        is_wrapped = event.get("type") in ("event_msg", "response_item")
        body = part_of(event, "payload") if is_wrapped else event
        kind = body.get("type")
        if kind in ("function_call", "custom_tool_call"):
            self._calls.append(
                turn(f"worker calls {body.get('name')}", body.get("input", body.get("arguments")))
            )
        elif kind in ("function_call_output", "custom_tool_call_output") and self._calls:
            yield from (self._calls.pop(0), turn("tool result", body.get("output")))
        elif kind in ("item_completed", "item.completed"):
            self._calls.clear()
            yield _item(part_of(body, "item"))
        elif kind == "turn_aborted":
            yield turn("turn aborted", body.get("reason"))
        elif kind in ("task_complete", "turn.failed") and body.get("error"):
            yield turn("turn failed", part_of(body, "error").get("message", body["error"]))


def _item(item: Event) -> str:
    kind = str(item.get("type")).replace("_", "").lower()
    if kind in ("usermessage", "agentmessage"):
        return turn(
            "user" if kind == "usermessage" else "worker", item.get("content", item.get("text"))
        )
    if kind == "commandexecution":
        command = item.get("command")
        written = " ".join(map(str, command)) if isinstance(command, list) else command
        outcome = f"{item.get('status')}, exit code {item.get('exit_code', 'none')}"
        return turn(
            f"worker runs a command: {outcome}", [f"$ {written}", item.get("aggregated_output")]
        )
    rest = {key: value for key, value in item.items() if key not in ("type", "id")}
    return turn(f"worker: {item.get('type')}", rest)
