"""Grading a list of answers against what a question expects."""

from collections.abc import Sequence
from typing import NamedTuple

from .questions import SearchQuestion


class Grade(NamedTuple):
    """Which answers to a question are right, and at what rank."""

    is_right: list[bool]
    """For each answer given."""
    ranks: list[int]
    """From 1, where each expected entry came first. A repeat or further copy takes no rank."""
    wanted: int

    def recall_at(self, cutoff: int) -> float:
        """Of a list longer than the cutoff, only as many as fit are asked for."""
        return min(1.0, sum(rank <= cutoff for rank in self.ranks) / min(cutoff, self.wanted))

    @property
    def reciprocal_rank(self) -> float:
        return 1 / self.ranks[0] if self.ranks else 0.0

    @property
    def is_first_right(self) -> bool:
        return self.ranks[:1] == [1]


def grade(question: SearchQuestion, answers: Sequence[str]) -> Grade:
    """`answers` are ids, whole or short, best first."""
    meant = [question.answered_by(name) for name in answers]
    ranks: dict[str, int] = {}
    wrong = 0
    for one in meant:
        if one:
            ranks.setdefault(one, len(ranks) + wrong + 1)
        else:
            wrong += 1
    wanted = len(question.expected) if question.is_list else 1
    return Grade([bool(one) for one in meant], list(ranks.values()), wanted)
