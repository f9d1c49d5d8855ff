"""The tools of `ktw mcp`. Each prints through its command's own code, and that is collected.

Every session pays for the descriptions, so they are short. A command is imported when it is first
called, as an agent waits for the server to start.
"""

import json
import os
from typing import Annotated, Any, Literal

from pydantic import Field

from ..core.agents.models import Thinking, Tier
from ..core.agents.table import AgentId
from ..core.features.graph.queries import neighbourhood_of
from ..core.index.workspace import Workspace
from ..core.system.errors import BadInput
from .mcp_calls import Tool

_HITS = 10

_Count = Annotated[int, Field(ge=0, lt=10**9)]


class Find(Tool):
    DESCRIPTION = (
        "Search records, docs, comments and commits for reasons. A question or words; also "
        '"phrase", -word, type: status: topic: path: author: since:'
    )
    query: str
    n: _Count = _HITS

    def run(self, workspace: Workspace) -> None:
        from .find import report

        results = workspace.find(self.query, limit=self.n, rank=workspace.default_rank)
        report(workspace, results, as_json=False)


class Show(Tool):
    DESCRIPTION = "Entries in full, by id."
    ids: list[str] = Field(min_length=1, max_length=1_000)

    def run(self, workspace: Workspace) -> None:
        from . import show

        details, failures = show.look_up(workspace, self.ids)
        if not details:
            raise failures[0]
        show.report(workspace, [(one, None) for one in details], failures)


class Graph(Tool):
    DESCRIPTION = "What an entry cites or replaced (up), and what cites or replaces it (down)."
    id: str
    direction: Literal["up", "down"] | None = None
    depth: _Count | None = None
    n: _Count | None = None

    def run(self, workspace: Workspace) -> None:
        from ..core.features.graph.graph import BOTH
        from ..core.features.graph.graph_lines import TEXT_LINKS
        from . import graph

        directions = [self.direction] if self.direction else BOTH
        limit = TEXT_LINKS if self.n is None else self.n
        found = neighbourhood_of(
            workspace, self.id, directions=directions, depth=self.depth, limit=limit
        )
        graph.report(workspace, found)


class Why(Tool):
    DESCRIPTION = (
        "Reasons for a target, or targets: PATH, PATH:LINE or a symbol. Or give diff, a revision "
        "such as HEAD, for the constraints that changes since then touch."
    )
    target: str | list[str] | None = None
    targets: list[str] | None = None
    diff: str | None = None
    n: _Count | None = None

    def run(self, workspace: Workspace) -> None:
        from ..core.features.why.changes import why_diff
        from ..core.features.why.why import why
        from .why_formats import report

        given = [self.target] if isinstance(self.target, str) else self.target or []
        targets = [one for one in (*given, *(self.targets or [])) if one]
        if bool(targets) == bool(self.diff):
            raise BadInput("give either target or diff")
        found = why(workspace, *targets) if targets else why_diff(workspace, self.diff)
        limit = _HITS if self.n is None and targets else self.n
        report(workspace, found, limit, is_diff=not targets)


class Gate(Tool):
    DESCRIPTION = "Test a move to another phase of work. State the move, and what is in place."
    text: str

    def run(self, workspace: Workspace) -> None:
        from ..core.features.gate.rulebook import Rulebook
        from .gate import judge

        if not self.text.strip():
            raise BadInput("the text is empty; state the move in plain words")
        judge(Rulebook(workspace.project.root, here=workspace.path_from_root(".")), self.text)


class Check(Tool):
    DESCRIPTION = "Whether an approach, in a few words, was already ruled out."
    text: str
    topic: str | None = None

    def run(self, workspace: Workspace) -> None:
        from ..core.features.handoffs.archive import Archive
        from .handoff import report_check

        report_check(Archive(workspace), self.text, self.topic)


class Brief(Tool):
    DESCRIPTION = "A topic's last handoff, dead ends and best entries, within a budget of tokens."
    topic: str
    budget: _Count | None = None

    def run(self, workspace: Workspace) -> None:
        from ..core.features.handoffs.archive import Archive
        from ..core.features.handoffs.brief import DEFAULT_BUDGET
        from .handoff import report_brief

        budget = DEFAULT_BUDGET if self.budget is None else self.budget
        report_brief(Archive(workspace), self.topic, budget)


class HandoffAdd(Tool):
    DESCRIPTION = (
        "Record a handoff. payload: status (done|blocked|partial), goal, current_state, "
        "next_step, ruled_out [{approach, reason}], and any fields the project adds."
    )
    topic: str
    payload: dict[str, Any]
    task: str | None = None

    def run(self, workspace: Workspace) -> None:
        from ..core.features.handoffs.archive import Archive
        from ..core.features.handoffs.writing import HandoffLabels
        from ..core.system.payloads import parse_object
        from .handoff_writes import write_and_report

        payload = parse_object(json.dumps(self.payload), "payload")
        write_and_report(Archive(workspace), payload, HandoffLabels(self.topic, task=self.task))


class ProposePin(Tool):
    DESCRIPTION = "Propose an agent, model or thinking level for a topic. The operator decides."
    topic: str
    framework: AgentId | None = None
    model: str | None = None
    tier: Tier | None = None
    thinking: Thinking | None = None

    def run(self, workspace: Workspace) -> None:
        from ..core.features.profiles.authority import Caller
        from ..core.features.profiles.desk import ProfileController
        from ..core.model.labels import topic_name
        from .profile_pins import named_change, propose_and_report

        desk = ProfileController(workspace.project.root)
        here = workspace.project.absolute(workspace.path_from_root("."))
        topic = desk.topic_meant(topic_name(self.topic), here)
        agent = Caller(os.getuid(), has_terminal=False, is_managed=True)
        change = named_change(desk, topic, "propose", self.model_dump(), prefix="")
        propose_and_report(desk, agent, topic, change)


TOOLS: dict[str, type[Tool]] = {
    "find": Find,
    "show": Show,
    "graph": Graph,
    "why": Why,
    "gate": Gate,
    "check": Check,
    "brief": Brief,
    "handoff_add": HandoffAdd,
    "propose_pin": ProposePin,
}
