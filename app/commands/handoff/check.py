"""`ktw handoff check`: whether a step was ruled out."""

from collections.abc import Iterator

from ...core.features.handoffs.check import Match, StepCheck, check_step, source_of
from ...core.features.handoffs.dead_ends import RuledOut
from ...core.features.overview import completion
from ...core.project import submodules
from ...core.project.project import NO_PROJECT, is_project
from ...core.system.errors import BadInput
from ..arguments import option, words
from ..command import Tool
from ..reply import Reply
from .formats import HandoffCommand, dead_end_json


class CheckStep(HandoffCommand[StepCheck]):
    """Looks for a proposed step among dead ends, rejected alternatives and reverted commits."""

    USAGE = "ktw handoff check TEXT ... [options]"
    DETAILS = (
        "TEXT is the approach in a few words, or - for standard input. The answer is one of:\n"
        "  ruled out  a handoff or an active record ruled out this same step (exit 1)\n"
        "  possible   something like it was ruled out or reverted; read the reason\n"
        "  clear      nothing like it was found"
    )
    TOOL = Tool(
        "Check an approach, in a few words: ruled out, possible, clear.",
        ("text", "topic"),
        required=["text"],
    )

    text: str = words(stdin=str)
    topic: str | None = option("only what this topic ruled out", complete=completion.all_topics)

    def run(self) -> StepCheck:
        self.topic = self.topic and self.store.topic_to_read(self.topic)
        found, root = check_step(self.store, self.text, self.topic), self.context.root
        if found.verdict == "clear" and not (self.store.chains.handoffs or is_project(root)):
            raise BadInput(f"nothing was checked, as {root} {NO_PROJECT}; name one with -C")
        return found

    def reply(self, found: StepCheck) -> Reply:
        unread = () if found.ruled_out else submodules.unread_projects(self.store.workspace.project)
        notes = [submodules.not_read(one) for one in unread]
        if self.topic is not None and not self.store.chains.of_topic(self.topic):
            notes.append(
                f"the topic {self.topic!r} has no handoffs{self.store.topic_hint(self.topic)}"
            )
        return self.with_warnings(
            self._lines(found),
            lambda: {
                "verdict": found.verdict,
                "ruled_out": [_json(one, "dead_end") for one in found.ruled_out],
                "related": [_json(one, "near_match") for one in found.related],
            },
            notes,
            1 if found.ruled_out else 0,
        )

    def _lines(self, found: StepCheck) -> Iterator[str]:
        if found.verdict == "clear":
            yield "clear: not ruled out, and nothing like it was found"
        similar = "related" if found.ruled_out else "possible"
        for label, matches in (("ruled out", found.ruled_out), (similar, found.related)):
            for one in matches:
                reason = f" — {one.reason}" * bool(one.reason)
                yield f"{label}: {one.approach}{reason} ({source_of(one)})"
                if isinstance(one, RuledOut) and (note := self.store.objection(one)):
                    yield f"  a reviewer requested changes: {note}"


def _json(match: Match, kind_of_dead_end: str) -> dict[str, object]:
    if isinstance(match, RuledOut):
        return {"kind": kind_of_dead_end, **dead_end_json(match)}
    return {
        "kind": match.kind,
        "approach": match.approach,
        "reason": match.reason,
        "handoff": None,
        "entry": match.hit.id,
        "title": match.hit.title,
        "topic": match.hit.topic or None,
    }
