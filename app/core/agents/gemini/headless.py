"""Running Gemini CLI without a terminal: as a plain model, or in an eval.

Each run has a home of its own, which has nothing of the user's but the login.
"""

import json
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...system import files
from ...system.processes import ProcessResult
from ..json_lines import part_of
from ..runs import EvalRequest, HeadlessResult, Invocation, PlainRequest
from . import home
from .output import CUT, read_output
from .setup import HOOK_CONFIG
from .usage import GeminiUsage

_FLAGS = ("--output-format=stream-json", "--approval-mode=default")
_DENIAL = json.dumps({"decision": "deny", "reason": CUT})
_TELL_CUT = f"""case $(cat) in *'"finishReason":"{CUT}"'*) echo '{_DENIAL}';; esac"""
_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "experimental": {"enableAgents": False},
    "skills": {"enabled": False},
    "hooks": {"AfterModel": [{"hooks": [{"type": "command", "command": _TELL_CUT}]}]},
}
_READING_TOOLS = ("read_file", "list_directory", "glob", "grep_search")
_READING_PROGRAMS = ("cat", "echo", "grep", "head", "ls", "pwd", "tail", "wc", "which")
_ASSIGNMENT = re.compile(
    r"""^[ \t]*(?:export[ \t]+)?((?:GEMINI_API|GOOGLE)_\w+|HTTPS?_PROXY)[ \t]*=[ \t]*"""
    r"""(?:"([^"\n]*)"|'([^'\n]*)'|([^#\n]*))""",
    re.M,
)


def ask(request: PlainRequest) -> Invocation:
    settings = {"tools": {"core": []}, "context": {"includeDirectoryTree": False}}
    users = Path(home.users_home(request.environment))
    variables = _prepare(request.own, users, request.start, settings, request.environment)
    # On `auto`, its default, it sends the prompt twice: first to a model that picks the model.
    chosen = str(part_of(home.settings_of(users), "model").get("name") or "auto")
    model = request.model or ("flash" if chosen.startswith("auto") else chosen)
    (system := request.own / "system.md").write_bytes(request.system.encode(errors="replace"))
    return Invocation(
        [*_FLAGS, f"--model={model}"],
        variables | {"GEMINI_SYSTEM_MD": str(system)},
        request.prompt,
    )


def evaluate(request: EvalRequest) -> Invocation:
    place = request.place
    programs = (*_READING_PROGRAMS, *(f"ktw {name}" for name in place.ktw_commands))
    settings = {
        "tools": {"core": [*_READING_TOOLS, *(f"run_shell_command({one})" for one in programs)]},
        "context": {"includeDirectories": [str(place.data)]},
        "model": {"maxSessionTurns": request.max_turns or -1},
        **home.thinking_settings(request.model, request.effort),
        "hooks": HOOK_CONFIG.groups(place.hook_program) if place.hook_program else {},
    }
    # The copy's own settings could name commands and servers, and its instructions skew answers.
    for path in (place.start / home.FOLDER, *place.data.rglob("GEMINI.md")):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    variables = _prepare(place.own, request.home, place.start, settings, place.environment)
    return Invocation([*_FLAGS, f"--model={request.model}"], variables, request.prompt)


def finish_eval(done: ProcessResult, request: EvalRequest) -> HeadlessResult:
    """Only the transcript tells the context and the turns."""
    result = read_output(done)
    for path in request.place.own.glob(f"{home.FOLDER}/tmp/*/chats/*.jsonl"):
        if (usage := GeminiUsage(str(path)).read()).responses:
            context = None if result.answer is None else usage.context
            return result._replace(
                usage=result.usage or usage.total, turns=usage.responses, context=context
            )
    return result


def base_url(home: Path) -> str:
    variables = _login_variables(home) | dict(os.environ)
    return variables.get("GOOGLE_GEMINI_BASE_URL") or variables.get("GOOGLE_VERTEX_BASE_URL", "")


def _prepare(
    own: Path, users: Path, start: Path, settings: dict[str, Any], environment: Mapping[str, str]
) -> dict[str, str]:
    """Makes the home, and returns the variables of the run."""
    theirs = home.settings_of(users)
    kept: dict[str, Any] = {
        "security": {"auth": part_of(part_of(theirs, "security"), "auth")},
        **{key: theirs[key] for key in ("privacy", "billing") if key in theirs},
    }
    variables = home.make_home(own, users, (f"{home.FOLDER}/{one}" for one in home.LOGIN_FILES))
    home.write_json(own / home.SETTINGS, home.merged(kept | _SETTINGS, settings))
    # It loads the first such file in or above its folder, which could be anyone's.
    (start / home.FOLDER).mkdir()
    (start / home.FOLDER / ".env").touch()
    login = {n: value for n, value in _login_variables(users).items() if n not in environment}
    return {
        **login,
        **variables,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GEMINI_CLI_NO_RELAUNCH": "true",
    }


def _login_variables(users: Path) -> dict[str, str]:
    """Those in the user's own `.env`, where its docs suggest keeping the key."""
    for path in (users / home.FOLDER / ".env", users / ".env"):
        try:
            text = files.read_text(str(path), [os.sep])
        except files.Unreadable:
            continue
        return {name: "".join(values).strip() for name, *values in _ASSIGNMENT.findall(text)}
    return {}
