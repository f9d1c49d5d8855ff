"""`ktw handoff list` and `show`. Neither imports the contract."""

from collections.abc import Iterator

from ...core.features.handoffs.chains import HandoffFilter, HandoffSummary
from ...core.features.overview import completion
from ...core.features.search.hit_lines import id_in
from ...core.sources.handoffs.handoff import label_of, lines_of
from ...core.system.text import shorten
from .. import formats
from ..arguments import option, positional
from ..reply import Block, Reply
from .formats import HandoffCommand

_MAX_APPROACH = 100


class ListHandoffs(HandoffCommand[list[HandoffSummary]]):
    """Lists handoffs, newest first."""

    topic: str | None = option("only this topic", complete=completion.all_topics)
    status: str | None = option("only this status, such as done, blocked or partial")
    unreviewed: bool = option("only those without a review")
    n: int | None = option("at most N handoffs")

    def run(self) -> list[HandoffSummary]:
        topic = self.topic and self.store.topic_to_read(self.topic)
        return self.store.chains.select(HandoffFilter(topic, self.status, self.unreviewed))

    def reply(self, found: list[HandoffSummary]) -> Reply:
        shown = found[: self.n]
        notes = formats.more_note(len(shown), len(found), "handoffs")
        if not found:
            notes = ["no handoffs" + " in what could be read" * bool(self.store.why_unread())]
        return self.with_warnings(
            map(self.summary_line, shown),
            lambda: {"total": len(found), "handoffs": map(self.handoff_json, shown)},
        )._replace(text_notes=notes)


class ShowHandoff(HandoffCommand[HandoffSummary | str]):
    """Finds a handoff, or the path of a document that a Markdown handoff links to."""

    id: str = positional(
        "an id, its first 8 characters, a path, or - for standard input",
        metavar="ID",
        stdin=id_in,
        complete=completion.handoffs,
    )

    def run(self) -> HandoffSummary | str:
        return self.store.document_named(self.id) or self.store.named(self.id)

    def reply(self, found: HandoffSummary | str) -> Reply:
        if not isinstance(found, str):
            return self.with_warnings(self._lines(found), lambda: self.handoff_json(found))
        text = self.store.text_of(found)
        document = {"id": found, "topic": None, "kind": "document", "payload": {"text": text}}
        return self.with_warnings([Block(text.rstrip())], lambda: document)

    def _lines(self, summary: HandoffSummary) -> Iterator[str]:
        handoff, chains = self.store.load(summary), self.store.chains
        yield self.summary_line(summary)
        yield f"File: {self.context.local_path(handoff.path)}"
        for key, value in handoff.origin.items():
            if value and key != "predecessor":
                yield f"{label_of(key)}: {value}"
        for label, steps in (("Previous", chains.earlier), ("Next", chains.later)):
            for one in steps.get(handoff.id, ()):
                yield f"{label}: {chains.handoffs[one].short_id if one in chains.handoffs else one}"
        for review in chains.reviews.get(handoff.id, ()):
            note = review.note and f": {review.note}"
            yield f"{label_of(review.verdict)}: {review.reviewer}, {review.created_at[:10]}{note}"
        retractions = self.store.retractions(summary)
        for number, dead_end in enumerate(handoff.dead_ends, 1):
            yield f"Dead end {number}: {shorten(dead_end.approach, _MAX_APPROACH)}"
            if undone := retractions.get(number):
                yield f"  Retracted: {undone.author}, {undone.created_at[:10]}: {undone.reason}"
        yield ""
        if handoff.markdown is None:
            yield from map(Block, lines_of(handoff.payload))
        else:
            yield Block(self.store.text_of(handoff.path).rstrip())
