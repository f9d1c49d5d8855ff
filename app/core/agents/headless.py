"""`claude` and `codex` as plain models: one question, no tools, in an empty folder."""

import json
import subprocess
import tempfile
from collections.abc import Mapping, Sequence

from ..llm.model import Message, Model, ModelChoice, Reply
from ..system import processes
from ..system.text import shorten
from .adapter import inherited_environment
from .streams import CODEX_RETRIES_REFUSAL, Stream, read_claude, read_codex

CODEX_EXTRAS = (
    *("view_image", "image_generation", "hooks", "apps", "plugins", "browser_use"),
    *("computer_use", "multi_agent", "sleep_tool", "goals"),
)
# Codex has no switch for all tools. These take away everything that reads, runs or reaches out,
# and its read-only sandbox refuses the patch tool that remains.
_CODEX_FEATURES = ("shell_tool", "unified_exec", "code_mode_host", *CODEX_EXTRAS)
_CODEX_SETTINGS = (
    *("approval_policy=never", "web_search=disabled", "agents.enabled=false", "notify=[]"),
    *(f"features.{feature}=false" for feature in _CODEX_FEATURES),
)
_NO_FALLBACK = {"CLAUDE_CODE_NO_MODEL_FALLBACK": "1"}
# In the command of a session, these would undo the limits that are set here.
_WIDENING_FLAGS = ("--dangerously-", "--yolo", "--full-auto", "--search")


class Headless(Model):
    """An agent that is run once for each request."""

    def __init__(
        self,
        choice: ModelChoice,
        command: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
    ) -> None:
        """`command` and `environment` are for an agent that is to be started as a session was."""
        super().__init__(choice)
        own = [word for word in command if not word.startswith(_WIDENING_FLAGS)]
        self._command = own or [choice.provider]
        self._environment = inherited_environment() if environment is None else environment

    def _run(self, arguments: list[str], prompt: str, **variables: str) -> processes.ProcessResult:
        try:
            with tempfile.TemporaryDirectory() as folder:
                return processes.run(
                    [*self._command, *arguments],
                    self.choice.timeout,
                    {**self._environment, **variables, "PWD": folder},
                    stdin=prompt,
                    folder=folder,
                    scratch=folder,
                    until=CODEX_RETRIES_REFUSAL,
                )
        except subprocess.TimeoutExpired:
            raise self.failure(f"no answer within {self.choice.timeout:g} seconds") from None
        except OSError as error:
            cause = f"{self._command[0]} could not be started: {error.strerror}"
            raise self.failure(cause) from None

    def _reply(self, stream: Stream, done: processes.ProcessResult) -> Reply:
        if stream.unfinished:
            raise self.unfinished(stream.unfinished, stream.failure, stream.usage)
        if stream.answer is None:
            raise self.failure(stream.failure or _crash(done), stream.usage)
        return Reply(stream.answer, stream.usage, stream.fallback)

    @property
    def _model_flag(self) -> list[str]:
        return [f"--model={self.choice.name}"] if self.choice.name else []


class Claude(Headless):
    """Claude Code, without tools, hooks, MCP servers or instructions."""

    def _send(self, system: str, messages: Sequence[Message]) -> Reply:
        # Even without tools, an @path in the prompt would put that file into the request.
        variables = _NO_FALLBACK | {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}
        arguments = [
            *("--print", "--output-format=stream-json", "--verbose", "--tools="),
            *("--strict-mcp-config", "--safe-mode", "--disable-slash-commands"),
            *("--no-session-persistence", f"--system-prompt={system}", *self._model_flag),
            # The user's own settings beat the environment.
            f"--settings={json.dumps({'env': variables})}",
        ]
        done = self._run(arguments, _as_one_prompt(messages), **variables)
        return self._reply(read_claude(done.output), done)


class Codex(Headless):
    """Codex, with nothing left that reads, runs, writes or reaches out."""

    def _send(self, system: str, messages: Sequence[Message]) -> Reply:
        settings = (*_CODEX_SETTINGS, self._without_mcp_servers())
        arguments = [
            *("exec", "--json", "--ephemeral", "--skip-git-repo-check"),
            *("--sandbox=read-only", *(f"--config={one}" for one in settings)),
            *(*self._model_flag, "-"),
        ]
        done = self._run(arguments, f"{system}\n\n{_as_one_prompt(messages)}")
        return self._reply(read_codex(done.output), done)

    def _without_mcp_servers(self) -> str:
        """The user's servers can only be switched off by name."""
        done = self._run(["mcp", "list", "--json"], "")
        try:
            names = [json.dumps(server["name"]) for server in json.loads(done.output)]
        except (ValueError, TypeError, KeyError):
            raise self.failure(_crash(done)) from None
        return f"mcp_servers={{{','.join(f'{name}={{enabled=false}}' for name in names)}}}"


def _crash(done: processes.ProcessResult) -> str:
    return f"exit code {done.code}: {shorten(done.stderr.strip(), 300)}"


def _as_one_prompt(messages: Sequence[Message]) -> str:
    """It opens with a label, since a prompt that starts with a slash is a command."""
    return "\n\n".join(f"{role.capitalize()}:\n{text}" for role, text in messages)
