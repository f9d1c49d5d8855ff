"""Reading Claude Code's transcripts."""

import os
from collections.abc import Iterator, Sequence

from ...system.text import counted
from ..json_lines import Event, part_of
from ..transcripts import TranscriptReader, text_of, turn

_ROLES = ("user", "assistant")


class ClaudeTranscript(TranscriptReader):
    """A saved session, or the stream of `claude --print`."""

    def __init__(self, events: Sequence[Event]) -> None:
        named = (event.get(key) for event in events for key in ("sessionId", "session_id"))
        self.session = next((one for one in named if one and isinstance(one, str)), None)
        self._withdrawn = _withdrawn_prompts(events)
        if self._withdrawn:
            prompts = counted(len(self._withdrawn), "prompt")
            self.notes = [f"{prompts} left out, withdrawn before any answer"]

    @staticmethod
    def recognises(event: Event) -> bool:
        is_message = event.get("type") in _ROLES and isinstance(event.get("message"), dict)
        return is_message or ("sessionId" in event and "type" in event)

    @staticmethod
    def unread_files(path: str) -> list[str]:
        """Claude Code keeps subagents' transcripts in a folder beside the session's."""
        folder = os.path.join(os.path.splitext(path)[0], "subagents")
        return (
            [f"{folder} was not read; the subagents' reports were"] if os.path.isdir(folder) else []
        )

    def turns(self, event: Event) -> Iterator[str]:
        if str(event.get("uuid")) in self._withdrawn:
            return
        if (attachment := part_of(event, "attachment")).get("type") == "queued_command":
            yield turn("user", attachment.get("prompt"))
        if event.get("type") not in _ROLES or event.get("isMeta"):
            return
        speaker = "user" if event["type"] == "user" else "worker"
        if event.get("isCompactSummary"):
            speaker = "the worker's own summary"
        elif event.get("isSidechain") or event.get("parent_tool_use_id"):
            speaker = "task for a subagent" if speaker == "user" else "subagent"
        content = part_of(event, "message").get("content")
        for given in content if isinstance(content, list) else [content]:
            block = given if isinstance(given, dict) else {"type": "text", "text": text_of(given)}
            kind = block.get("type")
            if kind == "tool_use":
                yield turn(f"{speaker} calls {block.get('name')}", block.get("input"))
            elif kind == "tool_result":
                yield turn(
                    "tool failed" if block.get("is_error") else "tool result", block.get("content")
                )
            elif kind in ("thinking", "redacted_thinking"):
                if block.get("thinking"):
                    yield turn(f"{speaker} thinks", block["thinking"])
            elif given:
                yield turn(speaker, block)


def _withdrawn_prompts(events: Sequence[Event]) -> set[str]:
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
