"""`ktw handoff`: the commands that read."""

from collections.abc import Iterator

from ..core.features.handoffs.archive import Archive, Checked
from ..core.features.handoffs.dead_ends import RuledOut
from ..core.features.handoffs.ledger import HandoffFilter, HandoffSummary
from ..core.features.search.hit_lines import id_in
from ..core.project import submodules
from ..core.project.project import NO_PROJECT, is_project
from ..core.sources.handoffs.handoff import Handoff, label_of, lines_of
from ..core.system.errors import BadInput
from ..core.system.text import counted, printable
from . import formats, output
from .arguments import Parser, command_list, count, read_stdin, take_command
from .handoff_formats import answer, handoff_json, open_archive, summary_line

_COMMANDS = {
    "add": "write a handoff from a JSON or YAML payload",
    "extract": "have a model derive one from a transcript or a log",
    "calls": "list the requests that sent a transcript to a model, with their tokens",
    "list": "list handoffs, newest first",
    "show": "print one whole",
    "check": "look a step up among what was ruled out; exit 1 if it was",
    "brief": "print what a fresh agent needs for a topic",
    "review": "mark one approved or needing changes",
}
_HELP = f"usage: ktw handoff COMMAND [--json] ...\n\ncommands:\n{command_list(_COMMANDS)}"


def run(arguments: list[str]) -> int:
    name = take_command(arguments, _COMMANDS, "ktw handoff", _HELP)
    parser = Parser(f"handoff {name}", f"{_COMMANDS[name].capitalize()}.")
    readers = {"list": _list, "show": _show, "check": _check, "brief": _brief, "calls": _calls}
    if name in readers:
        return readers[name](parser, arguments)
    # Only writers load the contract.
    from .handoff_writes import WRITERS

    return WRITERS[name](parser, arguments)


def _calls(parser: Parser, arguments: list[str]) -> int:
    from ..core.llm.calls import read_calls, tokens_text
    from ..core.project.project import load_project

    parser.add_argument("-n", type=count, help="only the last N")
    options = parser.parse_args(arguments)
    calls, damaged = read_calls(load_project(options.folder).root)
    shown = calls[::-1][: options.n][::-1]
    if options.json:
        output.document({"total": len(calls), "calls": [call.model_dump() for call in shown]})
    else:
        for call in shown:
            where = f"{call.at[:19]}Z", call.topic, call.recipient, call.model
            line = " · ".join([*where, call.outcome, tokens_text(call.tokens)])
            output.lines([printable(line)])
        if not calls:
            output.note("no call of a model is logged")
    if len(shown) < len(calls):
        output.note(f"showing the last {len(shown):,} of {len(calls):,}")
    if damaged:
        output.note(f"{counted(damaged, 'line')} of the log cannot be read")
    return 0


def _list(parser: Parser, arguments: list[str]) -> int:
    parser.add_argument("--topic", help="only this topic")
    parser.add_argument("--status", help="only this status")
    parser.add_argument("--unreviewed", action="store_true", help="only those without a review")
    parser.add_argument("-n", type=count, help="at most N")
    options = parser.parse_args(arguments)
    archive = open_archive(options.folder)
    ledger = archive.ledger
    topic = options.topic and archive.topic_to_read(options.topic)
    found = ledger.select(HandoffFilter(topic, options.status, options.unreviewed))
    shown = found[: options.n]
    if options.json:
        listed = [handoff_json(archive.load(one), ledger, one) for one in shown]
        answer(archive, {"total": len(found), "handoffs": listed})
    else:
        answer(archive, (summary_line(one, ledger) for one in shown))
        if not found:
            output.note("no handoffs" + " in what could be read" * bool(archive.why_unread()))
        elif len(shown) < len(found):
            output.note(f"showing {len(shown)} of {len(found)} handoffs; -n N shows more")
    return 0


def _show(parser: Parser, arguments: list[str]) -> int:
    parser.add_argument("id", metavar="ID", help="an id, 8 characters of one, a path, or -")
    options = parser.parse_args(arguments)
    name = id_in(read_stdin()) if options.id == "-" else options.id
    archive = open_archive(options.folder)
    if path := archive.document_named(name):
        text = archive.text_of(path)
        document = {"id": path, "topic": None, "kind": "document", "payload": {"text": text}}
        answer(archive, dict(document) if options.json else [text.rstrip()])
        return 0
    summary = archive.named(name)
    handoff, ledger = archive.load(summary), archive.ledger
    if options.json:
        answer(archive, handoff_json(handoff, ledger, summary))
    else:
        answer(archive, _described(handoff, summary, archive))
    return 0


