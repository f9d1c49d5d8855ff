"""Reading what `codex exec --json` prints."""

import re
from typing import Any

from ...model.usage import Unfinished, Usage
from ...system.processes import ProcessResult
from ..json_lines import Event, count_in, of_type, parse_events, part_of
from ..runs import HeadlessResult

_TOOLS = ("command_execution", "file_change", "mcp_tool_call", "web_search")
_INCOMPLETE = re.compile(r"Incomplete response returned, reason: (\w+)")


def read_output(done: ProcessResult, transcript: str = "") -> HeadlessResult:
    """The usage is that of the whole thread, also after a resume.

    Only the thread's transcript tells the context, the turns, and what a failed turn used.
    """
    events = parse_events(done.output)
    items = [part_of(event, "item") for event in of_type(events, "item.completed")]
    records = of_type(parse_events(transcript), "token_usage_record")
    responses = [part_of(part_of(record, "payload"), "usage") for record in records]
    stream = HeadlessResult(
        usage=usage_of(responses),
        calls=tuple(map(_call, of_type(items, *_TOOLS))),
        turns=len(responses) or None,
    )
    if not (ends := of_type(events, "turn.completed", "turn.failed")):
        errors = [str(event.get("message")) for event in of_type(events, "error")]
        return _stopped(stream, "".join(errors[-1:]))
    if ends[-1]["type"] == "turn.failed":
        failure = str(part_of(ends[-1], "error").get("message") or "unknown")
        return _stopped(stream._replace(failure=failure), failure)
    messages = of_type(items, "agent_message")
    return stream._replace(
        answer=str(messages[-1].get("text") or "") if messages else "",
        usage=usage_of([part_of(ends[-1], "usage")]),
        context=(count_in(responses[-1], "input_tokens") or None) if responses else None,
    )


def _stopped(stream: HeadlessResult, error: str) -> HeadlessResult:
    if not (found := _INCOMPLETE.search(error)):
        return stream
    how: Unfinished = "refused" if found[1] == "content_filter" else "cut"
    return stream._replace(failure=f"stop reason {found[1]}", unfinished=how)


def _call(item: Event) -> str:
    return str(item.get("command") or f"{item['type']} {item.get('tool') or ''}").strip()


def usage_of(parts: list[dict[str, Any]]) -> Usage | None:
    """Its input includes the cache's tokens, and its output the reasoning."""
    keys = ("input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens")
    whole, read, written, output = (sum(count_in(part, key) for part in parts) for key in keys)
    # It prints zeros for a server that told it nothing.
    return Usage(max(whole - read - written, 0), read, written, output) if whole else None
