"""The words around a step that do not change it, such as "let's try" or "for now"."""

import re
from collections.abc import Sequence

from ...sources.handoffs.steps import StepWord

_PLAN = "plan|idea|step|option|proposal|approach|suggestion|attempt|thought"
_MODAL = "could|should|can|would|will|shall|might|may|must"
# These could also be a step's own verb, so they are filler only after "I" or "we".
_INTENT = (
    rf"{_MODAL}|am|are|was|gonna|think|guess|suggest|propose|recommend|rather|still|also|now|then"
    r"|(?:going|want|wanted|need|have|ought|plan|planning|intend|like|about|decided|propose) to"
    r"|(?:thinking|thought) (?:of|about)|considering|just|simply|probably|that"
)
_OPENING = re.compile(
    r"(?:(?:ok|okay|alright|hmm|um|yes|so|well|and|but|now|next up|then|also|finally|again"
    r"|maybe|perhaps|please|just|simply|actually|basically|alternatively|instead(?! of )"
    rf"|(?:(?:the|my|our|a|an|one|another) )?(?:(?:next|new) )?(?:{_PLAN}|fix|solution)"
    rf" (?:here |now )?(?:is|was|(?:{_MODAL}) be)(?: to)?"
    rf"|(?:(?:my|our|one|another|next|new|as a next) )?(?:{_PLAN}|todo)(?: \d+)?(?= $)"
    r"|next|first(?= $| i | we | let )|for now|this time|let (?:us|me)"
    rf"|(?:i|we|you)(?: (?:{_INTENT}))*|(?:{_MODAL}) (?:i|we|you)"
    r"|(?:how|what) about|what if|why not|why do not (?:i|we|you)|(?:it (?:is )?)?time to"
    rf"|(?:it )?(?:(?:{_MODAL}) be |is )?(?:worth|best to|better to|easier to)"
    r"|try(?:ing)?(?: to| and| out)?|attempt to|consider|(?:going|need|want) to|go ahead and"
    r"|(?:start|begin) by|see if we can) )*"
)
_CLOSING = re.compile(
    r"(?<![^ ])(?:instead|for now|for the moment|now|again|once more|then|next|this time|after all"
    r"|anyway|too|as well|maybe|perhaps|please|i think|i guess|ok|okay|if possible"
    r"|(?:and|to) see(?: (?:if|whether|what|how) (?:it|that|this|happens)(?: \S+){0,3})?) $"
)
# After one of these, a word such as "now" is a value.
_TAKES_A_VALUE = frozenset(("to", "from", "the", "until", "for", "of", "on", "use", "not"))
_ANYWHERE = frozenset(("just", "simply", "please", "basically", "actually", "really"))
_MAX_CLOSING = 8


def without_opening(words: Sequence[StepWord]) -> list[StepWord]:
    found = _OPENING.match(_spelled(words))
    return list(words[found[0].count(" ") if found else 0 :])


def without_closing(words: Sequence[StepWord]) -> list[StepWord]:
    kept = list(words)
    while found := _CLOSING.search(_spelled(kept[-_MAX_CLOSING:])):
        rest = kept[: -found[0].count(" ")]
        if rest and (rest[-1].is_hyphenated or rest[-1].written.lower() in _TAKES_A_VALUE):
            break
        kept = rest
    return kept


def without_inner(words: Sequence[StepWord]) -> list[StepWord]:
    """After "not" they count: "do not just retry" does retry."""
    return [
        word
        for at, word in enumerate(words)
        if word.written.lower() not in _ANYWHERE
        or word.is_hyphenated
        or (at and words[at - 1].term == "not")
    ]


def _spelled(words: Sequence[StepWord]) -> str:
    """A word before a hyphen is no filler: "next-fit" is not "fit"."""
    return "".join(f"{word.written.lower()}{'-' * word.is_hyphenated} " for word in words)
