"""The Review view: a change hunk by hunk, each beside its reasons."""

import contextlib
import os
from functools import partial
from typing import NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.content import Content

from ....core.features.review import wording
from ....core.features.review.findings import Change, ChangeReview
from ....core.features.review.review import review_change
from ....core.features.why.history.diffs import revision_ends
from ....core.index.workspace import Workspace
from ....core.system.text import printable
from ....widgets.prompt import PromptDialog
from ....widgets.row_list import RowList
from ...common import keys
from ...common.jobs import DebouncedWorker, error_of
from ...common.places import Place, review_place, split_review
from ...common.spans import message
from ...monitors.project import ProjectState
from ...pages.page import notice
from ...pages.reader import Reader
from ..pane import Go, Pane, PaneServices
from .hunk_list import MAX_COLUMNS, HunkList
from .pages import hunk_page
from .spec import SPEC

_PAN = 20
_REVISIONS = "Such as main, main...HEAD or HEAD^!. Leave it empty for your uncommitted changes."


class _Loaded(NamedTuple):
    review: ChangeReview
    root: str
    known: frozenset[str]
    """The ids of its entries that the workbench can open."""


class ReviewPane(Pane):
    """A change beside its reasons. `review_place` says which, also of another worktree."""

    SPEC = SPEC

    def __init__(self, services: PaneServices) -> None:
        self.hunks = HunkList()
        super().__init__(services, self.hunks)
        self.reader = Reader()
        self._rev = self._folder = ""
        self._loaded: _Loaded | None = None
        self._read, self._column = -1, 0
        self._reviews = DebouncedWorker(self, "review", self._show, self._failed)

    def compose(self) -> ComposeResult:
        yield self.list
        yield self.reader

    @property
    def place(self) -> Place:
        return review_place(self._rev, self._folder)._replace(row=self.list.key or self.wanted_row)

    @property
    def entry(self) -> str:
        if not (self._loaded and self.list.key):
            return ""
        here = self._loaded.review.of_hunk(self.hunks.position[0])
        ids = [one.hit.id for one in here.records]
        ids += [one.hit.id for one in [*here.findings, *here.weak_behind]]
        return next((one for one in ids if one in self._loaded.known), "")

    @property
    def code(self) -> str:
        path, line = self._line
        return f"{path}:{line}" if path and not self._folder else ""

    @property
    def _line(self) -> tuple[str, int]:
        """The absolute path, and the line of the new version at the cursor or next to it."""
        if not (self._loaded and self.list.key):
            return "", 0
        at, row = self.hunks.position
        hunk = self._loaded.review.hunks[at]
        later = (one.number for one in hunk.lines[row - 1 :] if row and one.mark != "-")
        return os.path.join(self._loaded.root, hunk.path), next(later, hunk.line)

    def go(self, place: Place) -> None:
        self._rev, self._folder = split_review(place.subject)
        self._loaded, self._column = None, 0
        self.list.show([message("Reading the change…")])
        self._notice("The reasons for each hunk are shown here.")
        super().go(place)

    def reload(self) -> None:
        self._title("")
        self._reviews.request(partial(_load, self.workspace, self._rev, self._folder))

    def project_changed(self, before: ProjectState) -> None:
        now = self.monitor.state
        if (before.key, before.commit, before.checks) != (now.key, now.commit, now.checks):
            self.reload()

    async def settled(self) -> None:
        await self._reviews.settled()

    def _title(self, summary: str) -> None:
        if summary or not self._loaded:
            parts = [os.path.basename(self._folder), _described(self._rev)]
            self.list.border_title = Content(printable(" · ".join(filter(None, parts))))
            self.list.border_subtitle = Content(summary) if summary else None

    def _show(self, loaded: _Loaded) -> None:
        if loaded == self._loaded:
            return
        before, self._loaded, self._read = self._loaded, loaded, -1
        self.hunks.show_review(
            loaded.review, self.wanted_row, in_place=before is not None, column=self._column
        )
        self._title(wording.summary(loaded.review))
        self._read_hunk()
        if not loaded.review.hunks:
            self._notice(f"Press {keys.key('diff')} to review a branch, a commit or a range.")

    def _failed(self, error: str) -> None:
        self._loaded = None
        self._title("")
        self.list.show([message(error, "bad")])
        self._notice(f"Press {keys.key('diff')} to review another change.")

    def _notice(self, text: str) -> None:
        self.reader.open("", partial(notice, "Reasons", text, style="muted"))

    @on(RowList.Moved)
    def _read_hunk(self) -> None:
        hunk = self.hunks.position[0]
        if self._loaded and self.list.key and hunk != self._read:
            self._read = hunk
            review, _, known = self._loaded
            self.reader.open(f"{self._rev}:{hunk}", partial(hunk_page, review, hunk, known))

    @on(RowList.Chosen)
    def _chosen(self) -> None:
        self.give_focus(self.reader)

    def action_hunk(self, step: int) -> None:
        hunk = self.hunks.position[0] + step
        if self._loaded and 0 <= hunk < len(self._loaded.review.hunks):
            self.hunks.go_to(hunk)

    def action_linked(self, step: int) -> None:
        here = self.hunks.position[0]
        linked = self._loaded.review.hunks_with_records if self._loaded else []
        if further := [one for one in linked[::step] if (one - here) * step > 0]:
            self.hunks.go_to(further[0])
        else:
            self.tell(f"No {'later' if step > 0 else 'earlier'} hunk has a record or a revert.")

    def action_pan(self, step: int) -> None:
        self._column = max(0, min(self._column + step * _PAN, MAX_COLUMNS))
        if self._loaded:
            review = self._loaded.review
            self.hunks.show_review(review, self.list.key, in_place=True, column=self._column)

    def action_compare(self) -> None:
        folder = self._folder or self.workspace.project.root

        async def submit(text: str) -> str:
            if not (error := await error_of(partial(revision_ends, folder, text.strip() or None))):
                self.post_message(Go(review_place(text.strip(), self._folder)))
            return error

        self.app.push_screen(PromptDialog("Review which change?", _REVISIONS, submit))

    def action_edit(self) -> None:
        path, line = self._line
        if os.path.isfile(path):
            self.desktop.edit_file(path, line)
        else:
            self.tell("This file is not in the working tree.")


def _load(own: Workspace, rev: str, folder: str) -> _Loaded:
    with contextlib.closing(Workspace(folder)) if folder else contextlib.nullcontext(own) as source:
        review, root = review_change(source, Change(rev or None)), source.project.root
    hits = [one.hit for one in review.with_others().findings]
    ids = [hit.id for hit in [*hits, *(one.hit for one in review.records)]]
    return _Loaded(review, root, frozenset(own.index.hits(ids)))


def _described(rev: str) -> str:
    if ".." in rev or rev.endswith("^!"):
        return f"Changes in {rev}"
    return f"Changes since {rev}" if rev else "Uncommitted changes"
