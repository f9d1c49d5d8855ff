"""`ktw setup`: telling a repository's agents and git about ktw."""

from typing import NamedTuple

from ..core.agents.table import AGENT_NAMES, agents_used_in
from ..core.features.hooks import refreshing
from ..core.project.loading import load_project
from ..core.system.errors import BadInput
from ..core.system.text import counted
from ..core.tools.setup import merge_driver, setup
from ..core.tools.setup.merge_driver import DriverPlan
from ..core.tools.setup.setup import SetupPlan
from .arguments import option
from .editing import EditingCommand, edits_json
from .reply import Reply

# The user's own lines around a change may hold a key.
_HOOKS_SECONDS = 10
_LINES_AROUND = 0


class SetupResult(NamedTuple):
    """What setup would change, and whether it did."""

    plan: SetupPlan
    config: str | None
    """The change to the merge driver in git's config."""
    is_written: bool


class Setup(EditingCommand[SetupResult]):
    """Adds instructions, the MCP server, hooks and the merge driver, or removes them."""

    DETAILS = (
        "It adds instructions, the MCP server and hooks to the agents' files, and a merge driver "
        f"for topic files to git.\n{EditingCommand.DETAILS}"
    )

    agent: str | None = option(
        "only this agent (default: Claude Code, Codex, and Gemini CLI if you use it)",
        choices=AGENT_NAMES,
        exclusive="part",
    )
    merge_driver: bool = option("only the merge driver", exclusive="part")
    no_merge_driver: bool = option("only the agents", exclusive="part")
    no_hooks: bool = option("leave out the hooks", exclusive="hooks")
    undo: bool = option("remove what setup added", exclusive="hooks")

    def run(self) -> SetupResult:
        self.prepare()
        root, plan = self.context.root, SetupPlan([], [])
        if self._agents and self.undo:
            plan = setup.plan_undo(root, self._agents)
        elif self._agents:
            plan = setup.plan_setup(root, self._agents, with_hooks=not self.no_hooks)
        edits, config, notes = self._driver()
        plan = SetupPlan([*plan.edits, *edits], [*plan.notes, *notes])
        lines = [*self.diff_lines(plan.edits, _LINES_AROUND)]
        if config:
            sign = "+" if config == merge_driver.ADD else "-"
            setting = f"{sign}{merge_driver.KEY} = {merge_driver.COMMAND}"
            lines += ["change this clone's git config", setting, ""]
        self.preview(lines, plan.notes)
        if is_written := bool(lines) and self.is_agreed():
            setup.apply(root, plan.edits)
            if config:
                merge_driver.configure(root, config)
        if (is_written or not lines) and self._agents and not (self.undo or self.no_hooks):
            refreshing.prepare(root, _HOOKS_SECONDS)
        return SetupResult(plan, config, is_written)

    @property
    def _agents(self) -> list[str]:
        if self.agent or self.merge_driver:
            return [self.agent] if self.agent else []
        return [*AGENT_NAMES] if self.undo else agents_used_in(self.context.root)

    def _driver(self) -> DriverPlan:
        if self.agent or self.no_merge_driver:
            return DriverPlan()
        project = load_project(self.context.folder)
        if self.merge_driver and not self.undo and not merge_driver.applies_to(project):
            raise BadInput("there are no topic files in git to merge; run `ktw init` first")
        return merge_driver.plan_driver(project, undo=self.undo)

    def reply(self, result: SetupResult) -> Reply:
        (edits, notes), config, is_written = result
        next_steps = () if self.undo else setup.next_steps(self._agents)
        changed = [counted(len(edits), "file")] * bool(edits) + ["git's config"] * bool(config)
        done = "; ".join([f"changed {' and '.join(changed)}", *next_steps])
        unchanged = "nothing to undo" if self.undo else "already set up; nothing to change"
        return Reply(
            [done] * is_written if changed else [unchanged],
            lambda: {
                "root": self.context.root,
                "written": is_written,
                "changes": edits_json(edits, _LINES_AROUND),
                "merge_driver": config,
                "notes": notes,
            },
            text_notes=[self.unwritten_note] * bool(changed and not is_written),
        )