def _described(handoff: Handoff, summary: HandoffSummary, archive: Archive) -> Iterator[str]:
    ledger, root = archive.ledger, archive.workspace.project.root
    yield summary_line(summary, ledger)
    facts = [
        (key, value) for key, value in handoff.origin.items() if value and key != "predecessor"
    ]
    for label, steps in (("previous", ledger.earlier), ("next", ledger.later)):
        facts += [
            (label, ledger.handoffs[one].short_id if one in ledger.handoffs else one)
            for one in steps.get(handoff.id, ())
        ]
    facts += [
        (
            review.verdict,
            f"{review.reviewer}, {review.created_at[:10]}{': ' * bool(review.note)}{review.note}",
        )
        for review in ledger.reviews.get(handoff.id, ())
    ]
    for key, value in [("file", formats.local_path(root, handoff.path)), *facts]:
        yield printable(f"{label_of(key)}: {value}")
    yield ""
    if handoff.markdown is None:
        yield from lines_of(handoff.payload)
    else:
        yield archive.text_of(handoff.path).rstrip()


def _check(parser: Parser, arguments: list[str]) -> int:
    parser.usage = "ktw handoff check TEXT ... [options]"
    parser.add_argument("--topic", help="only what this topic's handoffs ruled out")
    options, words = parser.parse_with_words(arguments)
    step = read_stdin() if words == ["-"] else " ".join(words)
    return report_check(open_archive(options.folder), step, options.topic, as_json=options.json)


def report_check(archive: Archive, step: str, topic: str | None, *, as_json: bool = False) -> int:
    topic = topic and archive.topic_to_read(topic)
    checked = archive.check(step, topic)
    root = archive.workspace.project.root
    if not (archive.ledger.handoffs or checked.rejected or is_project(root)):
        raise BadInput(f"nothing was checked, as {root} {NO_PROJECT}; name one with -C")
    answer(archive, _checked_json(checked) if as_json else _checked_lines(checked))
    for one in () if checked.ruled_out else submodules.unread_projects(archive.workspace.project):
        output.note(submodules.not_read(one))
    if topic is not None and not archive.ledger.select(HandoffFilter(topic)):
        output.note(f"the topic {topic!r} has no handoffs")
    return 1 if checked.ruled_out else 0


def _dead_end_json(one: RuledOut) -> dict[str, object]:
    return {
        "approach": one.approach,
        "reason": one.reason,
        "handoff": one.handoff,
        "topic": one.topic or None,
    }


def _checked_json(checked: Checked) -> dict[str, object]:
    near = [{"kind": "near_match", **_dead_end_json(one)} for one in checked.near]
    rejected = [
        {
            "kind": "rejected_alternative",
            "approach": hit.title,
            "reason": reason,
            "entry": hit.id,
            "topic": hit.topic,
        }
        for hit, reason in checked.rejected
    ]
    return {
        "ruled_out": list(map(_dead_end_json, checked.ruled_out)),
        "related": [*near, *rejected],
    }


def _checked_lines(checked: Checked) -> Iterator[str]:
    if not checked.ruled_out:
        yield "not ruled out"
    for label, found in (("ruled out", checked.ruled_out), ("related", checked.near)):
        for one in found:
            place = ", ".join(filter(None, [one.short_id, one.topic]))
            yield printable(f"{label}: {one.approach} — {one.reason} (handoff {place})")
    for hit, reason in checked.rejected:
        yield printable(f"related: {hit.title} — rejected: {reason} (entry {hit.short_id})")


def _brief(parser: Parser, arguments: list[str]) -> int:
    from ..core.features.handoffs.brief import DEFAULT_BUDGET

    parser.add_argument("topic", metavar="TOPIC")
    parser.add_argument(
        "--budget",
        type=count,
        default=DEFAULT_BUDGET,
        metavar="N",
        help="tokens (default: %(default)s)",
    )
    options = parser.parse_args(arguments)
    report_brief(open_archive(options.folder), options.topic, options.budget, as_json=options.json)
    return 0


def report_brief(archive: Archive, topic: str, budget: int, *, as_json: bool = False) -> None:
    from ..core.features.handoffs.brief import make_brief

    brief = make_brief(archive, topic := archive.topic_meant(topic), budget)
    document = brief._asdict() | {
        "topic": topic,
        "budget": budget,
        "ruled_out": list(map(_dead_end_json, brief.ruled_out)),
        "entries": list(map(formats.hit_json, brief.entries)),
    }
    answer(archive, document if as_json else [brief.text.rstrip("\n")])
    for note in brief.notes:
        output.note(note)
