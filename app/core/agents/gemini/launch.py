"""Launching interactive Gemini CLI. What ktw adds is an extension in the launch's own home."""

import json
import os
import re
from itertools import islice
from pathlib import Path
from typing import Any

from .. import mcp_server
from ..json_lines import Tail, list_in, part_of
from ..runs import Invocation, LaunchRequest
from . import home
from .setup import HOOK_CONFIG
from .transcript import messages_in, texts_in

EVENTS = "events.jsonl"

_EXTENSION, _TEXT_FILE = "ktw-session", "ktw-session.md"
_RECORD = {"type": "command", "name": "ktw", "command": '{ cat; echo; } >> "$KTW_EVENTS"'}
_HOOKS = {event: [{"hooks": [_RECORD]}] for event in ("SessionStart", "BeforeAgent", "AfterAgent")}
# These are linked before they exist, so that what a session writes there outlives it.
_KEPT_FOLDERS = ("tmp", "history", "policies", "acknowledgments")
_KEPT_FILES = (
    *(*home.LOGIN_FILES, "GEMINI.md", "installation_id"),
    *("mcp-oauth-tokens.json", "trusted_hooks.json"),
)
# With `mcpName` and short names, it warns at each start that `gate` may be a typo of `glob`.
_POLICY = f"""\
[[rule]]
toolName = {json.dumps([f"mcp_{mcp_server.NAME}_{tool}" for tool in mcp_server.READING_TOOLS])}
decision = "allow"
priority = 0
"""
_IMPORT = re.compile(r"(?<![^ \t\r\n])@(?=[A-Za-z./])")
_GIVEN_TEXT = re.compile(
    rf"^--- Context from: ([^\n]*/{_TEXT_FILE}) ---\n(.*?)\n--- End of Context from: \1 ---$",
    re.M | re.S,
)


def launch(request: LaunchRequest) -> Invocation:
    own, users = Path(request.folder, "home"), Path(request.home)
    settings = home.settings_of(users)
    variables = home.make_home(own, users, _shared_files(users))
    if part_of(part_of(settings, "security"), "auth").get("selectedType"):
        home.write_json(own / home.SETTINGS, _session_settings(settings, request))
    else:
        # It will ask how to log in, and must save the answer for good.
        (own / home.SETTINGS).symlink_to(users / home.SETTINGS)
    earlier = _text_given(request.resume.transcript) if request.resume else ""
    hooks = home.merged(_HOOKS, HOOK_CONFIG.at_launch(request.workplace, request.home))
    extension = own / home.FOLDER / "extensions" / _EXTENSION
    _write_extension(extension, earlier or request.system_text, hooks)
    arguments = ["--model", request.model]
    if request.resume:
        arguments += ["--resume", request.resume.id]
    elif request.prompt:
        arguments.append(f"--prompt-interactive={request.prompt}")
    # It replaces this file rather than writing to it, which a link would not survive.
    variables[home.TRUST_VARIABLE] = home.trust_file(users)
    return Invocation(arguments, variables | {"KTW_EVENTS": os.path.join(request.folder, EVENTS)})


def _shared_files(users: Path) -> list[str]:
    folder = users / home.FOLDER
    for name in _KEPT_FOLDERS:
        (folder / name).mkdir(parents=True, exist_ok=True)
    names = {*os.listdir(folder), *_KEPT_FILES} - {"settings.json", "extensions"}
    names |= {f"extensions/{one.name}" for one in folder.glob("extensions/*")}
    names.discard(f"extensions/{_EXTENSION}")
    return [".agents", ".env", *(f"{home.FOLDER}/{name}" for name in names)]


def _session_settings(users: dict[str, Any], request: LaunchRequest) -> dict[str, Any]:
    (policy := Path(request.folder, "policy.toml")).write_text(_POLICY)
    # Any list of policies takes the place of the user's folder of them.
    usual = [] if list_in(users, "policyPaths") else [f"~/{home.FOLDER}/policies"]
    added = {
        "policyPaths": [*usual, str(policy)],
        "ui": {"dynamicWindowTitle": True, "hideWindowTitle": False, "showStatusInTitle": False},
        **home.thinking_settings(request.model, request.effort),
    }
    settings = home.merged(users, added)
    # It would take `~` for the launch's own home.
    for holder, key in (
        (part_of(settings, "context"), "includeDirectories"),
        (settings, "policyPaths"),
        (settings, "adminPolicyPaths"),
    ):
        if paths := list_in(holder, key):
            holder[key] = [re.sub(r"^~(?=/|$)", lambda _: request.home, str(one)) for one in paths]
    return settings


def _write_extension(folder: Path, text: str, hooks: dict[str, Any]) -> None:
    manifest = {
        "name": _EXTENSION,
        "version": "1.0.0",
        "contextFileName": _TEXT_FILE,
        "mcpServers": {mcp_server.NAME: mcp_server.entry(mcp_server.OWN_COMMAND)},
    }
    home.write_json(folder / "gemini-extension.json", manifest)
    home.write_json(folder / "hooks/hooks.json", {"hooks": hooks})
    if text:
        # It would replace `@word` with the file of that name, or with an error.
        (folder / _TEXT_FILE).write_bytes(_IMPORT.sub(r"\\@", text).encode(errors="replace"))


def _text_given(transcript: str) -> str:
    """It reads the extension's text anew on a resume. The transcript opens with the first one."""
    events = islice(Tail(transcript).new_events(containing=(b"<session_context>",)), 1)
    texts = (text for event in events for one in messages_in(event) for text in texts_in(one))
    found = _GIVEN_TEXT.search(next(texts, ""))
    return found[2] if found else ""
