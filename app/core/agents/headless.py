"""`claude` and `codex` as plain models: one question, no tools, in an empty folder."""

import json
import os
import subprocess
import tempfile
from collections.abc import Sequence

from .. import processes
from ..errors import ModelFailed
from ..models.model import Message, Model, Reply
from ..text import shorten
from .streams import Stream, read_claude, read_codex

CODEX_EXTRAS = (
    *("view_image", "image_generation", "hooks", "apps", "plugins", "browser_use"),
    *("computer_use", "multi_agent", "sleep_tool", "goals"),
)
# Codex has no switch for all tools. These take away everything that reads, runs or reaches out,
# and its read-only sandbox refuses the patch tool that remains.
_CODEX_FEATURES = ("shell_tool", "unified_exec", "code_mode_host", *CODEX_EXTRAS)
_CODEX_SETTINGS = (
    *("approval_policy=never", "web_search=disabled", "agents.enabled=false"),
    *(f"features.{feature}=false" for feature in _CODEX_FEATURES),
)


class _Headless(Model):
    def _run(self, command: list[str], prompt: str, **environment: str) -> processes.Finished:
        try:
            with tempfile.TemporaryDirectory() as folder:
                return processes.run(
                    command,
                    self.choice.timeout,
                    os.environ | environment,
                    stdin=prompt,
                    folder=folder,
                    scratch=folder,
                )
        except subprocess.TimeoutExpired:
            raise self.failure(f"no answer within {self.choice.timeout:g} seconds") from None
        except OSError as error:
            raise self.failure(f"{command[0]} could not be started: {error.strerror}") from None

    def _crashed(self, done: processes.Finished) -> ModelFailed:
        return self.failure(f"exit code {done.code}: {shorten(done.complaint.strip(), 300)}")

    def _reply(self, stream: Stream, done: processes.Finished) -> Reply:
        if stream.answer is None:
            raise self.failure(stream.failure) if stream.failure else self._crashed(done)
        return Reply(stream.answer, stream.usage)

    @property
    def _model_flag(self) -> list[str]:
        return [f"--model={self.choice.name}"] if self.choice.name else []


class Claude(_Headless):
    def reply(self, system: str, messages: Sequence[Message]) -> Reply:
        command = [
            *("claude", "--print", "--output-format=stream-json", "--verbose", "--tools="),
            *("--strict-mcp-config", "--safe-mode", "--disable-slash-commands"),
            *("--no-session-persistence", f"--system-prompt={system}", *self._model_flag),
        ]
        # Even without tools, an @path in the prompt would put that file into the request.
        done = self._run(command, _as_one_prompt(messages), CLAUDE_CODE_DISABLE_ATTACHMENTS="1")
        return self._reply(read_claude(done.output), done)


class Codex(_Headless):
    def reply(self, system: str, messages: Sequence[Message]) -> Reply:
        settings = (*_CODEX_SETTINGS, self._without_mcp_servers())
        command = [
            *("codex", "exec", "--json", "--ephemeral", "--skip-git-repo-check"),
            *("--sandbox=read-only", *(f"--config={one}" for one in settings)),
            *(*self._model_flag, "-"),
        ]
        done = self._run(command, f"{system}\n\n{_as_one_prompt(messages)}")
        return self._reply(read_codex(done.output), done)

    def _without_mcp_servers(self) -> str:
        """The user's servers can only be switched off by name."""
        done = self._run(["codex", "mcp", "list", "--json"], "")
        try:
            names = [json.dumps(server["name"]) for server in json.loads(done.output)]
        except (ValueError, TypeError, KeyError):
            raise self._crashed(done) from None
        return f"mcp_servers={{{','.join(f'{name}={{enabled=false}}' for name in names)}}}"


def _as_one_prompt(messages: Sequence[Message]) -> str:
    """It opens with a label, since a prompt that starts with a slash is a command."""
    return "\n\n".join(f"{role.capitalize()}:\n{text}" for role, text in messages)
