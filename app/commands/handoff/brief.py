"""`ktw handoff brief`: a summary of a topic for the agent that takes it over."""

from ...core.features.handoffs.brief import DEFAULT_BUDGET, Brief, make_brief
from ...core.features.overview import completion
from .. import formats
from ..arguments import option, positional
from ..command import Tool
from ..reply import Block, Reply
from .formats import HandoffCommand, dead_end_json


class ShowBrief(HandoffCommand[Brief]):
    """Summarises a topic within a budget of tokens."""

    DETAILS = (
        "It has the latest handoff, everything ruled out so far, reviewers' notes and records."
    )
    TOOL = Tool(
        "A topic's last handoff, dead ends and best entries, within a budget of tokens.",
        ("topic", "budget"),
    )

    topic: str = positional(metavar="TOPIC", complete=completion.all_topics)
    budget: int = option(
        f"at most N tokens (default: {DEFAULT_BUDGET})", default=DEFAULT_BUDGET, metavar="N"
    )

    def run(self) -> Brief:
        self.topic = self.store.topic_meant(self.topic)
        return make_brief(self.store, self.topic, self.budget)

    def reply(self, brief: Brief) -> Reply:
        return self.with_warnings(
            [Block(brief.text.rstrip("\n"))],
            lambda: {
                **brief._asdict(),
                "topic": self.topic,
                "budget": self.budget,
                "ruled_out": map(dead_end_json, brief.ruled_out),
                "entries": map(formats.hit_json, brief.entries),
            },
            brief.notes,
        )
