"""Reading what `gemini --output-format=stream-json` prints."""

import json

from ...model.usage import Unfinished, Usage
from ...system.processes import ProcessResult
from ..json_lines import Event, count_in, of_type, parse_events, part_of
from ..runs import HeadlessResult

CUT = "MAX_TOKENS"
"""What a hook of ours says of a reply that was cut, which the stream calls a success."""
_OUT_OF_TURNS = 53


def read_output(done: ProcessResult) -> HeadlessResult:
    events = parse_events(done.output)
    stream = HeadlessResult(calls=tuple(map(_call, of_type(events, "tool_use"))))
    if not (results := of_type(events, "result")):
        return stream
    last = results[-1]
    stream = stream._replace(usage=_usage(part_of(last, "stats")))
    errors = [str(event.get("message")) for event in of_type(events, "error")]
    if unfinished := next(filter(None, map(_unfinished, errors)), None):
        return stream._replace(failure=errors[-1], unfinished=unfinished)
    if last.get("status") != "success":
        failure = part_of(last, "error").get("message") or "".join(errors[-1:]) or "unknown"
        return stream._replace(failure=str(failure), is_out_of_turns=done.code == _OUT_OF_TURNS)
    tools = [at for at, event in enumerate(events) if event.get("type") == "tool_result"]
    final = of_type(events[tools[-1] if tools else 0 :], "message")
    pieces = (str(one.get("content") or "") for one in final if one.get("role") == "assistant")
    return stream._replace(answer="".join(pieces))


def _unfinished(error: str) -> Unfinished | None:
    if CUT in error or "token limit" in error:
        return "cut"
    return "refused" if "response was blocked" in error else None


def _call(event: Event) -> str:
    given = part_of(event, "parameters")
    if event.get("tool_name") == "run_shell_command":
        return str(given.get("command"))
    return f"{event.get('tool_name')} {json.dumps(given, ensure_ascii=False)}"


def _usage(stats: Event) -> Usage | None:
    """Its input includes the cache's tokens, and only its total includes the thinking."""
    whole, cached = count_in(stats, "input_tokens"), count_in(stats, "cached")
    output = max(count_in(stats, "total_tokens") - whole, count_in(stats, "output_tokens"))
    return Usage(max(whole - cached, 0), cached, 0, output) if whole else None
