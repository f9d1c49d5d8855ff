"""Generating questions from a project's own history, links and fields."""

import random
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import chain, islice
from typing import Any

from ....index.lookup.catalog import EntryText
from ....index.query import filter_text, words_query
from ....index.workspace import Workspace
from ....model.entry import HANDOFF, NEEDS_REVIEW, OPEN
from ....system import git
from ....system.errors import BadInput
from ....system.git import clone
from ....system.masking import Masker
from ....system.text import printable
from ...graph.graph import UP, Graph
from .commits import AddedEntry, additions
from .documents import all_documents_of, documents_of
from .growth import growth_of
from .phrasing import is_fair, says_enough, sentences
from .questions import GraphWalk, SearchQuestion
from .reasons import SOURCE_KINDS, from_reasons

WHY_REJECTED, SUPERSEDES, CONSTRAINT = "why-rejected", "supersedes", "constraint"
THOUGHT_CHAIN, IN_QUESTION, LOOKUP = "thought-chain", "open-or-review", "id-or-title"
KINDS = (WHY_REJECTED, SUPERSEDES, CONSTRAINT, THOUGHT_CHAIN, IN_QUESTION, LOOKUP, *SOURCE_KINDS)
TEXT = "text"
"""From a commit whose entry is no constraint and rejects nothing."""

PER_KIND = 20
_LONGEST_LIST = 40
_LONGEST_TITLE, _LONGEST_ID = 300, 1_000
_REJECTION = re.compile(r"^Bad, because|\b(?:rejected|decided against|ruled out)\b", re.I)
_OBLIGATION = re.compile(r"\b(?:must|cannot|may not)\b")
_ASKED_OF_A_COMMIT = {
    CONSTRAINT: "Which constraint lies behind this change: {}?",
    WHY_REJECTED: "What was rejected for this change, and why: {}?",
    TEXT: "What is the reason behind this change: {}?",
}
_STATUS_FILTERS = {
    "are open": OPEN,
    "need review": NEEDS_REVIEW,
    "are open or need review": f"{OPEN},{NEEDS_REVIEW}",
}


def generate(
    workspace: Workspace,
    seed: int,
    per_kind: int = PER_KIND,
    warn: Callable[[str], object] = lambda _: None,
    without: Collection[str] = (),
    records_only: bool = False,
) -> list[SearchQuestion]:
    """At most `per_kind` of each kind, those from commits first. A grown dataset is only asked
    about its originals. `warn` is told why commits could not be read, and what was masked.
    Nothing is taken from the files in `without`."""
    with workspace.held():
        documents = documents_of(workspace) if records_only else all_documents_of(workspace)
        sources = [one for one in documents if one.path not in without]
        generator = _Generator(workspace, seed, without)
        commits: list[SearchQuestion] = []
        try:
            commits.extend(islice(generator.from_commits(), 3 * per_kind))
        except git.GitError as error:
            cause = clone.explained(workspace.project.root, error)
            warn(f"Questions from commits are missing: {cause}.")
        made = {
            WHY_REJECTED: generator.rejections(),
            SUPERSEDES: generator.successions(),
            CONSTRAINT: generator.constraints(),
            THOUGHT_CHAIN: generator.chains(),
            IN_QUESTION: generator.by_status(),
            LOOKUP: generator.lookups(),
            TEXT: iter(()),
            **{kind: from_reasons(sources, kind, seed) for kind in SOURCE_KINDS},
        }
        questions = []
        for kind, mechanical in made.items():
            found = _distinct(chain((one for one in commits if one.kind == kind), mechanical))
            for number, one in enumerate(islice(found, per_kind), start=1):
                questions.append(one.model_copy(update={"id": f"{kind}-{number}", "kind": kind}))
    if without and not questions:
        raise BadInput(
            "git ignores the entries that questions would quote; give --out with a file that git "
            "ignores too, or one outside the repository"
        )
    if not questions:
        raise BadInput("no question can be made from these entries; write your own for --questions")
    masker = Masker()
    for one in questions:
        one.question = masker.text(one.question, f"question {one.id}")
        one.query = Masker().text(one.query)
    for note in masker.notes():
        warn(note)
    return questions


def _distinct(questions: Iterator[SearchQuestion]) -> Iterator[SearchQuestion]:
    """Two that read the same, or that have the same answer, would count one thing twice."""
    seen: set[object] = set()
    for one in questions:
        keys = (one.question, (one.graph and one.graph.start, *one.expected))
        if seen.isdisjoint(keys):
            seen.update(keys)
            yield one


