"""An agent as a plain model: one question, no tools, in an empty folder."""

import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...agents.environment import inherited_environment
from ...agents.runs import Invocation, LookupFailed, PlainRequest
from ...agents.table import get_agent
from ...llm.model import Message, Model, ModelChoice, ModelReply
from ...system import processes
from ...system.text import shorten

# In the command of a session, these would undo the limits of a plain model.
_WIDENING_FLAGS = ("--dangerously-", "--yolo", "--full-auto", "--search")


class AgentModel(Model):
    """A model that is reached by running an agent once for each request."""

    def __init__(
        self,
        choice: ModelChoice,
        command: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
    ) -> None:
        """`command` and `environment` are for an agent that is to be started as a session was."""
        self._agent = get_agent(choice.provider)
        super().__init__(choice, self._agent.vendor)
        own = [word for word in command if not word.startswith(_WIDENING_FLAGS)]
        self._command = own or [choice.provider]
        self._environment = inherited_environment() if environment is None else environment

    def _send(self, system: str, messages: Sequence[Message]) -> ModelReply:
        # It opens with a label, since a prompt that starts with a slash is a command.
        prompt = "\n\n".join(f"{role.capitalize()}:\n{text}" for role, text in messages)
        try:
            with tempfile.TemporaryDirectory() as folder:
                done = self._ask(system, prompt, Path(folder))
        except LookupFailed as error:
            raise self.failure(_crash(error.done)) from None
        except subprocess.TimeoutExpired:
            raise self.failure(f"no answer within {self.choice.timeout:g} seconds") from None
        except OSError as error:
            cause = f"{self._command[0]} could not be started: {error.strerror}"
            raise self.failure(cause) from None
        result = self._agent.read_output(done)
        if result.unfinished:
            raise self.unfinished(result.unfinished, result.failure, result.usage)
        if result.answer is None:
            raise self.failure(result.failure or _crash(done), result.usage)
        return ModelReply(result.answer, result.usage, result.fallback)

    def _ask(self, system: str, prompt: str, folder: Path) -> processes.ProcessResult:
        start, own = folder / "start", folder / "own"
        start.mkdir()
        own.mkdir()

        def run(invocation: Invocation) -> processes.ProcessResult:
            return processes.run(
                [*self._command, *invocation.arguments],
                self.choice.timeout,
                {**self._environment, **invocation.environment, "PWD": str(start)},
                stdin=invocation.stdin,
                folder=str(start),
                scratch=str(folder),
                until=self._agent.stop_line,
            )

        model, environment = self.choice.name, self._environment
        request = PlainRequest(
            model, system, prompt, lambda a: run(Invocation(a)), start, own, environment
        )
        return run(self._agent.ask(request))


def _crash(done: processes.ProcessResult) -> str:
    return f"exit code {done.code}: {shorten(done.stderr.strip(), 300)}"
