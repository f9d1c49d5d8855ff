"""How often the gist of the right hit is a whole sentence, and how often it is the answer."""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ktw_tui.core.features.evals.search.question_sets import read_questions
from ktw_tui.core.features.search import hit_lines
from ktw_tui.core.index.excerpt import MAX_SENTENCE, flatten, gist
from ktw_tui.core.index.workspace import Workspace
from ktw_tui.core.system.text import shorten

_LABELS = Path(__file__).with_name("gist_labels.json")
"""By question, the words of each sentence that answers it. Model-labelled."""

Row = tuple[str, str, str, bool]


def rows(name: str, root: Path, questions: Path) -> Iterator[Row]:
    labels = json.loads(_LABELS.read_text(encoding="utf-8"))[name]
    answers = openings = whole = in_full = 0
    with closing(Workspace(str(root), watched=True)) as workspace:
        asked = [one for one in read_questions(questions, workspace) if one.id in labels]
        for one in asked:
            found = workspace.find(one.question, limit=10, rank=workspace.default_rank)
            entry = workspace.entry(one.expected[0])
            said = gist(entry.prose, found.marks, title=entry.hit.title)
            opening = shorten(flatten(entry.prose), min(len(said) + 1, MAX_SENTENCE))
            answers += (is_answer := any(words in said for words in labels[one.id]))
            openings += any(words in opening for words in labels[one.id])
            whole += not said.startswith("…") and said.rstrip('")').endswith((".", "?", "!"))
            first = [hit.id for hit in found.hits[: hit_lines.FULL_HITS]]
            in_full += is_answer and entry.hit.id in first
    for label, count in {
        "is a whole sentence": whole,
        "holds the answer": answers,
        "would hold it as the entry's opening, at the same length": openings,
        "holds the answer, and is printed in a pipe": in_full,
    }.items():
        yield f"The right entry's gist {label}, {name}", f"{count} of {len(asked)}", "–", True
