"""Making questions from the reasons that commits and comments give."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ....index.lookup.catalog import EntryText
from ....model.entry import COMMENT, COMMIT
from ....system.text import printable
from .phrasing import is_fair, says_enough, sentences
from .questions import SearchQuestion

SOURCE_KINDS = (COMMIT, COMMENT)
_CAUSE = re.compile(
    r"[,;:]? \(?(?:because|since|so that|otherwise|in order to|to (?:avoid|prevent))\b", re.I
)
_LONGEST_ID = 1_000


def from_reasons(documents: Sequence[EntryText], kind: str, seed: int) -> Iterator[SearchQuestion]:
    """ "X, because Y" asks why X. A text that stands twice has no one answer, and is left out."""
    of_kind = [one for one in documents if one.types == kind and len(one.id) <= _LONGEST_ID]
    uses = Counter(one.prose for one in of_kind)
    random.Random(seed).shuffle(of_kind)
    for entry in of_kind:
        if uses[entry.prose] == 1 and (asked := next(_asked(entry), "")):
            source = f"{kind}: a sentence that gives a reason"
            yield SearchQuestion(id="-", question=asked, expected=[entry.id], source=source)


def _asked(entry: EntryText) -> Iterator[str]:
    if not _CAUSE.search(entry.prose):
        return
    for _, sentence in sentences(entry.prose):
        claim, *reason = _CAUSE.split(sentence, maxsplit=1)
        if reason and says_enough(claim) and is_fair(claim, entry.title):
            yield printable(f"Why is this so: {claim}?")
