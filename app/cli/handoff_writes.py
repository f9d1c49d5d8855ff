"""`ktw handoff`: the commands that write."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import Any

from ..core.agents import transcripts
from ..core.agents.environment import calling_session
from ..core.features.handoffs import extract
from ..core.features.handoffs.archive import Archive
from ..core.features.handoffs.contract_files import usable_contract
from ..core.features.handoffs.writing import HandoffLabels, write_handoff, write_review
from ..core.features.models import choosing
from ..core.features.models.providers import PROVIDERS
from ..core.llm.calls import LoggedModel
from ..core.project.project import NO_PROJECT, is_project
from ..core.sources.handoffs.handoff import APPROVED, NEEDS_CHANGES
from ..core.system import payloads
from ..core.system.errors import Refused
from ..core.system.masking import Masker
from . import formats, output
from .arguments import Parser, count, file_label, read_file, read_stdin
from .handoff_formats import answer, handoff_json, open_archive, summary_line


def _add_labels(parser: Parser, file: str) -> None:
    parser.add_argument("file", metavar="FILE", help=f"{file}, or - for standard input")
    parser.add_argument("--topic", required=True, help="a topic file's name, or any other slug")
    parser.add_argument("--session", metavar="ID", help="the agent's session")
    parser.add_argument("--task", metavar="ID", help="the task, such as an issue's number")
    parser.add_argument(
        "--after", metavar="ID", help="the predecessor (default: the topic's latest)"
    )


def _add(parser: Parser, arguments: list[str]) -> int:
    _add_labels(parser, "the payload")
    options = parser.parse_args(arguments)
    text = read_file(options.file, options.folder, payloads.MAX_BYTES)
    payload = payloads.parse_object(text, file_label(options.file))
    session = options.session or calling_session()
    labels = HandoffLabels(options.topic, session, options.task, options.after)
    return _write(open_archive(options.folder), payload, labels, options)


def _extract(parser: Parser, arguments: list[str]) -> int:
    _add_labels(parser, "a Claude Code or Codex transcript or a text log")
    parser.add_argument("--provider", choices=PROVIDERS, help="default: the transcript's vendor")
    parser.add_argument("--model", metavar="NAME")
    parser.add_argument("--base-url", metavar="URL", help="another server, such as Ollama's")
    parser.add_argument("--key-env", metavar="VAR", help="the variable with that server's key")
    parser.add_argument("--max-tokens", type=count, metavar="N", help="the limit of a reply")
    parser.add_argument(
        "--part-size",
        type=count,
        default=extract.DEFAULT_PART_SIZE,
        metavar="N",
        help="characters a request (default: %(default)s)",
    )
    parser.add_argument("--dry-run", action="store_true", help="print the payload; write nothing")
    options = parser.parse_args(arguments)
    # Whatever could refuse the write is asked before a model is paid.
    archive = open_archive(options.folder)
    text = read_file(options.file, options.folder, transcripts.MAX_BYTES, errors="replace")
    transcript = transcripts.parse_transcript(text, file_label(options.file))
    labels = HandoffLabels(
        options.topic, options.session or transcript.session, options.task, options.after
    )
    labels.check()
    if options.after:
        archive.named(options.after)
    contract = usable_contract(archive.workspace.project.root)
    flags = {name: getattr(options, name) for name in ("provider", "base_url", "key_env")}
    settings = choosing.user_settings(flags | {"name": options.model})
    settings = choosing.for_transcript(settings, transcript.vendor, os.environ)
    chosen = choosing.open_model(settings, options.max_tokens)
    model = LoggedModel(chosen, archive.workspace.project.root, options.topic, "command")

    def progress(step: str) -> None:
        if sys.stderr.isatty():
            output.note(f"{model.label} is {step}")

    try:
        found = extract.extract(
            transcript.turns, contract, model, part_size=options.part_size, progress=progress
        )
    except Refused as refusal:
        return formats.refuse(refusal, as_json=options.json)
    subagents = transcripts.subagent_note(os.path.join(options.folder, options.file))
    notes = [*transcript.notes, *subagents, *found.notes]
    notes += [f"the transcript was read in {found.parts} parts"] if found.parts > 1 else []
    output.note(model.spent)
    if not options.dry_run:
        return _write(
            archive, found.payload, labels._replace(extracted_by=model.label), options, notes
        )
    if options.json:
        output.document({"topic": options.topic, "notes": notes, "payload": found.payload})
    else:
        output.lines([json.dumps(found.payload, indent=2)])
    for note in notes:
        output.note(note)
    return 0


def _write(
    archive: Archive,
    payload: dict[str, Any],
    labels: HandoffLabels,
    options: Namespace,
    notes: Sequence[str] = (),
) -> int:
    try:
        write_and_report(archive, payload, labels, notes, as_json=options.json)
    except Refused as refusal:
        return formats.refuse(refusal, as_json=options.json)
    return 0


def write_and_report(
    archive: Archive,
    payload: dict[str, Any],
    labels: HandoffLabels,
    notes: Sequence[str] = (),
    *,
    as_json: bool = False,
) -> None:
    written = write_handoff(archive, payload, labels)
    if not is_project(root := archive.workspace.project.root):
        notes = [*notes, f"{root} {NO_PROJECT}, so the handoff is found only from that folder"]
    archive.workspace.refresh()
    summary, ledger = archive.named(written.id), archive.ledger
    if as_json:
        told = {"notes": [*notes, *written.warnings]}
        answer(archive, handoff_json(archive.load(summary), ledger, summary) | told)
    else:
        answer(archive, [summary_line(summary, ledger)])
    for note in (*notes, *(f"warning: {warning}" for warning in written.warnings)):
        output.note(note)


def _review(parser: Parser, arguments: list[str]) -> int:
    parser.add_argument("id", metavar="ID")
    verdicts = parser.add_mutually_exclusive_group(required=True)
    for flag, verdict in (("--approve", APPROVED), ("--needs-changes", NEEDS_CHANGES)):
        verdicts.add_argument(flag, dest="verdict", action="store_const", const=verdict)
    parser.add_argument("--note", default="", metavar="TEXT", help="or - for standard input")
    options = parser.parse_args(arguments)
    archive = open_archive(options.folder)
    summary = archive.named(options.id)
    note = read_stdin() if options.note == "-" else options.note
    masker = Masker()
    review = write_review(archive.workspace.project.root, summary, options.verdict, note, masker)
    archive.workspace.refresh()
    told = review._asdict() | {"notes": masker.notes()}
    answer(archive, told if options.json else [summary_line(summary, archive.ledger)])
    for masked in masker.notes():
        output.note(masked)
    return 0


WRITERS = {"add": _add, "extract": _extract, "review": _review}
