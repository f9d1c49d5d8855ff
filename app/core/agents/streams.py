"""What a headless agent prints. A figure that it does not report is None."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..models.model import Usage
from .json_lines import json_object, part_of

_Event = Mapping[str, Any]
_CLAUDE_TOTALS = ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens")
_CLAUDE_PROMPT = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_CODEX_TOOLS = ("command_execution", "file_change", "mcp_tool_call", "web_search")


class Stream(NamedTuple):
    answer: str | None = None
    """None if the agent failed, or the stream breaks off."""
    failure: str = ""
    usage: Usage | None = None
    context: int | None = None
    """The tokens of the request that the answer replied to, cached or not."""
    calls: tuple[str, ...] = ()
    turns: int | None = None
    """The model's responses, without those of subagents."""
    is_out_of_turns: bool = False


def read_claude(output: str) -> Stream:
    """From `claude --print --output-format=stream-json --verbose`."""
    events = _events(output)
    # An API error is dressed as a message. A real one has an event for each of its blocks.
    said = [
        event
        for event in _of_type(events, "assistant")
        if part_of(event, "message").get("model") != "<synthetic>"
    ]
    blocks = (block for event in said for block in _objects(part_of(event, "message"), "content"))
    calls = tuple(map(_claude_call, _of_type(blocks, "tool_use")))
    if not (results := _of_type(events, "result")):
        return Stream(calls=calls)
    own = [part_of(event, "message") for event in said if not event.get("parent_tool_use_id")]
    # Not `num_turns`, which also counts a request that failed or was never sent.
    turns = len({str(message.get("id")) for message in own})
    stream, last = Stream(usage=_claude_usage(results), calls=calls, turns=turns), results[-1]
    if last.get("is_error"):
        errors = "; ".join(map(str, _list(last, "errors")))
        return stream._replace(
            failure=str(last.get("result") or errors or last.get("subtype")),
            is_out_of_turns=last.get("subtype") == "error_max_turns",
        )
    prompt = part_of(own[-1], "usage") if own else {}
    context = sum(_count(prompt, key) for key in _CLAUDE_PROMPT)
    return stream._replace(answer=str(last.get("result") or ""), context=context or None)


def _claude_call(block: _Event) -> str:
    given = part_of(block, "input")
    if block.get("name") == "Bash":
        return str(given.get("command"))
    return f"{block.get('name')} {json.dumps(given, ensure_ascii=False)}"


def _claude_usage(results: list[_Event]) -> Usage | None:
    """A result's `usage` omits subagents, and its totals include earlier results and runs."""
    key = "model_usage_since_last_result"
    if not all(key in result for result in results):
        return None
    spent = [part_of(part_of(one, key), model) for one in results for model in part_of(one, key)]
    fresh, read, written, output = (sum(_count(one, n) for one in spent) for n in _CLAUDE_TOTALS)
    costs: list[Any] = [one.get("costUSD") for one in spent]
    is_priced = all(isinstance(cost, int | float) for cost in costs)
    return Usage(fresh, read, written, output, sum(costs, 0.0) if is_priced else None)


def read_codex(output: str, transcript: str = "") -> Stream:
    """From `codex exec --json`, whose usage is that of the whole thread, also after a resume.

    Only the thread's transcript tells the context, the turns, and what a failed turn used.
    """
    events = _events(output)
    items = [part_of(event, "item") for event in _of_type(events, "item.completed")]
    records = _of_type(_events(transcript), "token_usage_record")
    responses = [part_of(part_of(record, "payload"), "usage") for record in records]
    stream = Stream(
        usage=_codex_usage(responses),
        calls=tuple(map(_codex_call, _of_type(items, *_CODEX_TOOLS))),
        turns=len(responses) or None,
    )
    if not (ends := _of_type(events, "turn.completed", "turn.failed")):
        return stream
    if ends[-1]["type"] == "turn.failed":
        return stream._replace(failure=str(part_of(ends[-1], "error").get("message") or "unknown"))
    messages = _of_type(items, "agent_message")
    return stream._replace(
        answer=str(messages[-1].get("text") or "") if messages else "",
        usage=_codex_usage([part_of(ends[-1], "usage")]),
        context=(_count(responses[-1], "input_tokens") or None) if responses else None,
    )


def _codex_call(item: _Event) -> str:
    return str(item.get("command") or f"{item['type']} {item.get('tool') or ''}").strip()


def _codex_usage(parts: list[dict[str, Any]]) -> Usage | None:
    """Its input includes the cache's tokens, and its output the reasoning."""
    keys = ("input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens")
    whole, read, written, output = (sum(_count(part, key) for part in parts) for key in keys)
    # It prints zeros for a server that told it nothing.
    return Usage(max(whole - read - written, 0), read, written, output) if whole else None


def _events(output: str) -> list[_Event]:
    return [event for line in output.split("\n") if (event := json_object(line))]


def _of_type(events: Iterable[_Event], *kinds: str) -> list[_Event]:
    return [event for event in events if event.get("type") in kinds]


def _list(event: _Event, key: str) -> list[Any]:
    return value if isinstance(value := event.get(key), list) else []


def _objects(event: _Event, key: str) -> list[_Event]:
    return [one for one in _list(event, key) if isinstance(one, dict)]


def _count(event: _Event, key: str) -> int:
    return value if isinstance(value := event.get(key), int) else 0
