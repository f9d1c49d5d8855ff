"""Reading a project's handoffs. Nothing that is imported here opens the contract."""

import os
import re
from collections.abc import Callable
from typing import Any, TypeVar, cast

from ...index.lookup.handoff_tables import HandoffTables
from ...index.lookup.identity import SHORT_ID_LENGTH
from ...index.workspace import Workspace
from ...model.entry import SKIPPED, Problem
from ...model.labels import folded
from ...project import data_roots, layout
from ...project.project import LEGACY_CONFIG_FILE
from ...sources.handoffs.handoff import Handoff, Retraction
from ...system import files
from ...system.errors import BadInput, NotFound
from ...system.git import sparse
from .chains import HandoffChains, HandoffSummary
from .dead_ends import DeadEnds, RuledOut

_T = TypeVar("_T")
_MAX_HINTS = 3


class HandoffStore:
    """A project's handoffs, as the index has them now."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._built: dict[str, tuple[str, Any]] = {}

    @property
    def chains(self) -> HandoffChains:
        return self.cached("chains", lambda tables: HandoffChains(tables, self._is_file))

    @property
    def dead_ends(self) -> DeadEnds:
        return self.cached("dead ends", DeadEnds)

    def retractions(self, handoff: HandoffSummary) -> dict[int, Retraction]:
        """By the number of the dead end in this handoff, which may repeat another's."""
        return self.cached("retractions", _retractions).get(handoff.id, {})

    def objection(self, dead_end: RuledOut) -> str:
        """The note of the review by which a dead end is disputed, or empty."""
        return self.chains.reviews[dead_end.disputed][-1].note if dead_end.disputed else ""

    def cached(self, name: str, build: Callable[[HandoffTables], _T]) -> _T:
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

    def topic_hint(self, name: str) -> str:
        """For a name that is nearly a topic's: "; did you mean …?". Otherwise empty."""
        from difflib import get_close_matches

        known = {one.topic for one in self.chains.handoffs.values()}
        known |= {one.name for one in self.workspace.index.topics()}
        spelled = {folded(one): one for one in sorted(known) if one}
        if (wanted := folded(name)[:200]) in spelled:
            return ""
        parts = {one: re.split(r"[-_/ ]", one) for one in spelled}
        close = get_close_matches(wanted, spelled, _MAX_HINTS, 0.7) or [
            one for one in spelled if wanted in one or get_close_matches(wanted, parts[one], 1, 0.8)
        ]
        meant = " or ".join(repr(spelled[one]) for one in close[:_MAX_HINTS])
        return f"; did you mean {meant}?" if meant else ""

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
