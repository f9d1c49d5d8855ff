"""`ktw handoff extract`: having a model write a handoff from a transcript."""

import json
import os

from ...core.agents import any_transcript, transcripts
from ...core.features.handoffs import extract
from ...core.features.handoffs.contract_files import usable_contract
from ...core.features.handoffs.extract import DEFAULT_PART_SIZE, ExtractedHandoff
from ...core.features.handoffs.kept_parts import KeptParts
from ...core.features.handoffs.writing import WrittenHandoff, write_handoff
from ...core.features.models import choosing
from ...core.features.models.providers import PROVIDERS
from ...core.llm.calls import LoggedModel
from ..arguments import FILES, option, positional
from ..context import file_label
from ..reply import Block, Reply
from .writing import WritingCommand

_Result = tuple[ExtractedHandoff, WrittenHandoff | None]


class ExtractHandoff(WritingCommand[_Result]):
    """Sends a transcript to a model, and writes the handoff that it returns."""

    file: str = positional(
        "an agent's transcript or a text log, or - for standard input",
        metavar="FILE",
        complete=FILES,
    )
    provider: str | None = option(
        "whose model to ask (default: the vendor of the transcript's agent)", choices=[*PROVIDERS]
    )
    model: str | None = option("the model to ask", metavar="NAME")
    base_url: str | None = option("another server, such as Ollama's", metavar="URL")
    key_env: str | None = option("the environment variable with that server's key", metavar="VAR")
    max_tokens: int | None = option("at most N tokens in a reply", metavar="N")
    part_size: int = option(
        f"send at most N characters in a request (default: {DEFAULT_PART_SIZE})",
        default=DEFAULT_PART_SIZE,
        metavar="N",
    )
    dry_run: bool = option("print the handoff; write nothing")

    def run(self) -> _Result:
        context = self.context
        # Whatever could refuse the write is checked before a model is paid.
        context.workspace.refresh()
        text = context.read_file(self.file, transcripts.MAX_BYTES, errors="replace")
        transcript = any_transcript.parse_transcript(text, file_label(self.file))
        labels = self.labels(transcript.session)
        labels.check()
        if self.after:
            self.store.named(self.after)
        contract = usable_contract(context.root)
        model = self._open_model(transcript.vendor)
        kept = KeptParts(context.root)
        with context.progress() as tell:
            found = extract.extract(
                transcript.turns,
                contract,
                model,
                part_size=self.part_size,
                progress=lambda step: tell(f"{model.label} is {step}"),
                kept=None if self.dry_run else kept,
            )
        context.note(model.spent)
        subagents = any_transcript.subagent_note(os.path.join(context.folder, self.file))
        notes = [*transcript.notes, *subagents, *found.notes]
        labels = labels._replace(extracted_by=model.label)
        written = None if self.dry_run else write_handoff(self.store, found.payload, labels)
        kept.discard()
        return found._replace(notes=notes), written

    def _open_model(self, vendor: str | None) -> LoggedModel:
        flags = {"provider": self.provider, "base_url": self.base_url, "key_env": self.key_env}
        settings = choosing.user_settings(flags | {"name": self.model})
        settings = choosing.for_transcript(settings, vendor, os.environ)
        model = choosing.open_model(settings, self.max_tokens)
        return LoggedModel(model, self.context.root, self.topic, "command")

    def reply(self, result: _Result) -> Reply:
        (payload, notes), written = result
        if written:
            return self.written_reply(written, notes)
        return Reply(
            [Block(json.dumps(payload, indent=2))],
            lambda: {"topic": self.topic, "notes": notes, "payload": payload},
            notes=notes,
        )
