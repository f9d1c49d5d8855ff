"""`ktw handoff calls`: the log of requests that sent a transcript to a model."""

from ...core.llm.calls import ModelCall, read_calls, tokens_text
from ...core.system.text import counted
from ..arguments import option
from ..command import Command
from ..reply import Reply


class ListModelCalls(Command[tuple[list[ModelCall], int]]):
    """Lists the logged requests, oldest first, and counts the lines that cannot be read."""

    n: int | None = option("only the last N requests")

    def run(self) -> tuple[list[ModelCall], int]:
        return read_calls(self.context.root)

    def reply(self, result: tuple[list[ModelCall], int]) -> Reply:
        calls, unreadable = result
        shown, notes = calls[::-1][: self.n][::-1], []
        if len(shown) < len(calls):
            notes.append(f"showing the last {len(shown):,} of {counted(len(calls), 'request')}")
        if unreadable:
            notes.append(f"{counted(unreadable, 'line')} of the log cannot be read")
        return Reply(
            map(_line, shown),
            lambda: {"total": len(calls), "calls": shown},
            notes=notes,
            text_notes=[] if calls else ["no transcript has been sent to a model"],
        )


def _line(call: ModelCall) -> str:
    parts = (f"{call.at[:19]}Z", call.topic, call.recipient, call.model, call.outcome)
    return " · ".join([*parts, tokens_text(call.tokens)])
