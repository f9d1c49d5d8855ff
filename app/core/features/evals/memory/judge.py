"""Asking a model to grade an answer, and combining the votes of several."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from ....llm.model import Message
from ....system.errors import Invalid, KtwError
from ....system.payloads import parse_json_at
from ....system.text import shorten
from ....system.validation import validate
from ..samples import Judgement, Vote
from .templates import PromptTemplate

_OBJECT = re.compile(r'\{\s*"')
_MAX_RATIONALE = 1_000


class JudgeParseError(KtwError):
    """A judge gave no valid verdict, even when reminded. That says nothing about the answer."""


def judge(
    ask: Callable[[Sequence[Message]], str], name: str, request: str, reminder: PromptTemplate
) -> Vote:
    asked = Message("user", request)
    reply = ask([asked])
    try:
        return parse_vote(reply, name, request)
    except ValueError as fault:
        said = Message("assistant", without_thoughts(reply) or "(nothing)")
        reply = ask([asked, said, Message("user", reminder.fill(fault=str(fault)))])
    try:
        return parse_vote(reply, name, request)
    except ValueError as fault:
        raise JudgeParseError(
            f"{name} gave no valid verdict in two tries ({fault}); choose a stronger judge"
        ) from None


def without_thoughts(reply: str) -> str:
    """Some models think aloud first, and a limit on tokens may cut them off there."""
    return reply.rpartition("</think>")[2].partition("<think>")[0].strip()


def parse_vote(reply: str, name: str, request: str) -> Vote:
    """Text around the JSON object is ignored; the object must be exact. Raises ValueError."""
    reply = without_thoughts(reply)
    openings = [match.start() for match in _OBJECT.finditer(reply)]
    if len(openings) != 1:
        raise ValueError(f"it has {'more than one' if openings else 'no'} JSON object")
    try:
        fields = parse_json_at(reply, openings[0])
        fields.pop("judge_model", None)  # ktw knows the model's name.
        found = validate(Judgement, fields)
    except Invalid as error:
        raise ValueError(shorten(error.reason, 300)) from None
    except (ValueError, RecursionError):
        raise ValueError("its JSON is not valid") from None
    # A small model may just repeat the answer that it should grade, or an example in the prompt.
    if reply[openings[0] : reply.rindex("}") + 1] in request:
        raise ValueError("its JSON is copied from the request")
    if not found.rationale.strip():
        raise ValueError("its rationale is empty")
    rationale = shorten(found.rationale.strip(), _MAX_RATIONALE)
    return Vote.model_validate(fields | {"rationale": rationale, "judge_model": name})


def majority(votes: Sequence[Vote]) -> Vote:
    """The verdict first, so that judges who differ only on the mode still outvote the rest."""
    # Of equal counts, `most_common` gives the one that it met first.
    verdict = Counter(vote.verdict for vote in votes).most_common(1)[0][0]
    label = Counter(vote.label for vote in votes if vote.verdict == verdict).most_common(1)[0][0]
    return next(vote for vote in votes if vote.label == label)
