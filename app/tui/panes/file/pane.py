"""The file view: code beside its reasons, and a way back through each line's history."""

from functools import partial
from typing import NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.content import Content

from ....core.features.why.annotation import EarlierLine, LineBlock, annotate, open_code, step_back
from ....core.features.why.code import Code
from ....core.system.text import printable
from ....widgets.row_list import RowList
from ....widgets.styled_text import Span
from ...common.jobs import DebouncedWorker
from ...common.places import Place, file_place
from ...monitors.project import ProjectState
from ...pages.highlighting import highlighted, plain, text_lines
from ...pages.page import notice
from ...pages.reader import Reader
from ..pane import Go, Pane, PaneServices
from .code_list import CodeList
from .pages import block_page
from .spec import SPEC

# Each page costs a few calls of git, so a held key passes over blocks without asking.
_MOVE_DELAY = 0.12
_MAX_VISITED = 8
_WAITING = "Looking for the reasons of these lines…"


class _Opened(NamedTuple):
    code: Code
    lines: list[str]


class FilePane(Pane):
    """A file beside its reasons.

    The subject of its place is `COMMIT:PATH`, with no commit for the working tree.
    """

    SPEC = SPEC

    def __init__(self, services: PaneServices) -> None:
        self.code_list = CodeList()
        super().__init__(services, self.code_list)
        self.reader = Reader()
        self._subject, self._wanted = "", 1
        self._code: Code | None = None
        self._is_stale = True
        """Whether the reasons may have changed, even if the code has not."""
        self._read: LineBlock | None = None
        self._visited: dict[Code, list[LineBlock]] = {}
        """So that going back shows the reasons at once."""
        self._files = DebouncedWorker(self, "file", self._opened, self._failed)
        self._colours = DebouncedWorker[list[list[Span]]](
            self, "colours", self.code_list.show_colours, self.warn
        )
        self._annotations = DebouncedWorker(
            self, "annotation", self._annotated, self._not_annotated
        )
        self._steps = DebouncedWorker(self, "step", self._stepped, self.tell)

    def compose(self) -> ComposeResult:
        yield self.list
        yield self.reader

    @property
    def place(self) -> Place:
        return Place("file", self._subject, str(self._line))

    @property
    def entry(self) -> str:
        block = self.code_list.block_at(self._line)
        return block.reason.id if block and block.reason else ""

    @property
    def code(self) -> str:
        if not self._code:
            return ""
        path = self.workspace.project.absolute(self._code.path)
        return path if self._code.commit else f"{path}:{self._line}"

    @property
    def _line(self) -> int:
        return self.code_list.line if self._code else self._wanted

    def go(self, place: Place) -> None:
        self._wanted = int(place.row) if place.row.isdecimal() else 1
        self._subject, self._code = place.subject, None
        self._drop_work()
        self.reload()

    def reload(self) -> None:
        self._is_stale = True
        self._read_file()

    def _read_file(self) -> None:
        commit, _, path = self._subject.partition(":")

        def read() -> _Opened:
            code = open_code(self.workspace, path, commit)
            return _Opened(code, text_lines(code.data))

        self._files.request(read)

    def project_changed(self, before: ProjectState) -> None:
        now = self.monitor.state
        if (before.key, before.commit) != (now.key, now.commit):
            self.reload()
        elif before.checks != now.checks:
            self._read_file()

    async def settled(self) -> None:
        await self._steps.settled()
        await self._files.settled()

    def _drop_work(self) -> None:
        for work in (self._colours, self._annotations, self._steps):
            work.cancel()

    def _opened(self, opened: _Opened) -> None:
        (code, lines), before = opened, self._code
        if code == before and not self._is_stale:
            return
        self._is_stale = False
        if code != before:
            self.code_list.show_code(plain(lines), self._line, in_place=before is not None)
            self._colours.request(partial(highlighted, lines, code.path))
        if before is None:
            self._notice(_WAITING)
            self.list.border_subtitle = None
        self._code = code
        version = f" as of {code.commit[:8]}" * bool(code.commit)
        self.list.border_title = Content(
            printable(code.path + version + " · each line's reason, author and age")
        )
        self._read = None
        if known := self._visited.get(code):
            self.code_list.show_blocks(known)
            self._read_block(after=0.0)
        self._annotate(is_quick=not known)

    def _annotate(self, *, is_quick: bool) -> None:
        if code := self._code:
            self._annotations.request(
                lambda: (annotate(self.workspace, code, is_quick=is_quick), is_quick)
            )

    def _annotated(self, result: tuple[list[LineBlock], bool]) -> None:
        blocks, is_quick = result
        self.code_list.show_blocks(blocks)
        self._remember(blocks)
        self._read_block(after=0.0)
        if is_quick:
            self._annotate(is_quick=False)

    def _remember(self, blocks: list[LineBlock]) -> None:
        if self._code:
            self._visited = dict([*self._visited.items(), (self._code, blocks)][-_MAX_VISITED:])

    def _failed(self, error: str) -> None:
        self._wanted, self._code = self._line, None
        self._drop_work()
        self.code_list.show_code([], 0, in_place=False)
        self.list.border_title = Content(printable(self._subject.partition(":")[2]))
        self._not_annotated(error)

    def _not_annotated(self, error: str) -> None:
        self._notice(error, "bad")

    def _notice(self, text: str, style: str = "muted") -> None:
        self.reader.open("", partial(notice, "Reasons", text, style=style))

    @on(RowList.Moved)
    def _moved(self) -> None:
        self._read_block(after=_MOVE_DELAY)

    def _read_block(self, *, after: float) -> None:
        block = self.code_list.block_at(self._line)
        if self._code and block and block != self._read:
            self._read = block
            page = partial(
                block_page, self.workspace, self._code, block.first, block.last, self.entry
            )
            self.reader.open(f"{self._subject}:{block.first}", page, after=after)
            said = f"commit {block.commit[:8]} by {block.blamed.author}" if block.blamed else ""
            self.list.border_subtitle = Content(printable(said)) if said else None

    @on(RowList.Chosen)
    def _chosen(self) -> None:
        self.give_focus(self.reader)

    def action_block(self, step: int) -> None:
        line = self._line
        block = self.code_list.block_at(line)
        other = block and self.code_list.block_at(block.last + 1 if step > 0 else line - 1)
        if other:
            self.list.action_move(other.first - line)

    def action_pan(self, step: int) -> None:
        self.code_list.pan(step)

    def action_earlier(self) -> None:
        if self._code:
            self._steps.request(partial(step_back, self.workspace, self._code, self._line))

    def _stepped(self, earlier: EarlierLine) -> None:
        if self.display:
            self.post_message(Go(file_place(earlier.path, earlier.line, earlier.commit)))

    def action_edit(self) -> None:
        if self._code and not self._code.commit:
            self.desktop.edit_file(self._code.path, self._line)
        else:
            self.tell("This is an old version of the file. Go back to edit the current one.")
