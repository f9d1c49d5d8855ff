"""Reading a project's handoffs. Nothing that is imported here opens the contract."""

import os
from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple, TypeVar, cast

from ...index.lookup.handoff_tables import HandoffTables
from ...index.lookup.identity import SHORT_ID_LENGTH
from ...index.workspace import Workspace
from ...model.entry import SKIPPED, Problem
from ...project import data_roots, layout
from ...project.project import LEGACY_CONFIG_FILE
from ...sources.handoffs.handoff import Handoff, Retraction
from ...sources.handoffs.steps import step_key
from ...system import files
from ...system.errors import BadInput, NotFound
from ...system.git import sparse
from .chains import HandoffChains, HandoffSummary
from .dead_ends import DeadEnds, RuledOut
from .rejected import Rejection, rejected_alternatives

_T = TypeVar("_T")
_MAX_STEP = 200_000


class StepCheck(NamedTuple):
    """The dead ends that equal a step, those like it, and records that rejected a similar one."""

    ruled_out: list[RuledOut]
    near: list[RuledOut]
    rejected: list[Rejection]


class HandoffStore:
    """A project's handoffs, as the index has them now."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._built: dict[str, tuple[str, Any]] = {}

    @property
    def chains(self) -> HandoffChains:
        return self._cached("chains", lambda tables: HandoffChains(tables, self._is_file))

    @property
    def dead_ends(self) -> DeadEnds:
        return self._cached("dead ends", DeadEnds)

    def retractions(self, handoff: HandoffSummary) -> dict[int, Retraction]:
        """By the number of the dead end in this handoff, which may repeat another's."""
        return self._cached("retractions", _retractions).get(handoff.id, {})

    def _cached(self, name: str, build: Callable[[HandoffTables], _T]) -> _T:
        """Built again only when the index's handoffs have changed."""

        def current(tables: HandoffTables) -> _T:
            key, value = self._built.get(name, (None, None))
            if key != tables.key:
                self._built[name] = tables.key, (value := build(tables))
            return cast(_T, value)

        return self.workspace.index.handoffs(current)

    @property
    def problems(self) -> list[Problem]:
        """The index's warnings about handoffs and their stores, and links that lead nowhere."""
        links = self.chains.problems
        named = [
            p
            for p in self.workspace.problems
            if layout.store_of(p.path) or layout.is_markdown_handoff(p.path)
        ]
        return [*named, *links]

    def named(self, name: str) -> HandoffSummary:
        """By id, or by a path from the root or from the current folder."""
        chains = self.chains
        try:
            return chains.named(name)
        except NotFound:
            paths = {one.path for one in chains.handoffs.values()}
            if path := next((one for one in self._spellings(name) if one in paths), ""):
                return chains.named(path)
            if len(name) >= SHORT_ID_LENGTH and (cause := self.why_unread(name)):
                raise BadInput(cause) from None
            raise

    def topic_meant(self, name: str) -> str:
        """In a sub-project's folder, `name` may be short for `sub-project/name`."""
        project = self.workspace.project
        full = data_roots.full_name(
            project, project.absolute(self.workspace.path_from_root(".")), name
        )
        if full == name or self.chains.of_topic(name):
            return name
        return full if self.chains.of_topic(full) else name

    def topic_to_read(self, name: str) -> str:
        """Readers may use the short name from any folder, if only one sub-project has it."""
        if self.chains.of_topic(meant := self.topic_meant(name)):
            return meant
        longer = (f"{member.name}/{name}" for member in self.workspace.project.members[1:])
        found = [one for one in longer if self.chains.of_topic(one)]
        if len(found) > 1:
            choices = ", ".join(found)
            raise BadInput(f"several sub-projects have the topic {name!r}; give one of {choices}")
        return found[0] if found else meant

    def document_named(self, name: str) -> str:
        """The path of a document that a Markdown handoff links to, or empty."""
        chains = self.chains
        linked = (chains.earlier.keys() | chains.later.keys()) - chains.handoffs.keys()
        return next((path for path in self._spellings(name) if path in linked), "")

    def _spellings(self, name: str) -> list[str]:
        paths = (name, self.workspace.path_from_root(name))
        return [path + ending for path in paths for ending in ("", ".md")]

    def load(self, summary: HandoffSummary) -> Handoff:
        from ...sources.handoffs.indexing import read_handoff  # It brings the parsers.

        try:
            handoff = read_handoff(self.text_of(summary.path), summary.path)[0]
            return handoff._replace(id=summary.id, topic=summary.topic)
        except files.Unreadable as error:
            raise BadInput(f"{summary.path}: {error}") from None

    def text_of(self, path: str) -> str:
        project = self.workspace.project
        try:
            return sparse.read_text(project.absolute(path), data_roots.readable(project))
        except files.Unreadable as error:
            raise BadInput(f"{path}: {error}") from None

    def check(self, step: str, topic: str | None = None, *, with_entries: bool = True) -> StepCheck:
        from ...system.masking import Masker, first_release  # Listing starts faster without them.

        if len(step) > _MAX_STEP:
            raise BadInput(f"the step is over {_MAX_STEP:,} characters; name it in a few words")
        if not step_key(step):
            raise BadInput("the step has no words; say what you mean to try")
        # An approach is stored as it was masked at the time, and in Markdown as it was written.
        spellings = (Masker().text(step), first_release.as_first_masked(step), step)
        step, dead_ends = spellings[0], self.dead_ends
        matches = (dead_ends.matching(one, topic) for one in dict.fromkeys(spellings))
        ruled_out = list(dict.fromkeys(chain.from_iterable(matches)))
        if not ruled_out and (cause := self.why_unread()):
            raise BadInput(f"cannot check the step, since not every handoff was read. {cause}")
        return StepCheck(
            ruled_out,
            [one for one in dead_ends.near(step, topic) if one not in ruled_out],
            rejected_alternatives(self.workspace, step) if with_entries else [],
        )

    def why_unread(self, name: str = "") -> str:
        """Why a handoff or sub-project with `name` in its path was skipped, or empty."""
        of_members = [
            p for p in self.workspace.project.problems if LEGACY_CONFIG_FILE not in p.path
        ]
        unread = [
            one
            for one in (*self.problems, *of_members)
            if one.hides_entries and name in one.path and not _is_remark(one.path)
        ]
        if not unread:
            return ""
        more = f" (and {len(unread) - 1:,} more; see `ktw cache`)" * (len(unread) > 1)
        return f"{unread[0].path}: {unread[0].message.removeprefix(SKIPPED)}{more}"

    def _is_file(self, path: str) -> bool:
        place = self.workspace.project.absolute(path)
        return os.path.isfile(place) or place in sparse.absent_at(place)


def _is_remark(path: str) -> bool:
    """Without a review or a retraction, every dead end is still known."""
    return layout.REVIEW_STORE in path or layout.RETRACTION_STORE in path


def _retractions(tables: HandoffTables) -> dict[str, dict[int, Retraction]]:
    found: dict[str, dict[int, Retraction]] = {}
    for one in tables.retractions(Retraction):
        found.setdefault(one.handoff, {}).setdefault(one.number, one)
    return found