class _Generator:
    def __init__(self, workspace: Workspace, seed: int, without: Collection[str]) -> None:
        self._workspace = workspace
        growth = growth_of(workspace.project)
        copies = set(chain.from_iterable(growth.copies.values())) if growth else set()
        originals = (one for one in workspace.index.texts() if one.id not in copies)
        kept = [one for one in originals if len(one.id) <= _LONGEST_ID and one.path not in without]
        self._entries = [one for one in kept if one.types != HANDOFF] or kept
        random.Random(seed).shuffle(self._entries)
        self._by_id = {one.id: one for one in kept}
        self._titles = Counter(one.title.casefold() for one in kept)
        self._graph = Graph(workspace.index.links())

    def from_commits(self) -> Iterator[SearchQuestion]:
        found = additions(self._workspace.project.root, self._entries)
        return filter(None, map(_of_commit, found))

    def rejections(self) -> Iterator[SearchQuestion]:
        for entry in self._entries:
            asked = (f"Why was this rejected: {one}?" for one in _rejections(entry))
            yield from _first_fair(asked, entry, "a sentence on a rejected alternative")

    def constraints(self) -> Iterator[SearchQuestion]:
        typed = [one for one in self._entries if _is_constraint(one)]
        for entry in typed or self._entries:
            said = (s for _, s in sentences(entry.prose) if typed or _OBLIGATION.search(s))
            asked = (f"Which constraint says this: {one}?" for one in said)
            for question in _first_fair(asked, entry, "a sentence of the entry"):
                query = f"type:constraint {words_query(question.question)}" if typed else ""
                yield question.model_copy(update={"query": query})

    def successions(self) -> Iterator[SearchQuestion]:
        for entry in self._entries:
            later = [step.other for step in self._graph.succession(entry.id)]
            walk = GraphWalk(start=entry.id, follow="successors")
            yield from self._of_links("What supersedes {}?", walk, later, "Superseded by links")

    def chains(self) -> Iterator[SearchQuestion]:
        for entry in self._entries:
            steps = islice(self._graph.reach(entry.id, UP, None), 10 * _LONGEST_LIST)
            earlier = [step.other for _, step in steps]
            walk = GraphWalk(start=entry.id, follow="origins")
            asked = "Which entries led up to {}, directly or through others?"
            yield from self._of_links(asked, walk, earlier, "links towards its origins")

    def _of_links(
        self, form: str, walk: GraphWalk, ids: list[str], source: str
    ) -> Iterator[SearchQuestion]:
        start = self._by_id[walk.start]
        answers = [self._by_id[i] for i in dict.fromkeys(ids) if i in self._by_id and i != start.id]
        if not 0 < len(answers) <= _LONGEST_LIST:
            return
        names = {f"entry {start.short_id}": ""}
        if self._has_own_title(start):
            names = {f"“{start.title}”": _title_query(start), **names}
        for name, query in names.items():
            if is_fair(form.format(name), *(one.title for one in answers)):
                fields = {"query": query, "graph": walk, "is_list": walk.follow == "origins"}
                yield _question(form.format(name), answers, f"graph: {source}", **fields)
                return

    def by_status(self) -> Iterator[SearchQuestion]:
        waiting = self._workspace.find(f"status:{OPEN},{NEEDS_REVIEW}").hits
        waiting = [hit for hit in waiting if hit.id in self._by_id]
        # The root member is named after its folder, so a copy of the project would not know it.
        members = {hit.member for hit in waiting} - {self._workspace.project.members[0].name}
        scopes = [
            ("", ""),
            *((f" of the member {one}", filter_text("member", one)) for one in sorted(members)),
            *(
                (f" of the topic {one}", filter_text("topic", one))
                for one in sorted({hit.topic for hit in waiting})
            ),
        ]
        for words, scope in scopes:
            for state, statuses in _STATUS_FILTERS.items():
                query = f"status:{statuses} {scope}".strip()
                hits = self._workspace.find(query).hits
                answers = [self._by_id[hit.id] for hit in hits if hit.id in self._by_id]
                asked = f"Which entries{words} {state}?"
                titles = (one.title for one in answers)
                if 0 < len(answers) <= _LONGEST_LIST and is_fair(asked, *titles):
                    yield _question(asked, answers, f"filter: {query}", query=query, is_list=True)

    def lookups(self) -> Iterator[SearchQuestion]:
        for number, entry in enumerate(self._entries):
            if self._has_own_title(entry) and (number % 2 == 0 or "#" in entry.id):
                asked = f"Which entry is titled “{entry.title}”?"
                yield _question(asked, [entry], "title", query=_title_query(entry))
            else:
                asked = f"Which entry has the id {entry.short_id}?"
                yield _question(asked, [entry], "id", query=entry.short_id)

    def _has_own_title(self, entry: EntryText) -> bool:
        return self._titles[entry.title.casefold()] == 1 and 0 < len(entry.title) <= _LONGEST_TITLE


def _question(text: str, answers: list[EntryText], source: str, **fields: Any) -> SearchQuestion:
    ids = [one.id for one in answers]
    return SearchQuestion(id="-", question=printable(text), expected=ids, source=source, **fields)


def _title_query(entry: EntryText) -> str:
    return '"{}"'.format(re.sub('["“”„]', " ", printable(entry.title)))


def _first_fair(texts: Iterator[str], entry: EntryText, source: str) -> Iterator[SearchQuestion]:
    fair = (text for text in texts if is_fair(text, entry.title))
    return (_question(text, [entry], f"entry: {source}") for text in islice(fair, 1))


def _is_constraint(entry: EntryText) -> bool:
    return "constraint" in entry.types.split("\n")


def _rejections(entry: EntryText) -> Iterator[str]:
    for label, sentence in sentences(entry.prose):
        if label.lower().startswith("rejected") or _REJECTION.search(sentence):
            yield sentence.removeprefix("Bad, because ")


def _of_commit(addition: AddedEntry) -> SearchQuestion | None:
    commit, subject, entry = addition
    rejects = any(_rejections(entry))
    kind = CONSTRAINT if _is_constraint(entry) else WHY_REJECTED if rejects else TEXT
    text = _ASKED_OF_A_COMMIT[kind].format(subject[:_LONGEST_TITLE].rstrip("."))
    if not (says_enough(subject) and is_fair(text, entry.title)):
        return None
    return _question(text, [entry], f"commit {commit[:12]}", kind=kind)
