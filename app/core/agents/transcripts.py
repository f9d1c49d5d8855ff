"""An agent's transcript, or any text log, as a list of turns."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..llm.vendors import ANTHROPIC, OPENAI, Vendor
from ..system.errors import BadInput
from ..system.text import counted, encodable
from .json_lines import json_object, part_of

MAX_BYTES = 500_000_000

_Event = dict[str, Any]
_CLAUDE_ROLES = ("user", "assistant")


class Transcript(NamedTuple):
    turns: list[str]
    session: str | None
    notes: list[str]
    """What was not read, and why."""
    vendor: Vendor | None = None
    """Whose agent wrote it. None for a text log."""


def parse_transcript(text: str, name: str) -> Transcript:
    lines = {n: line for n, line in enumerate(text.split("\n"), start=1) if line.strip()}
    if not lines:
        raise BadInput(f"{name} is empty")
    events = {number: json_object(line) for number, line in lines.items()}
    readable = [event for event in events.values() if event]
    is_codex = any(map(_is_codex, readable))
    if 2 * len(readable) < len(lines) or not (is_codex or any(map(_is_claude, readable))):
        return Transcript([text.strip("\n")], None, [])
    notes = []
    if broken := [number for number, event in events.items() if event is None]:
        first = f"line {broken[0]}" + (f" and {len(broken) - 1:,} more" if broken[1:] else "")
        notes.append(f"{name}: not JSON, and so read as text: {first}")
    withdrawn = set() if is_codex else _withdrawn_prompts(readable)
    if withdrawn:
        notes.append(f"{counted(len(withdrawn), 'prompt')} left out, withdrawn before any answer")
    turns: list[str] = []
    unreported: list[str] = []
    for number, event in events.items():
        if event is None:
            turns.append(_turn("unreadable line", lines[number]))
        elif str(event.get("uuid")) not in withdrawn:
            turns += _codex_turns(event, unreported) if is_codex else _claude_turns(event)
    if not turns:
        raise BadInput(f"{name} has no conversation in it")
    return Transcript(turns, _session(readable), notes, OPENAI if is_codex else ANTHROPIC)


def subagent_note(path: str) -> list[str]:
    """Claude Code keeps subagents' transcripts in a folder beside the session's."""
    folder = os.path.join(os.path.splitext(path)[0], "subagents")
    return [f"{folder} was not read; the subagents' reports were"] if os.path.isdir(folder) else []


def _is_claude(event: _Event) -> bool:
    is_known = event.get("type") in _CLAUDE_ROLES and isinstance(event.get("message"), dict)
    return is_known or ("sessionId" in event and "type" in event)


def _is_codex(event: _Event) -> bool:
    return event.get("type") in ("session_meta", "event_msg", "thread.started")


def _session(events: list[_Event]) -> str | None:
    for event in events:
        meta = part_of(event, "payload") if event.get("type") == "session_meta" else {}
        named = (event.get(key) for key in ("sessionId", "session_id", "thread_id"))
        if found := next((one for one in (*named, meta.get("id")) if isinstance(one, str)), ""):
            return found
    return None


def _turn(speaker: str, content: Any) -> str:
    return encodable(f"[{speaker}]\n{_text(content)}")


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(map(_text, content))
    if not isinstance(content, dict):
        return "" if content is None else str(content)
    if str(content.get("type")).lower() in ("image", "document", "input_image"):
        return f"({content['type']}, not shown)"
    if "type" in content and isinstance(content.get("text"), str):
        return str(content["text"])
    return "\n".join(f"{key}: {_text(value)}" for key, value in content.items())


def _withdrawn_prompts(events: list[_Event]) -> set[str]:
    """Lines form a tree. A prompt taken back with Esc is a branch on which nobody answered."""
    parents = {str(one["uuid"]): str(one.get("parentUuid")) for one in events if "uuid" in one}
    answered: set[str] = set()
    for event in events:
        at = str(event.get("uuid")) if event.get("type") == "assistant" else ""
        while at in parents and at not in answered:
            answered.add(at)
            at = parents[at]
    last_child = {parent: child for child, parent in parents.items()}
    prompts = (
        str(one.get("uuid")) for one in events if part_of(one, "origin").get("kind") == "human"
    )
    return {
        p for p in prompts if p in parents and p not in answered and last_child[parents[p]] != p
    }


def _claude_turns(event: _Event) -> Iterator[str]:
    if (attachment := part_of(event, "attachment")).get("type") == "queued_command":
        yield _turn("user", attachment.get("prompt"))
    if event.get("type") not in _CLAUDE_ROLES or event.get("isMeta"):
        return
    speaker = "user" if event["type"] == "user" else "worker"
    if event.get("isCompactSummary"):
        speaker = "the worker's own summary"
    elif event.get("isSidechain") or event.get("parent_tool_use_id"):
        speaker = "task for a subagent" if speaker == "user" else "subagent"
    content = part_of(event, "message").get("content")
    for given in content if isinstance(content, list) else [content]:
        block = given if isinstance(given, dict) else {"type": "text", "text": _text(given)}
        kind = block.get("type")
        if kind == "tool_use":
            yield _turn(f"{speaker} calls {block.get('name')}", block.get("input"))
        elif kind == "tool_result":
            yield _turn(
                "tool failed" if block.get("is_error") else "tool result", block.get("content")
            )
        elif kind in ("thinking", "redacted_thinking"):
            yield from (
                [_turn(f"{speaker} thinks", block["thinking"])] if block.get("thinking") else []
            )
        elif given:
            yield _turn(speaker, block)


def _codex_turns(event: _Event, unreported: list[str]) -> Iterator[str]:
    """From a saved session, or from the stream of `codex exec --json`.

    Raw tool calls repeat the items, except that a rejected call may get no item. So each waits in
    `unreported` until an item or its own output arrives.
    """
    is_wrapped = event.get("type") in ("event_msg", "response_item")
    body = part_of(event, "payload") if is_wrapped else event
    kind = body.get("type")
    if kind in ("function_call", "custom_tool_call"):
        unreported.append(
            _turn(f"worker calls {body.get('name')}", body.get("input", body.get("arguments")))
        )
    elif kind in ("function_call_output", "custom_tool_call_output") and unreported:
        yield from (unreported.pop(0), _turn("tool result", body.get("output")))
    elif kind in ("item_completed", "item.completed"):
        unreported.clear()
        yield _codex_item(part_of(body, "item"))
    elif kind == "turn_aborted":
        yield _turn("turn aborted", body.get("reason"))
    elif kind in ("task_complete", "turn.failed") and body.get("error"):
        yield _turn("turn failed", part_of(body, "error").get("message", body["error"]))


def _codex_item(item: _Event) -> str:
    kind = str(item.get("type")).replace("_", "").lower()
    if kind in ("usermessage", "agentmessage"):
        return _turn(
            "user" if kind == "usermessage" else "worker", item.get("content", item.get("text"))
        )
    if kind == "commandexecution":
        command = item.get("command")
        written = " ".join(map(str, command)) if isinstance(command, list) else command
        outcome = f"{item.get('status')}, exit code {item.get('exit_code', 'none')}"
        return _turn(
            f"worker runs a command: {outcome}", [f"$ {written}", item.get("aggregated_output")]
        )
    rest = {key: value for key, value in item.items() if key not in ("type", "id")}
    return _turn(f"worker: {item.get('type')}", rest)
