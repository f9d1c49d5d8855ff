"""Parsing requests such as "use codex here". A text is understood completely or not at all."""

import re
from typing import NamedTuple

from ...agents.levels import LEVELS
from ...agents.table import all_agents
from ...system.errors import BadInput
from .profile import PinChange, parse_profile

EXAMPLES = '"use codex here", "pin this to opus, think hard" or "switch now"'

_LONGEST = 300
_LEVEL = "|".join(LEVELS)
_HERE = r"(?: (?:here|for this(?: topic)?|on this topic))?"
_THIS = r"(?: (?:this topic|this|it))?"
_LEAD = rf"(?:use|(?:pin|set|switch|move){_THIS} to|run{_THIS} on|this(?: topic)? runs on)"
_CLAUSE_BREAK = re.compile(r" ?, ?(?:and )?| and | with | (?=think(?:ing)? )")
_THINKING = {
    r"think (?:hard|more|deeply)": "high",
    r"think (?:harder|hardest|very hard)|ultrathink": "max",
    r"think (?:less|a little|fast)": "low",
    r"no thinking": "off",
}
_CHOICES = {
    r"(?:the )?default (?:tier|model)": {"tier": "default"},
    r"(?:the )?escalated(?: tier| model)?": {"tier": "escalated"},
}


class ParsedPhrase(NamedTuple):
    """What a phrase asks for."""

    change: PinChange | None
    """None means "switch now"."""


def parse_phrase(text: str) -> ParsedPhrase | None:
    phrase = " ".join(text.lower().split()).rstrip(".! ")
    if len(phrase) > _LONGEST:
        return None
    phrase = re.sub(r"^please,? |,? please$", "", phrase)
    if phrase == "switch now":
        return ParsedPhrase(None)
    values: dict[str, str] = {}
    for clause in _CLAUSE_BREAK.split(
        re.sub(r"do not think|don['’]t think", "no thinking", phrase)
    ):
        found = _clause(clause, is_first=not values)
        if not found or any(values.get(field, value) != value for field, value in found.items()):
            return None
        values |= found
    try:
        return ParsedPhrase(PinChange(values=parse_profile(values)))
    except BadInput:
        return None


def _clause(clause: str, *, is_first: bool) -> dict[str, str]:
    for pattern, level in _THINKING.items():
        if re.fullmatch(rf"(?:{pattern}){_HERE}", clause):
            return {"thinking": level}
    named = rf"(?:set )?think(?:ing)?(?: to)? ({_LEVEL})|(?:use )?({_LEVEL}) thinking"
    if match := re.fullmatch(rf"(?:{named}){_HERE}", clause):
        return {"thinking": match[1] or match[2]}
    if re.fullmatch(rf"escalate{_THIS}", clause):
        return {"tier": "escalated"}
    # A bare name is no instruction, unless it continues one.
    if not (match := re.fullmatch(rf"(?:{_LEAD} ){'' if is_first else '?'}(.+?){_HERE}", clause)):
        return {}
    for pattern, values in _CHOICES.items():
        if re.fullmatch(pattern, match[1]):
            return values
    for agent in all_agents():
        if match[1] in (agent.name, agent.id, agent.id.replace("-", " ")):
            return {"framework": agent.id}
        if agent.is_model_word(match[1]):
            return {"framework": agent.id, "model": match[1]}
    return {}
