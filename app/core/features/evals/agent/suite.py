"""Search by agent: a coding agent answers each question, without `ktw`, with it, and with hooks."""

import contextlib
import json
import os
import random
import shutil
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ....agents.agent import Agent
from ....agents.levels import Thinking
from ....agents.models import can_run
from ....agents.runs import EvalFolders, EvalRequest, HeadlessResult
from ....agents.table import AgentName, all_agents, get_agent
from ....index.workspace import Workspace
from ....llm.vendors import host_of
from ....model.usage import UNFINISHED
from ....system import processes
from ....system.errors import BadInput, KtwError, ModelFailed
from ....system.masking import Masker
from ....system.text import counted, shorten
from ...hooks.history import read_told
from ...profiles.profile import ModelName
from ..samples import Item
from ..search.freezing import freeze_questions, load_frozen
from ..search.grading import grade
from ..search.questions import QUESTIONS_HELP, SearchQuestion
from ..search.snapshot import copy_project, open_copy
from ..settings import RunSettings, setting
from ..storage.manifest import ModelLoad
from ..suite import Attempt, EvalCase, RunPlan, Suite, digest
from .code import copy_code
from .folders import agent_folders, remove_setup_blocks
from .prompt import names_in, prompt_for

WITHOUT_KTW, WITH_HOOKS = "without-ktw", "with-hooks"
CELLS = (WITHOUT_KTW, "with-ktw")
_EXACT, _LIST_RECALL = "exact@1", "list recall"
_TOKENS = ("input tokens", "cache read tokens", "cache write tokens", "output tokens")
_DATA, _CHOSEN = "data", "agent.json"
_SHOWN = 50
# An agent decides for itself how often it searches, and sends its instructions each time.
_ASSUMED_LOAD = {"requests": 4, "input_tokens": 60_000, "output_tokens": 1_000}


class AgentSettings(RunSettings):
    """The settings of `ktw eval agent`."""

    questions: Path | None = setting(QUESTIONS_HELP, "FILE")
    agent: AgentName | None = setting("the agent to measure (default: the first on PATH)")
    model: ModelName | None = setting("its model (default: the agent's default)", "NAME")
    thinking: Thinking = setting("how long the model may think", default="medium")
    limit: int | None = setting("ask at most this many questions, chosen at random", "N", ge=1)
    max_turns: int | None = setting("fail a sample after N turns (claude only)", "N", ge=1)
    hooks: bool = setting("add the variant with-hooks; all then get the code too", default=False)

    def chosen_cells(self) -> tuple[str, ...]:
        return (*CELLS, WITH_HOOKS) if self.hooks else CELLS

    def prompt(self, cell: str, question: str = "") -> str:
        return prompt_for(question, has_ktw=cell != WITHOUT_KTW, has_code=self.hooks)


class _Chosen(NamedTuple):
    """The plan's choices, saved so that a resumed run uses the same ones."""

    agent: str
    model: str
    effort: str
    questions: list[str]


