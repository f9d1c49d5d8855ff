"""Starting each agent so that it can read and search, and knows of the user only their login."""

import json
import os
import re
import shlex
import shutil
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ...agents.adapter import Adapter, Command
from ...agents.claude import ClaudeCode, pinning_variables
from ...agents.codex import CodexCli, as_toml
from ...agents.headless import CODEX_EXTRAS
from ...agents.json_lines import part_of
from ...agents.streams import Stream, read_claude, read_codex
from ...system.errors import BadInput
from .agent_room import READING_COMMANDS, AgentWorkdir


class Job(NamedTuple):
    model: str
    effort: str
    max_turns: int | None
    prompt: str


class Program:
    ADAPTER: type[Adapter]

    def __init__(self) -> None:
        self.home = Path(self.ADAPTER.home_in(os.environ)).absolute()

    def base_url(self) -> str:
        """Empty for the vendor's own."""
        raise NotImplementedError

    def command(self, job: Job, room: AgentWorkdir) -> Command:
        """It reads the prompt from standard input."""
        raise NotImplementedError

    def stream(self, output: str, room: AgentWorkdir) -> Stream:
        raise NotImplementedError

    def tidy(self, room: AgentWorkdir) -> None:
        """Removes what it left outside the room."""

    def _users(self, name: str, parse: Callable[[str], Any], *keys: str) -> dict[str, Any]:
        path = self.home / name
        try:
            values = dict(parse(path.read_text(encoding="utf-8-sig")))
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, TypeError) as error:
            raise BadInput(f"{path} cannot be read ({error}); mend it") from None
        return {key: values[key] for key in keys if key in values}


class Claude(Program):
    ADAPTER = ClaudeCode

    def __init__(self) -> None:
        super().__init__()
        self._access = self._users(
            "settings.json",
            lambda text: json.loads(text.strip() or "{}"),
            *("env", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"),
            *("forceLoginMethod", "forceLoginOrgUUID", "modelOverrides"),
        )

    def base_url(self) -> str:
        variables = dict(os.environ) | part_of(self._access, "env")
        urls = (str(v) for n, v in variables.items() if re.fullmatch(r"ANTHROPIC_\w*BASE_URL", n))
        return next(filter(None, urls), "")

    def command(self, job: Job, room: AgentWorkdir) -> Command:
        path = room.environment["PATH"]
        # Its shell starts with what the user's rc file defines. This runs after that.
        undo = f"unalias -a\nunset -f ktw 2>/dev/null\nexport PATH={shlex.quote(path)}\n"
        (room.own / "shell.sh").write_bytes(os.fsencode(undo))
        variables = {
            **pinning_variables(job.effort),
            "PATH": path,
            "CLAUDE_ENV_FILE": str(room.own / "shell.sh"),
            "CLAUDE_CODE_TMPDIR": room.environment["TMPDIR"],
            "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
            "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
        }
        # Beyond these, it allows only what it knows to read, and only in these folders.
        allowed = [f"Bash(ktw {name} *)" for name in READING_COMMANDS if room.has_ktw]
        settings = self._access | {
            "env": part_of(self._access, "env") | variables,
            "permissions": {"allow": allowed, "additionalDirectories": [str(room.data)]},
        }
        (room.own / "settings.json").write_text(json.dumps(settings))
        arguments = [
            *("--print", "--output-format=stream-json", "--verbose", f"--model={job.model}"),
            *("--restricted", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands"),
            *("--tools=Bash,Read,Grep,Glob", "--permission-mode=dontAsk"),
            *("--no-session-persistence", f"--settings={room.own / 'settings.json'}"),
            *([f"--max-turns={job.max_turns}"] if job.max_turns else []),
        ]
        return Command(arguments, variables)

    def stream(self, output: str, room: AgentWorkdir) -> Stream:
        return read_claude(output)

    def tidy(self, room: AgentWorkdir) -> None:
        """Where it keeps long outputs, even without a session."""
        name = re.sub(r"[^A-Za-z0-9]", "-", str(room.start))
        shutil.rmtree(self.home / "projects" / name, ignore_errors=True)


class Codex(Program):
    """It gets a home of its own, where it leaves the transcript and finds no instructions."""

    ADAPTER = CodexCli

    def __init__(self) -> None:
        super().__init__()
        self._access = self._users(
            "config.toml",
            tomllib.loads,
            *("model_provider", "model_providers", "openai_base_url", "chatgpt_base_url"),
            *("forced_login_method", "forced_chatgpt_workspace_id", "analytics", "feedback"),
            "cli_auth_credentials_store",
        )
        is_in_keyring = self._access.pop("cli_auth_credentials_store", "") in ("keyring", "auto")
        has_login = (self.home / "auth.json").exists() or os.environ.get("CODEX_API_KEY")
        if is_in_keyring and not has_login and not self._provider():
            raise BadInput(
                "Codex keeps your login in the keyring, where an eval cannot use it; set "
                "CODEX_API_KEY, or run `codex -c cli_auth_credentials_store=file login`"
            )

    def _provider(self) -> dict[str, Any]:
        providers = part_of(self._access, "model_providers")
        return part_of(providers, str(self._access.get("model_provider")))

    def base_url(self) -> str:
        own = self._access.get("openai_base_url") or os.environ.get("OPENAI_BASE_URL")
        return str(self._provider().get("base_url") or own or "")

    def command(self, job: Job, room: AgentWorkdir) -> Command:
        # `$name` in a prompt attaches the user's skill of that name.
        mentioned = sorted(set(re.findall(r"\$([\w:-]+)", job.prompt, re.ASCII)))
        settings = self._access | {
            "model": job.model,
            "model_reasoning_effort": job.effort,
            "approval_policy": "never",
            "default_permissions": "eval",
            "permissions": {"eval": {"filesystem": {":root": "read", str(room.cache): "write"}}},
            "web_search": "disabled",
            "agents": {"enabled": False},
            "features": dict.fromkeys((*CODEX_EXTRAS, "shell_snapshot"), False),
            "project_doc_max_bytes": 0,
            "skills": {
                "include_instructions": False,
                "bundled": {"enabled": False},
                "config": [{"name": name, "enabled": False} for name in mentioned],
            },
            # The user's rc files would put `ktw` back on PATH.
            "allow_login_shell": False,
            "shell_environment_policy": {"inherit": "core", "set": {"HOME": str(room.cache)}},
        }
        lines = (f"{key} = {as_toml(value)}\n" for key, value in settings.items())
        (room.own / "config.toml").write_text("".join(lines), encoding="utf-8")
        # Not copies: a token that is renewed here must be renewed for the user too.
        if (self.home / "auth.json").exists():
            for name in ("auth.json", "auth.lock"):
                (room.own / name).symlink_to(self.home / name)
        homes = dict.fromkeys(("CODEX_HOME", "CODEX_SQLITE_HOME"), str(room.own))
        return Command(["exec", "--json", "--skip-git-repo-check", "-"], homes)

    def stream(self, output: str, room: AgentWorkdir) -> Stream:
        transcripts = sorted(room.own.glob("sessions/*/*/*/rollout-*.jsonl"))
        return read_codex(output, "".join(p.read_text("utf-8", "replace") for p in transcripts))


PROGRAMS: dict[str, type[Program]] = {"claude": Claude, "codex": Codex}
