"""`ktw entry merge` and the merge driver: joining two branches' records, entry by entry."""

from ...core.features.records.merging.driver import merge_files
from ...core.features.records.merging.mending import conflict_note, plan_merge
from ...core.features.records.plan import RecordPlan
from ...core.index.workspace import Workspace
from ...core.system import files
from ...core.system.errors import BadInput
from ...core.system.git.merging import MARKER_SIZE
from ..arguments import FILES, option, positional
from ..command import Command
from ..reply import Reply
from .writing import RecordCommand, RecordResult

# Not 1 or 2, on which the driver's command line falls back to git's own merge.
_CONFLICTS_LEFT = 3


class MergeEntries(RecordCommand):
    """Mends the conflicts that git left in topic files and the index."""

    NEXT_STEP = "`git status` says what is left to do"

    paths: list[str] = positional(
        "only these files (default: all with a conflict)", metavar="FILE", complete=FILES
    )

    def plan(self, workspace: Workspace) -> RecordPlan:
        paths = [workspace.path_from_root(path) for path in self.paths]
        change, self._left = plan_merge(workspace.project, paths)
        return change

    def reply(self, result: RecordResult) -> Reply:
        reply, left = super().reply(result), [one._asdict() for one in self._left]
        common = reply.json or dict
        return reply._replace(json=lambda: {**common(), "conflicts": left}, code=int(bool(left)))


class MergeFile(Command[list[str]]):
    """The merge driver, which git runs with three versions of one file."""

    DETAILS = (
        "`ktw setup` tells git to run it. It exits 0 if the merge is clean, and "
        f"{_CONFLICTS_LEFT} if it left conflicts."
    )
    WRITES = True

    base: str = positional("the file with the common version", complete=FILES)
    ours: str = positional("the file with our version, which the result replaces", complete=FILES)
    theirs: str = positional("the file with their version", complete=FILES)
    path: str = positional("the path of the file in the repository", complete=FILES)
    marker_size: int = option("the length of a conflict marker", default=MARKER_SIZE)

    def run(self) -> list[str]:
        base, ours, theirs = map(self.context.given_path, (self.base, self.ours, self.theirs))
        try:
            return merge_files(self.path, base, ours, theirs, self.marker_size)
        except files.Unreadable as error:
            raise BadInput(f"{self.path}: {error}") from None

    def reply(self, result: list[str]) -> Reply:
        notes = [conflict_note(self.path, title) for title in result]
        return Reply(notes=notes, code=_CONFLICTS_LEFT * bool(result))