class AgentSuite(Suite[AgentSettings]):
    """The eval in which an agent answers each question without `ktw` and with it."""

    SETTINGS = AgentSettings

    def __init__(self, settings: AgentSettings, inputs: Path) -> None:
        super().__init__(settings, inputs)
        self._chosen = _Chosen(*json.loads((inputs / _CHOSEN).read_bytes()))
        frozen = {one.id: one for one in load_frozen(inputs)}
        self._questions = {name: frozen[name] for name in self._chosen.questions}
        self._grace = min(settings.timeout / 10, 3)
        self._entries = open_copy(inputs / _DATA, inputs / "cache")

    @classmethod
    def plan(cls, settings: AgentSettings, workspace: Workspace, inputs: Path) -> RunPlan:
        agent = _agent_for(settings)
        model = settings.model or agent.default_model
        url, effort = agent.eval_base_url(_home(agent)), agent.effort(model, settings.thinking)
        with workspace.held():
            each = 1 if settings.limit else len(CELLS) * settings.repeats
            frozen = freeze_questions(
                settings.questions, workspace, inputs, settings.seed, each, records_only=True
            )
            data = copy_project(workspace, inputs / _DATA)
        remove_setup_blocks(inputs / _DATA)
        hashes, cells = {"project": data, "questions": frozen.hash}, settings.chosen_cells()
        if settings.hooks:
            hashes["code"] = copy_code(workspace.project, inputs / _DATA, settings.questions)
        names = [one.id for one in frozen.questions]
        notes = [f"The agent is {agent.name}, with {model} at effort {effort or 'none'}."]
        notes += frozen.notes
        if settings.limit and settings.limit < len(names):
            notes.append(f"The seed chose {settings.limit:,} of {counted(len(names), 'question')}.")
            names = random.Random(settings.seed).sample(names, settings.limit)
        if url:
            notes.append(
                f"The agent is pointed at another base URL ({host_of(url) or 'no host'}): "
                f"these figures describe whatever answers there, which need not be {model}."
            )
        (inputs / _CHOSEN).write_text(json.dumps(_Chosen(agent.name, model, effort, names)))
        return RunPlan(
            title=f"Search by {agent.name} ({model})",
            cells=cells,
            cases=len(cells) * len(names),
            data=hashes,
            prompts={cell: digest(settings.prompt(cell)) for cell in cells},
            notes=notes,
            unpriced=[] if agent.reports_cost else [model],
            models={"model": digest(json.dumps([agent.name, model, host_of(url)]))},
            loads=[ModelLoad(model=model, role="answers", **_ASSUMED_LOAD)],
        )

    def cases(self) -> list[EvalCase]:
        return [
            EvalCase(one.id, cell, one.kind, one.question, one.expected_items(), _rates_of(one))
            for cell in self.settings.chosen_cells()
            for one in self._questions.values()
        ]

    def prepare(self, cell: str) -> Mapping[str, float]:
        self._entries.refresh()
        return {}

    def run(self, case: EvalCase, attempt: Attempt) -> bool:
        question, seconds = self._questions[case.id], self.settings.timeout
        # Ahead of the engine's time-out, which would not wait for the stream and its cost.
        deadline = time.monotonic() + seconds - 2 * self._grace
        prompt = self.settings.prompt(case.cell, Masker().text(question.question))
        given = {"has_ktw": case.cell != WITHOUT_KTW, "has_hooks": case.cell == WITH_HOOKS}
        with agent_folders(self.inputs / _DATA, seconds=seconds, **given) as place:
            result = self._ask(prompt, place, deadline, attempt)
        if result.answer is None:
            attempt.detail.answer = result.failure
            return False
        attempt.detail.answer = shorten(Masker().text(result.answer), 2_000)
        hits = [
            self._item(name.removeprefix(f"{place.start}/")) for name in names_in(result.answer)
        ]
        graded = grade(question, [hit.entry for hit in hits])
        for hit, is_right in zip(hits, graded.is_right, strict=True):
            hit.is_right = is_right
        attempt.detail.hits = hits[:_SHOWN]
        attempt.rates[_EXACT] = float(graded.is_first_right)
        if not question.is_list:
            return graded.is_first_right
        # Without a cutoff, naming every entry of the project would be a perfect answer.
        attempt.rates[_LIST_RECALL] = graded.recall_at(max(10, 2 * graded.wanted))
        return attempt.rates[_LIST_RECALL] == 1

    def _ask(
        self, prompt: str, place: EvalFolders, deadline: float, attempt: Attempt
    ) -> HeadlessResult:
        """Raises unless the agent answered, or used up its turns."""
        name, model, effort, _ = self._chosen
        agent = get_agent(name)
        request = EvalRequest(model, effort, self.settings.max_turns, prompt, _home(agent), place)
        arguments, variables, stdin = agent.evaluate(request)
        started = time.monotonic()
        try:
            done = processes.run(
                [_installed(agent), *arguments],
                deadline - started,
                {**place.environment, **variables},
                stdin=stdin,
                folder=str(place.start),
                grace=self._grace,
                scratch=str(place.folder),
                until=agent.stop_line,
            )
            overdue, crash = "", f"exit code {done.code}: {done.stderr.strip()}"
        except subprocess.TimeoutExpired as late:
            done = processes.ProcessResult(-1, (late.output or b"").decode(errors="replace"), "")
            overdue = crash = f"no answer within {self.settings.timeout:g} seconds"
        elapsed, result = time.monotonic() - started, agent.finish_eval(done, request)
        attempt.transcript = f"### prompt\n{prompt}\n### {name}\n{done.output}"
        if place.hook_program:
            told = read_told(str(place.start))
            attempt.amounts["hook answers"] = len(told)
            attempt.transcript += "".join(f"\n### hook\n{one.text}" for one in told)
        attempt.spend(model, result.usage)
        attempt.amounts.update(_amounts(result), seconds=elapsed)
        attempt.detail.calls = [shorten(Masker().text(call), 200) for call in result.calls[:_SHOWN]]
        if result.unfinished:
            raise ModelFailed(f"{name} failed: {UNFINISHED[result.unfinished]} ({result.failure})")
        if result.fallback:
            raise ModelFailed(f"{name} failed: {result.fallback} answered in place of {model}")
        if overdue or (result.answer is None and not result.is_out_of_turns):
            cause = shorten(Masker().text(overdue or result.failure or crash), 400)
            raise ModelFailed(f"{name} failed: {cause}")
        return result

    def _item(self, name: str) -> Item:
        with contextlib.suppress(KtwError):
            hit = self._entries.entry(name).hit
            return Item(text=hit.title, entry=hit.id)
        return Item(text=f"{shorten(name, 100)} (no such entry)")


def _agent_for(settings: AgentSettings) -> Agent:
    fitting = [
        agent
        for agent in all_agents()
        if settings.agent in (agent.name, None) and can_run(agent.id, settings.model or "")
    ]
    if not fitting:
        raise BadInput(f"{settings.agent} cannot run {settings.model}; change the agent or model")
    agent = next((one for one in fitting if shutil.which(one.name)), fitting[0])
    _installed(agent)
    if settings.max_turns and not agent.limits_turns:
        raise BadInput(f"{agent.name} has no limit on turns; leave out max_turns and set a timeout")
    return agent


def _installed(agent: Agent) -> str:
    if not (path := shutil.which(agent.name)):
        raise BadInput(f"{agent.name} is not on PATH; install it: {agent.install}")
    return os.path.abspath(path)


def _home(agent: Agent) -> Path:
    return Path(agent.home_in(os.environ)).absolute()


def _rates_of(question: SearchQuestion) -> tuple[str, ...]:
    return (_EXACT, _LIST_RECALL) if question.is_list else (_EXACT,)


def _amounts(result: HeadlessResult) -> dict[str, float]:
    tokens = result.usage[:4] if result.usage else ()
    amounts = {
        "context": result.context,
        "tool calls": len(result.calls) if result.calls or result.answer is not None else None,
        "turns": result.turns,
        **dict(zip(_TOKENS, tokens, strict=False)),
    }
    return {name: value for name, value in amounts.items() if value is not None}
