"""Running Claude Code without a terminal: as a plain model, or in an eval."""

import json
import os
import re
import shlex
import shutil
from pathlib import Path
from typing import Any

from ...system.processes import ProcessResult
from ..json_lines import part_of
from ..runs import EvalRequest, HeadlessResult, Invocation, PlainRequest, user_settings
from .hook_config import HOOK_CONFIG
from .output import read_output
from .session import model_variables

_FLAGS = (
    *("--print", "--output-format=stream-json", "--verbose", "--no-session-persistence"),
    *("--strict-mcp-config", "--disable-slash-commands"),
)
_SAFE_MODE = "--safe-mode"
# Safe mode would switch off ktw's hooks too. These do the rest of its work, with `--restricted`.
_WITHOUT_SAFE_MODE = {"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}


def ask(request: PlainRequest) -> Invocation:
    # Even without tools, an @path in the prompt would put that file into the request.
    variables = {"CLAUDE_CODE_NO_MODEL_FALLBACK": "1", "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}
    arguments = [
        *(*_FLAGS, _SAFE_MODE, "--tools=", f"--system-prompt={request.system}"),
        *([f"--model={request.model}"] if request.model else []),
        # The user's own settings override the environment.
        f"--settings={json.dumps({'env': variables})}",
    ]
    return Invocation(arguments, variables, request.prompt)


def evaluate(request: EvalRequest) -> Invocation:
    place, access = request.place, _login_settings(request.home)
    path = place.environment["PATH"]
    # Its shell starts with what the user's rc file defines. This runs after that.
    undo = f"unalias -a\nunset -f ktw 2>/dev/null\nexport PATH={shlex.quote(path)}\n"
    (place.own / "shell.sh").write_bytes(os.fsencode(undo))
    variables = {
        **model_variables(request.effort),
        "PATH": path,
        "CLAUDE_ENV_FILE": str(place.own / "shell.sh"),
        "CLAUDE_CODE_TMPDIR": place.environment["TMPDIR"],
        "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
        "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
        **(_WITHOUT_SAFE_MODE if place.hook_program else {}),
    }
    # Beyond these, it runs only commands that it knows to be read-only, and only in these folders.
    allowed = [f"Bash(ktw {name} *)" for name in place.ktw_commands]
    settings = access | {
        "env": part_of(access, "env") | variables,
        "permissions": {"allow": allowed, "additionalDirectories": [str(place.data)]},
        **({"hooks": HOOK_CONFIG.groups(place.hook_program)} if place.hook_program else {}),
    }
    (place.own / "settings.json").write_text(json.dumps(settings))
    arguments = [
        *(*_FLAGS, "--restricted", "--tools=Bash,Read,Grep,Glob", "--permission-mode=dontAsk"),
        *([] if place.hook_program else [_SAFE_MODE]),
        *(f"--model={request.model}", f"--settings={place.own / 'settings.json'}"),
        *([f"--max-turns={request.max_turns}"] if request.max_turns else []),
    ]
    return Invocation(arguments, variables, request.prompt)


def finish_eval(done: ProcessResult, request: EvalRequest) -> HeadlessResult:
    # It keeps long outputs here, even without a session.
    name = re.sub(r"[^A-Za-z0-9]", "-", str(request.place.start))
    shutil.rmtree(request.home / "projects" / name, ignore_errors=True)
    return read_output(done)


def base_url(home: Path) -> str:
    variables = dict(os.environ) | part_of(_login_settings(home), "env")
    urls = (str(v) for n, v in variables.items() if re.fullmatch(r"ANTHROPIC_\w*BASE_URL", n))
    return next(filter(None, urls), "")


def _login_settings(home: Path) -> dict[str, Any]:
    return user_settings(
        home / "settings.json",
        lambda text: json.loads(text.strip() or "{}"),
        *("env", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"),
        *("forceLoginMethod", "forceLoginOrgUUID", "modelOverrides"),
    )
