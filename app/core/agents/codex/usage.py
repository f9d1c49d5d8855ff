"""What a Codex conversation has used."""

from collections.abc import Iterator

from ..json_lines import Event, count_in, part_of
from ..spending import Response, SessionUsage, UsageReader
from .output import usage_of


class CodexUsage(UsageReader):
    """Its `token_count` lines are running totals that repeat, so only the records are read."""

    lines = (b'"token_usage_record"', b'"task_started"')

    def responses(self, event: Event) -> Iterator[Response]:
        body = part_of(event, "payload")
        if event.get("type") == "token_usage_record" and (
            usage := usage_of([part_of(body, "usage")])
        ):
            name = f"{event.get('ordinal')} {body.get('response_id')}"
            yield Response(name, event.get("timestamp"), str(body.get("model")), usage)

    def noted(self, event: Event, usage: SessionUsage) -> SessionUsage:
        window = count_in(part_of(event, "payload"), "model_context_window")
        return usage._replace(window=window) if window > 0 else usage
