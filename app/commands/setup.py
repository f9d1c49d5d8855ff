"""`ktw setup`: telling a repository's agents about ktw."""

from typing import NamedTuple

from ..core.agents.table import AGENT_NAMES
from ..core.system.text import counted
from ..core.tools.setup import setup
from ..core.tools.setup.setup import SetupPlan
from .arguments import option
from .editing import EditingCommand, edits_json
from .reply import Reply

# The user's own lines around a change may hold a key.
_LINES_AROUND = 0


class SetupResult(NamedTuple):
    """What setup would change, and whether it did."""

    plan: SetupPlan
    is_written: bool


class Setup(EditingCommand[SetupResult]):
    """Adds a block of instructions and the MCP server to each agent's files, or removes them."""

    DETAILS = f"It adds instructions and the MCP server to their files.\n{EditingCommand.DETAILS}"

    agent: str | None = option("only this agent (default: all)", choices=AGENT_NAMES)
    undo: bool = option("remove what setup added")

    def run(self) -> SetupResult:
        self.prepare()
        root = self.context.root
        plan = (setup.plan_undo if self.undo else setup.plan_setup)(root, self._agents)
        self.preview(self.diff_lines(plan.edits, _LINES_AROUND), plan.notes)
        if is_written := bool(plan.edits) and self.is_agreed():
            setup.apply(root, plan.edits)
        return SetupResult(plan, is_written)

    @property
    def _agents(self) -> list[str]:
        return [self.agent] if self.agent else [*AGENT_NAMES]

    def reply(self, result: SetupResult) -> Reply:
        (edits, notes), is_written = result
        next_steps = () if self.undo else setup.next_steps(self._agents)
        done = "; ".join([f"changed {counted(len(edits), 'file')}", *next_steps])
        unchanged = "nothing to undo" if self.undo else "already set up; nothing to change"
        return Reply(
            [done] * is_written if edits else [unchanged],
            lambda: {
                "root": self.context.root,
                "written": is_written,
                "changes": edits_json(edits, _LINES_AROUND),
                "notes": notes,
            },
            text_notes=[self.unwritten_note] * bool(edits and not is_written),
        )
