"""Reading what `claude --print --output-format=stream-json --verbose` prints."""

import json
from typing import Any

from ...model.usage import Unfinished, Usage
from ...system.processes import ProcessResult
from ..json_lines import Event, count_in, list_in, objects_in, of_type, parse_events, part_of
from ..runs import HeadlessResult

_TOTALS = ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens", "outputTokens")
_PROMPT = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_CONTINUE_PROMPT = "Output token limit hit"


def read_output(done: ProcessResult) -> HeadlessResult:
    events = parse_events(done.output)
    # An API error looks like a message. A real one has an event for each of its blocks.
    said = [
        event
        for event in of_type(events, "assistant")
        if part_of(event, "message").get("model") != "<synthetic>"
    ]
    blocks = (block for event in said for block in objects_in(part_of(event, "message"), "content"))
    calls = tuple(map(_call, of_type(blocks, "tool_use")))
    if not (results := of_type(events, "result")):
        return HeadlessResult(calls=calls)
    own = [part_of(event, "message") for event in said if not event.get("parent_tool_use_id")]
    # Not `num_turns`, which also counts a request that failed or was never sent.
    turns = len({str(message.get("id")) for message in own})
    stream, last = HeadlessResult(usage=_usage(results), calls=calls, turns=turns), results[-1]
    final = _final_events(events)
    if unfinished := _unfinished(final, last):
        detail = "stop reason " + {"cut": "max_tokens", "refused": "refusal"}[unfinished]
        return stream._replace(failure=detail, unfinished=unfinished)
    if last.get("is_error"):
        errors = "; ".join(map(str, list_in(last, "errors")))
        return stream._replace(
            failure=str(last.get("result") or errors or last.get("subtype")),
            is_out_of_turns=last.get("subtype") == "error_max_turns",
        )
    prompt = part_of(own[-1], "usage") if own else {}
    context = sum(count_in(prompt, key) for key in _PROMPT)
    notices = (one for one in of_type(events, "system") if not one.get("parent_tool_use_id"))
    fallbacks = [str(one["fallback_model"]) for one in notices if one.get("fallback_model")]
    return stream._replace(
        answer=_earlier_pieces(final) + str(last.get("result") or ""),
        context=context or None,
        fallback=fallbacks[-1] if fallbacks else "",
    )


def _final_events(events: list[Event]) -> list[Event]:
    """The main agent's messages since its last tool result."""
    own = [e for e in of_type(events, "user", "assistant") if not e.get("parent_tool_use_id")]
    tools = [at for at, e in enumerate(own) if e["type"] == "user" and not e.get("isSynthetic")]
    return own[tools[-1] + 1 :] if tools else own


def _unfinished(final: list[Event], result: Event) -> Unfinished | None:
    """After a refusal Claude Code asks once more, for a reply without the refused content."""
    reason = result.get("stop_reason")
    if reason == "refusal" or any(event.get("refusal_retry") for event in final):
        return "refused"
    is_cut = any(event.get("error") == "max_output_tokens" for event in final[-1:])
    return "cut" if is_cut or reason in ("max_tokens", "model_context_window_exceeded") else None


def _earlier_pieces(final: list[Event]) -> str:
    """Claude Code has a reply that was cut continued, and its result holds only the last piece."""
    pieces, piece = [], []
    for event in final:
        blocks = of_type(objects_in(part_of(event, "message"), "content"), "text")
        text = "".join(str(block.get("text")) for block in blocks)
        if event["type"] == "assistant":
            piece.append(text)
        else:
            pieces += piece if text.startswith(_CONTINUE_PROMPT) else []
            piece = []
    return "".join(pieces)


def _call(block: Event) -> str:
    given = part_of(block, "input")
    if block.get("name") == "Bash":
        return str(given.get("command"))
    return f"{block.get('name')} {json.dumps(given, ensure_ascii=False)}"


def _usage(results: list[Event]) -> Usage | None:
    """A result's `usage` omits subagents, and its totals include earlier results and runs."""
    key = "model_usage_since_last_result"
    if not all(key in result for result in results):
        return None
    spent = [part_of(part_of(one, key), model) for one in results for model in part_of(one, key)]
    fresh, read, written, output = (sum(count_in(one, n) for one in spent) for n in _TOTALS)
    costs: list[Any] = [one.get("costUSD") for one in spent]
    is_priced = all(isinstance(cost, int | float) for cost in costs)
    return Usage(fresh, read, written, output, sum(costs, 0.0) if is_priced else None)
