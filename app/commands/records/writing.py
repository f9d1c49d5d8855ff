"""The base of the commands that change records, and `ktw init`."""

from typing import NamedTuple

from ...core.features.records.init import plan_init
from ...core.features.records.plan import CONTEXT_LINES, RecordPlan
from ...core.index.workspace import Workspace
from ...core.project.edits import Stale
from ...core.system.text import counted
from ..arguments import FOLDERS, option
from ..editing import EditingCommand, edits_json
from ..formats import hit_json
from ..reply import Reply

# Each try that fails means that another writer succeeded.
_MAX_TRIES = 50


class RecordResult(NamedTuple):
    """A planned change to the records, and whether it was written."""

    plan: RecordPlan
    is_written: bool


class RecordCommand(EditingCommand[RecordResult]):
    """Plans a change to the records, shows its diff, and writes it if the user agrees."""

    NEXT_STEP = ""

    def plan(self, workspace: Workspace) -> RecordPlan:
        raise NotImplementedError

    def run(self) -> RecordResult:
        self.prepare()
        plan = self._write_at_once() if self.yes else self.plan(self.context.workspace)
        diff = [plan.summary, "", *self.diff_lines(plan.edits, CONTEXT_LINES)]
        self.preview(diff if plan.edits else [], plan.notes)
        is_written = bool(plan.edits) and self.is_agreed()
        if is_written and not self.yes:
            plan.write()
        return RecordResult(plan, is_written)

    def _write_at_once(self) -> RecordPlan:
        """Nobody has seen the diff yet, so if another writer comes first it is planned again."""
        tries = 1
        while True:
            try:
                plan = self.plan(self.context.workspace)
                plan.write()
            except Stale:
                if (tries := tries + 1) > _MAX_TRIES:
                    raise
                self.context.workspace.refresh()
            else:
                return plan

    def reply(self, result: RecordResult) -> Reply:
        plan, is_written = result
        next_step = self.NEXT_STEP or f"the entry is {plan.entry}"
        done = f"changed {counted(len(plan.edits), 'file')}; {next_step}"
        return Reply(
            [done] * is_written if plan.edits else [f"{plan.summary}; nothing to change"],
            lambda: {
                "root": plan.root,
                "written": is_written,
                "entry": plan.entry or None,
                "changes": edits_json(plan.edits, CONTEXT_LINES),
                "notes": plan.notes,
                "similar": [*map(hit_json, plan.similar.entries)],
                "similar_topics": plan.similar.topics,
            },
            text_notes=[self.unwritten_note] * bool(plan.edits and not is_written),
        )


class Init(RecordCommand):
    """Creates the folder for records, and the config file that names it."""

    NEXT_STEP = "add an entry with `ktw entry new`, and tell agents with `ktw setup`"

    folder: str = option(
        "the folder for records, relative to the root (default: context)",
        flag="--context",
        metavar="DIR",
        complete=FOLDERS,
    )

    def plan(self, workspace: Workspace) -> RecordPlan:
        return plan_init(workspace, self.folder)
