"""What the commands that edit the user's files share: show the diff, then ask."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from ..core.features.records.plan import finish_interrupted
from ..core.project.edits import Edit
from ..core.project.loading import load_project
from ..core.system.errors import Refused
from .arguments import option
from .command import Command
from .reply import Block, Reply

_Result = TypeVar("_Result")


class EditingCommand(Command[_Result]):
    """A command that changes the user's files only after they agreed."""

    DETAILS = "It shows the changes and asks. Without a terminal, it writes only with --yes."
    WRITES = True

    yes: bool = option("write without asking", exclusive="answer")
    dry_run: bool = option("only show the changes", exclusive="answer")

    @property
    def _may_ask(self) -> bool:
        return self.context.can_ask and not (self.context.as_json or self.dry_run)

    def prepare(self) -> None:
        """Finishes a write that was interrupted, unless this call only shows its changes."""
        if self.yes or self._may_ask:
            finish_interrupted(load_project(self.context.folder))

    def diff_lines(self, edits: Sequence[Edit], around: int) -> Iterator[str]:
        for edit in edits:
            yield f"{edit.action} {self.context.local_path(edit.path)}"
            yield from [*map(Block, edit.diff(around)), ""]

    def preview(self, lines: Iterable[str], notes: Sequence[str]) -> None:
        self.context.show(Reply(() if self.context.as_json else lines, notes=notes))

    def is_agreed(self) -> bool:
        if self._may_ask and not self.yes and not self.context.agrees("Make these changes?"):
            raise Refused("nothing was changed")
        return self.yes or self._may_ask

    @property
    def unwritten_note(self) -> str:
        advice = "use --yes instead" if self.dry_run else "add --yes"
        return f"nothing was written; {advice} to make these changes"


def edits_json(edits: Sequence[Edit], around: int) -> list[dict[str, str]]:
    return [{"path": e.path, "action": e.action, "diff": "\n".join(e.diff(around))} for e in edits]
