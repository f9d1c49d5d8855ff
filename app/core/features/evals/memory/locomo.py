"""LoCoMo, a public benchmark of long conversations with questions about them."""

import json
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ....system.text import counted
from ..suite import digest

Category = Literal["single-hop", "multi-hop", "temporal", "open-ended"]

# The numbers do not follow the order in which the paper lists the categories.
CATEGORIES: dict[int, Category] = {4: "single-hop", 1: "multi-hop", 2: "temporal", 3: "open-ended"}
ADVERSARIAL = 5
CREDIT = (
    "LoCoMo is by Maharana et al. (ACL 2024), annotated by people, and is for non-commercial use."
)


class LocomoTurn(NamedTuple):
    """One message of a conversation."""

    id: str
    session: int
    date: str
    speaker: str
    text: str
    """On one line, with the caption of any image."""

    @property
    def line(self) -> str:
        return f"[{self.date}] {self.speaker}: {self.text}"


class LocomoQuestion(NamedTuple):
    """A question, its answer, and the ids of the turns that hold the answer."""

    conversation: str
    position: int
    category: int
    text: str
    answer: str
    evidence: tuple[str, ...]

    @property
    def id(self) -> str:
        return f"{self.conversation}-q{self.position}"


class Locomo(NamedTuple):
    """All of LoCoMo's conversations and questions."""

    conversations: dict[str, dict[str, LocomoTurn]]
    """The turns by id, in the order in which they were said."""
    questions: list[LocomoQuestion]

    def resolves(self, conversation: str, evidence: Iterable[str]) -> bool:
        """Whether there is evidence, and each id names a turn exactly. Fixing one is a guess."""
        wanted = set(evidence)
        return bool(wanted) and wanted <= self.conversations.get(conversation, {}).keys()

    def usable(self) -> list[LocomoQuestion]:
        return [
            one
            for one in self.questions
            if one.category != ADVERSARIAL and self.resolves(one.conversation, one.evidence)
        ]

    def counts(self) -> dict[str, int]:
        adversarial = sum(one.category == ADVERSARIAL for one in self.questions)
        usable = len(self.usable())
        return {
            "questions": len(self.questions),
            "adversarial": adversarial,
            "unresolved": len(self.questions) - adversarial - usable,
            "usable": usable,
        }

    def notes(self) -> list[str]:
        total, adversarial, unresolved, usable = self.counts().values()
        return [
            f"Of LoCoMo's {counted(total, 'question')}, {usable:,} can be used.",
            f"Left out as category 5 (adversarial): {adversarial:,}.",
            f"Left out because their evidence is missing or invalid: {unresolved:,}.",
            CREDIT,
        ]

    def digest(self) -> str:
        """Of what is read, so that neither layout nor white space changes it."""
        return digest(json.dumps(self))


def one_line(text: str) -> str:
    return " ".join(text.split())
