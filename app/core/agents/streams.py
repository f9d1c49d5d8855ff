"""What a headless agent prints. A figure that it does not report is None."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..llm.model import Unfinished, Usage
from .json_lines import json_object, part_of

_Event = Mapping[str, Any]
_CLAUDE_TOTALS = ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens")
_CLAUDE_PROMPT = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_CODEX_TOOLS = ("command_execution", "file_change", "mcp_tool_call", "web_search")
_CLAUDE_GOES_ON = "Output token limit hit"
_CODEX_INCOMPLETE = re.compile(r"Incomplete response returned, reason: (\w+)")

CODEX_RETRIES_REFUSAL = re.compile(rb'^{"type": ?"error",.*reason: content_filter.*\n', re.M)
"""Left running after this line, Codex sends the same request five more times."""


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
    unfinished: Unfinished | None = None
    """Why there is no answer, if the model's stop reason says."""
    fallback: str = ""
    """The model that answered, if it is not the one that was asked."""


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
    final = _final_events(events)
    if unfinished := _claude_unfinished(final, last):
        detail = "stop reason " + {"cut": "max_tokens", "refused": "refusal"}[unfinished]
        return stream._replace(failure=detail, unfinished=unfinished)
    if last.get("is_error"):
        errors = "; ".join(map(str, _list(last, "errors")))
        return stream._replace(
            failure=str(last.get("result") or errors or last.get("subtype")),
            is_out_of_turns=last.get("subtype") == "error_max_turns",
        )
    prompt = part_of(own[-1], "usage") if own else {}
    context = sum(_count(prompt, key) for key in _CLAUDE_PROMPT)
    notices = (one for one in _of_type(events, "system") if not one.get("parent_tool_use_id"))
    fallbacks = [str(one["fallback_model"]) for one in notices if one.get("fallback_model")]
    return stream._replace(
        answer=_earlier_pieces(final) + str(last.get("result") or ""),
        context=context or None,
        fallback=fallbacks[-1] if fallbacks else "",
    )


def _final_events(events: list[_Event]) -> list[_Event]:
    """The main agent's messages since its last tool result."""
    own = [e for e in _of_type(events, "user", "assistant") if not e.get("parent_tool_use_id")]
    tools = [at for at, e in enumerate(own) if e["type"] == "user" and not e.get("isSynthetic")]
    return own[tools[-1] + 1 :] if tools else own


def _claude_unfinished(final: list[_Event], result: _Event) -> Unfinished | None:
    """After a refusal Claude Code asks once more, for a reply without the refused content."""
    reason = result.get("stop_reason")
    if reason == "refusal" or any(event.get("refusal_retry") for event in final):
        return "refused"
    is_cut = any(event.get("error") == "max_output_tokens" for event in final[-1:])
    return "cut" if is_cut or reason in ("max_tokens", "model_context_window_exceeded") else None


def _earlier_pieces(final: list[_Event]) -> str:
    """Claude Code has a reply that was cut continued, and its result holds only the last piece."""
    pieces, piece = [], []
    for event in final:
        blocks = _of_type(_objects(part_of(event, "message"), "content"), "text")
        text = "".join(str(block.get("text")) for block in blocks)
        if event["type"] == "assistant":
            piece.append(text)
        else:
            pieces += piece if text.startswith(_CLAUDE_GOES_ON) else []
            piece = []
    return "".join(pieces)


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
        errors = [str(event.get("message")) for event in _of_type(events, "error")]
        return _codex_stopped(stream, "".join(errors[-1:]))
    if ends[-1]["type"] == "turn.failed":
        failure = str(part_of(ends[-1], "error").get("message") or "unknown")
        return _codex_stopped(stream._replace(failure=failure), failure)
    messages = _of_type(items, "agent_message")
    return stream._replace(
        answer=str(messages[-1].get("text") or "") if messages else "",
        usage=_codex_usage([part_of(ends[-1], "usage")]),
        context=(_count(responses[-1], "input_tokens") or None) if responses else None,
    )


def _codex_stopped(stream: Stream, error: str) -> Stream:
    if not (found := _CODEX_INCOMPLETE.search(error)):
        return stream
    how: Unfinished = "refused" if found[1] == "content_filter" else "cut"
    return stream._replace(failure=f"stop reason {found[1]}", unfinished=how)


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
