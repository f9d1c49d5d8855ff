"""Leaving rows unscored changes no hit."""

import contextlib
import itertools
import random

from ktw_tui.core.index.search import matches, ranking, terms
from ktw_tui.core.index.workspace import Workspace
from tests.support import entry, topic

WORDS = ["".join(letters) + "x" for letters in itertools.product("bdfgkm", "aeiou", "lnp")]
OFTEN = [1 / place for place in range(1, len(WORDS) + 1)]


def test_the_hits_are_those_that_scoring_every_row_gives(repo, monkeypatch):
    chance = random.Random(7)

    def text(least, most):
        return " ".join(chance.choices(WORDS, OFTEN, k=chance.randint(least, most)))

    def record(number):
        return entry(f"{text(1, 2)} {number}", f"**Source:** {text(1, 1)}\n\n{text(2, 20)}")

    repo.project({f"t{n}": topic("Topic", *map(record, range(10))) for n in range(40)})
    repo.write("docs/guide.md", "".join(f"## Part {n}\n\n{text(20, 40)}\n\n" for n in range(40)))
    extras = ["", "", " type:record", f" -{WORDS[9]}", f' "{WORDS[0]}"', f" {WORDS[3][:3]}*"]
    asked = [(text(1, 7) + chance.choice(extras), chance.choice([3, 10, 40])) for _ in range(60)]
    # As in typing, each of these is much like the one before.
    asked += [(one, 10) for one in itertools.accumulate(text(40, 40).split(), "{} {}".format)]
    asked += [(f"{asked[-30][0]}{extra}", 10) for extra in extras]
    counts, read = [], terms.QueryTerm._read

    def counting(term, db, rows, *rest):
        counts.append(len(rows))
        read(term, db, rows, *rest)

    def answers():
        counts.clear()
        with contextlib.closing(Workspace(str(repo.path), watched=True)) as workspace:
            return [workspace.find(query, limit=limit) for query, limit in asked]

    monkeypatch.setattr(terms.QueryTerm, "_read", counting)
    monkeypatch.setattr(terms, "_SHARE_FOR_ALL", 1)
    monkeypatch.setattr(ranking, "POOL", 5)
    monkeypatch.setattr(ranking, "_REMEMBERED_TERMS", 12)
    spared, scored = answers(), sum(counts)
    monkeypatch.setattr(matches, "_FEW_TIMES", 10_000)
    assert answers() == spared
    assert {hit.kind for one in spared for hit in one.hits} >= {"record", "note"}
    assert scored < 0.9 * sum(counts)
