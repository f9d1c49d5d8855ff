"""Splitting a sentence into clauses, and the lists of English words that negation relies on."""

import re
from typing import NamedTuple


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NOT = _set("""not never cannot unable dont doesnt didnt isnt arent wasnt werent hasnt havent hadnt
    cant wont couldnt shouldnt wouldnt aint hardly barely scarcely nowhere doubt""")
NO = _set("""no none nothing nobody neither nor without w/o zero 0 nope false except
    excluding minus sans""")
# Each says that what it describes is not in place.
FAILING = _set("""fail fails failed failing broke broken breaks breaking red flaky crash crashes
    crashed crashing missing lack lacks lacking absent violate violates violated violating breached
    ignore ignored ignoring skip skips skipped skipping bypassed omitted forgot forgotten disabled
    blocked rejected denied refused pending outstanding remain remains remaining todo todos to-do
    tbd tbc fixme wip postponed deferred incomplete unfinished undone unmet unsatisfied undefined
    undecided unclear unknown unchecked unreviewed untested unverified unassessed unaddressed
    unresolved unlocked unwritten unsigned unapproved unconfirmed unavailable unsure uncertain
    unsuccessful non-passing insufficient almost nearly partly partially partial mostly half
    half-done aborted cancelled canceled errored hang hangs hanging hung stuck unrun nonexistent
    noncomplete lost exceeded dissatisfied contradicts contravenes ❌ ✗ ✘ ☐""")
FAILURES = _set("failure failures violation violations error errors regression regressions")
NEGATORS, FAULTS = NOT | NO, FAILING | FAILURES
FIXED = _set("fixed resolved cleared gone")
LATER = _set("will shall gonna need needs needed should must later tomorrow soon maybe awaiting")
CONDITIONS = _set("if when once until unless whether assuming before")
WAIVED = _set("needed required necessary applicable n/a")
FINISHED = _set("done finished complete completed")
# To deny one of these is to say that the work was not done, not that it found nothing.
ACHIEVED = FINISHED | _set("""pass passes passed passing green ok met satisfied addressed run ran
    written made set locked decided defined agreed assess assessed assessing assessment analysis
    check checked checking review reviewed reviewing considered considering verified confirmed
    looked thought know known sure idea attached added started available fixed resolved cleared""")
AUXILIARIES = _set("am is are was were be been being do does did has have had can could would get")
DETERMINERS = _set("a an the any some all our my its their these those every several")
ADVERBS = _set("still yet now also currently even really quite fully longer more again so far")
PREPOSITIONS = _set("in on at for from with by about after during since as per against")
PRONOUNS = _set("i we you it they this there it's they're we're i'm we've i've that's there's")
REPORTING = _set("""that which where why how to show shows showed confirm confirms prove proves
    cover covers verify verifies ensure ensures say says""")
CONJUNCTIONS = _set("and but because although though however while whereas then &")

# Each word, with the phrases that are read as it.
_SYNONYMS = {
    "also": "not only, not just, no doubt, without doubt, without a doubt, beyond doubt",
    "with": "not without, never without",
    "yet": "so far, at all",
    "because": "so that",
    "not": "no longer, yet to, far from, anything but",
    "without": "no time for, free of, instead of",
    "failed": "timed out",
    "pending": "are open, still running, still to, left to, still open, in progress",
    "except": "apart from, aside from, other than, all but the, everything but, except for",
    "disabled": "commented out",
    "violates": "goes against",
    "violate": "go against",
    "missing": "were removed, was removed, were deleted, was deleted, been removed, been deleted",
    "will": "to be, going to",
    "awaiting": "waiting for, waiting on",
    "todo": "[ ]",
}
_PHRASES = {phrase: word for word, listed in _SYNONYMS.items() for phrase in listed.split(", ")}
_TOKEN = re.compile(
    r"(?P<gap>\n[ \t]*(?:\n|[-*+•] |\d+[.)] )|[,;:!?()—–…=|\n]|\.(?!\w)|(?<= )-+>?(?= ))"
    rf"|(?<!\w)(?:{'|'.join(map(re.escape, _PHRASES))})(?!\w)"
    r"|not(?=[-_])|0(?=/\d)|\w+(?:['’./-]\w+)*|[❌✗✘☐&]",
    re.I,
)
_UNFINISHED = NOT | AUXILIARIES | DETERMINERS | PREPOSITIONS | {"no", "without", "or"}


class Token(NamedTuple):
    """A word in its normal form, with its offsets in the text."""

    word: str
    start: int
    end: int


class SentenceClause(NamedTuple):
    """The words between two punctuation marks or conjunctions."""

    before: str
    """The mark or conjunction that it follows. A new list item is "•", and a paragraph "."."""
    tokens: list[Token]

    @property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]


def clauses_of(text: str) -> list[SentenceClause]:
    found = [SentenceClause(".", [])]
    for match in _TOKEN.finditer(text):
        word, last = _normalised(match[0]), found[-1]
        if word == "\n" and last.tokens and last.tokens[-1].word in _UNFINISHED:
            continue
        if match["gap"] is None and word not in CONJUNCTIONS:
            last.tokens.append(Token(word, *match.span()))
            continue
        gap = ("•" if word.strip() else ".") if word[0] == "\n" and word[1:] else word
        if last.tokens:
            found.append(SentenceClause(gap, []))
        elif gap == "." or last.before in (",", ")"):
            found[-1] = SentenceClause(gap, [])
    return found


def _normalised(written: str) -> str:
    word = written.lower().replace("’", "'").strip("_") or written
    if word.endswith(("n't", "'ll")):
        return "not" if word.endswith("t") else "will"
    if word.startswith(("non-", "un-")) and word.replace("-", "", 1) in FAILING:
        return "missing"
    return _PHRASES.get(word, word)
