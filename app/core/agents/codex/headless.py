"""Running Codex without a terminal: as a plain model, or in an eval."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any

from ...system.errors import BadInput
from ...system.processes import ProcessResult
from ..json_lines import part_of
from ..runs import (
    EvalRequest,
    HeadlessResult,
    Invocation,
    LookupFailed,
    PlainRequest,
    user_settings,
)
from .hook_config import HOOK_CONFIG
from .output import read_output
from .session import as_toml

_EXTRAS = (
    *("view_image", "image_generation", "hooks", "apps", "plugins", "browser_use"),
    *("computer_use", "multi_agent", "sleep_tool", "goals"),
)
# Codex has no switch for all tools. These take away everything that reads, runs or reaches out,
# and its read-only sandbox refuses the patch tool that remains.
_PLAIN_FEATURES = ("shell_tool", "unified_exec", "code_mode_host", *_EXTRAS)
_PLAIN_SETTINGS = (
    *("approval_policy=never", "web_search=disabled", "agents.enabled=false", "notify=[]"),
    *(f"features.{feature}=false" for feature in _PLAIN_FEATURES),
)


def ask(request: PlainRequest) -> Invocation:
    # The user's MCP servers can only be switched off by name.
    done = request.run(["mcp", "list", "--json"])
    try:
        servers = {server["name"]: {"enabled": False} for server in json.loads(done.output)}
    except (ValueError, TypeError, KeyError):
        raise LookupFailed(done) from None
    settings = (*_PLAIN_SETTINGS, f"mcp_servers={as_toml(servers)}")
    arguments = [
        *("exec", "--json", "--ephemeral", "--skip-git-repo-check"),
        *("--sandbox=read-only", *(f"--config={one}" for one in settings)),
        *([f"--model={request.model}"] if request.model else []),
    ]
    return Invocation([*arguments, "-"], stdin=f"{request.system}\n\n{request.prompt}")


def evaluate(request: EvalRequest) -> Invocation:
    """It gets a home of its own, where it leaves the transcript and finds no instructions."""
    place, access = request.place, _login_settings(request.home)
    # `$name` in a prompt attaches the user's skill of that name.
    mentioned = sorted(set(re.findall(r"\$([\w:-]+)", request.prompt, re.ASCII)))
    settings = access | {
        "model": request.model,
        "model_reasoning_effort": request.effort,
        "approval_policy": "never",
        "default_permissions": "eval",
        "permissions": {"eval": {"filesystem": {":root": "read", str(place.cache): "write"}}},
        "web_search": "disabled",
        "agents": {"enabled": False},
        "features": dict.fromkeys((*_EXTRAS, "shell_snapshot"), False)
        | {"hooks": bool(place.hook_program)},
        "project_doc_max_bytes": 0,
        "skills": {
            "include_instructions": False,
            "bundled": {"enabled": False},
            "config": [{"name": name, "enabled": False} for name in mentioned],
        },
        # The user's rc files would put `ktw` back on PATH.
        "allow_login_shell": False,
        "shell_environment_policy": {"inherit": "core", "set": {"HOME": str(place.cache)}},
    }
    lines = (f"{key} = {as_toml(value)}\n" for key, value in settings.items())
    (place.own / "config.toml").write_text("".join(lines), encoding="utf-8")
    # Not copies: a token that is renewed here must be renewed for the user too.
    if (request.home / "auth.json").exists():
        for name in ("auth.json", "auth.lock"):
            (place.own / name).symlink_to(request.home / name)
    homes = dict.fromkeys(("CODEX_HOME", "CODEX_SQLITE_HOME"), str(place.own))
    arguments = ["exec", "--json", "--skip-git-repo-check"]
    if place.hook_program:
        hooks = HOOK_CONFIG.at_launch(str(place.start), str(place.own), place.hook_program)
        arguments += [f"--config={name}={as_toml(value)}" for name, value in hooks.items()]
    return Invocation([*arguments, "-"], homes, request.prompt)


def finish_eval(done: ProcessResult, request: EvalRequest) -> HeadlessResult:
    transcripts = sorted(request.place.own.glob("sessions/*/*/*/rollout-*.jsonl"))
    return read_output(done, "".join(path.read_text("utf-8", "replace") for path in transcripts))


def base_url(home: Path) -> str:
    access = _login_settings(home)
    own = access.get("openai_base_url") or os.environ.get("OPENAI_BASE_URL")
    return str(_provider(access).get("base_url") or own or "")


def _login_settings(home: Path) -> dict[str, Any]:
    access = user_settings(
        home / "config.toml",
        tomllib.loads,
        *("model_provider", "model_providers", "openai_base_url", "chatgpt_base_url"),
        *("forced_login_method", "forced_chatgpt_workspace_id", "analytics", "feedback"),
        "cli_auth_credentials_store",
    )
    is_in_keyring = access.pop("cli_auth_credentials_store", "") in ("keyring", "auto")
    has_login = (home / "auth.json").exists() or os.environ.get("CODEX_API_KEY")
    if is_in_keyring and not has_login and not _provider(access):
        raise BadInput(
            "Codex keeps your login in the keyring, where an eval cannot use it; set "
            "CODEX_API_KEY, or run `codex -c cli_auth_credentials_store=file login`"
        )

    return access


def _provider(access: dict[str, Any]) -> dict[str, Any]:
    return part_of(part_of(access, "model_providers"), str(access.get("model_provider")))
