"""What a Claude Code conversation has used."""

import glob
import math
import os
from collections.abc import Iterator

from ...model.usage import Usage
from ..json_lines import Event, count_in, part_of
from ..spending import Response, SessionUsage, UsageReader

_KEYS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")


class ClaudeUsage(UsageReader):
    """Each block of a response repeats its usage. The transcript does not name the window."""

    lines = (b'"usage"', b'"cost-state"')

    def responses(self, event: Event) -> Iterator[Response]:
        if event.get("type") == "assistant":
            message = part_of(event, "message")
            # A gateway may give every response the same id.
            name = f"{message.get('id')} {event.get('requestRef') or event.get('requestId')}"
            usage = Usage(*(count_in(part_of(message, "usage"), key) for key in _KEYS))
            model, is_subagents = str(message.get("model")), bool(event.get("isSidechain"))
            yield Response(name, event.get("timestamp"), model, usage, is_subagents)

    def noted(self, event: Event, usage: SessionUsage) -> SessionUsage:
        """It states the running total when it exits."""
        cost = event.get("totalCostUSD")
        if event.get("type") != "cost-state" or not isinstance(cost, int | float):
            return usage
        is_known = 0 <= cost < math.inf and not event.get("hasUnknownModelCost")
        return usage._replace(cost=cost if is_known else None, is_cost_behind=False)

    def subagent_files(self) -> list[str]:
        folder = glob.escape(os.path.splitext(self.transcript)[0])
        return glob.glob(f"{folder}/subagents/**/*.jsonl", recursive=True)
