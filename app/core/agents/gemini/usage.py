"""What a Gemini CLI conversation has used."""

import glob
import os
from collections.abc import Iterator

from ...model.usage import Usage
from ..json_lines import Event, count_in, part_of
from ..spending import Response, SessionUsage, UsageReader
from .transcript import messages_in

_WINDOWS = {"gemini-": 1_048_576, "gemma-4-": 256_000}


class GeminiUsage(UsageReader):
    """A message is written again at each change. Its input includes the cache's tokens."""

    lines = (b'"tokens"',)

    def responses(self, event: Event) -> Iterator[Response]:
        for message in messages_in(event):
            keys = ("input", "tool", "cached", "output", "thoughts")
            whole, tool, cached, output, thoughts = (
                count_in(part_of(message, "tokens"), key) for key in keys
            )
            usage = Usage(max(whole - cached, 0) + tool, cached, 0, output + thoughts)
            model = str(message.get("model"))
            yield Response(message["id"], message.get("timestamp"), model, usage)

    def noted(self, event: Event, usage: SessionUsage) -> SessionUsage:
        if not (model := str(event.get("model") or "")):
            return usage
        sizes = (size for start, size in _WINDOWS.items() if model.startswith(start))
        return usage._replace(window=next(sizes, None))

    def subagent_files(self) -> list[str]:
        """They are in a folder named after the session, whose id ends the transcript's name."""
        folder, name = os.path.split(self.transcript)
        start = name.removesuffix(".jsonl").rpartition("-")[2]
        return glob.glob(f"{glob.escape(os.path.join(folder, start))}*/*.jsonl")
