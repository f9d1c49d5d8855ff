"""The `Agent` interface: all that is particular to one coding agent."""

import contextlib
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path, PurePath
from re import Pattern
from typing import Any

from ..system.processes import ProcessResult
from .hook_config import HookConfig
from .instructions import InstructionFiles
from .json_lines import json_object, part_of
from .levels import Thinking, Tier
from .mcp_config import McpConfig
from .reports import StateReader
from .runs import EvalRequest, HeadlessResult, Invocation, LaunchRequest, PlainRequest
from .spending import UsageReader
from .transcripts import TranscriptReader


class Agent(ABC):
    """A coding agent's command-line program. What has a default here is optional."""

    title: str
    """Its name in messages."""
    vendor: str
    """Who receives what it is sent. An API in `llm` with the same vendor is offered beside it."""
    install: str
    """The command that installs it."""
    tested_version = ""
    """The version that ktw is tested with. `ktw doctor` warns about an older one."""
    default_model: str
    escalated_model = ""
    """The model of the escalated tier, if it has a stronger one."""
    model_prefixes: tuple[str, ...] = ()
    """How the names of its own models begin."""
    shares_models = False
    """Whether other agents and APIs may be given those names, to reach them through a gateway."""

    home_variable = ""
    """The variable that moves its home, the folder of its login and its transcripts."""
    transcript_pattern = ""
    """Where transcripts are in its home, as a glob."""
    session_variable = ""
    """The variable in which its commands find the conversation's id."""
    child_variables = ""
    """A regex for the other variables that it sets for its commands."""

    state_reader: type[StateReader] = StateReader
    transcript_reader: type[TranscriptReader] = TranscriptReader
    usage_reader: type[UsageReader] = UsageReader
    """Keep one for each transcript, and call its `read` as often as needed."""
    takes_prompt_on_resume = True
    """If not, the first message is typed into it once it is idle."""

    reports_cost = False
    limits_turns = False
    stop_line: Pattern[bytes] | None = None
    """A headless run is ended as soon as it prints such a line."""

    instructions = InstructionFiles()
    mcp_config: McpConfig | None = None
    """The project's file in which `ktw setup` registers the MCP server."""
    hook_config: HookConfig | None = None
    """The project's file in which `ktw setup` installs the hooks. `hooks.py` answers them."""
    after_setup = ""
    """What the user is told to expect after `ktw setup`."""

    def __init__(self, agent_id: str, name: str) -> None:
        """The short name is also that of its program, and of its home folder."""
        self.id, self.name = agent_id, name

    @abstractmethod
    def launch(self, request: LaunchRequest) -> Invocation:
        """Start or resume an interactive session."""

    @abstractmethod
    def ask(self, request: PlainRequest) -> Invocation:
        """Answer one prompt as a plain model: with no tools, hooks or MCP servers."""

    @abstractmethod
    def evaluate(self, request: EvalRequest) -> Invocation:
        """Answer one question of an eval: able to read and search, but not to write."""

    def read_output(self, done: ProcessResult) -> HeadlessResult:
        """What a headless run printed. By default, all of it is the answer."""
        return HeadlessResult(None if done.code else done.output.strip())

    def finish_eval(self, done: ProcessResult, request: EvalRequest) -> HeadlessResult:
        """Read the result of `evaluate`, and remove what it left outside the request's folders."""
        return self.read_output(done)

    def eval_base_url(self, home: Path) -> str:
        """Empty for the vendor's own server. Raises BadInput if an eval cannot use the login."""
        return ""

    def is_used_in(self, root: str) -> bool:
        """Whether `ktw setup` includes it in this project without being asked to."""
        return True

    def owns_model(self, model: str) -> bool:
        """Whether a name, in lower case, is that of one of its vendor's models."""
        return model.startswith(self.model_prefixes) or model in self.tiers.values()

    def knows_model(self, model: str) -> bool:
        """Any other name is passed on with a note."""
        return self.owns_model(model)

    def is_model_word(self, word: str) -> bool:
        """Whether a phrase such as "use WORD" names one of its models."""
        return self.knows_model(word)

    def effort(self, model: str, thinking: Thinking) -> str:
        """Its nearest level, or empty if the model has none."""
        return ""

    def compacts(self, old_model: str, new_model: str) -> bool | None:
        """Whether it summarises a conversation that moves between them. None if not known."""
        return False

    def mcp_roots(self, meta: Mapping[str, Any]) -> list[str]:
        """The folders that it names in an MCP call's `_meta`, if it does not support roots."""
        return []

    def installed_version(self, program: str) -> str:
        """Found without running the program: by default, in its npm package. Empty if unknown."""
        for folder in Path(program).resolve().parents[:3]:
            with contextlib.suppress(OSError):
                package = json_object((folder / "package.json").read_bytes()) or {}
                if self.name in part_of(package, "bin"):
                    return str(package.get("version", ""))
        return ""

    @property
    def tiers(self) -> dict[Tier, str]:
        strongest = self.escalated_model or self.default_model
        return {"default": self.default_model, "escalated": strongest}

    def home_in(self, environment: Mapping[str, str]) -> str:
        return environment.get(self.home_variable) or os.path.expanduser(f"~/.{self.name}")

    def home_of(self, transcript: str) -> str:
        """Empty if the transcript is not where the agent keeps them."""
        path, pattern = PurePath(transcript), self.transcript_pattern
        return str(path.parents[pattern.count("/")]) if pattern and path.match(pattern) else ""
