"""Running a command that starts the real agents, cut off from the network and the user's settings.

`make agents` installs the only copies that are ever run.
"""

import json
import os
import shutil
import subprocess
import sys

from ktw_tui.core.agents.table import AGENT_NAMES
from tests.mock_model import MockModel
from tests.support import SOURCE_ROOT, lacking, require

_AGENTS = SOURCE_ROOT / "build/agents/node_modules/.bin"
_PORT = 8099
_UNSHARE = ["--net"] if os.getuid() == 0 else ["--net", "--map-root-user"]
_CODEX_CONFIG = f"""
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:{_PORT}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"

[mcp_servers."the-users-own"]
command = "/bin/sh"
args = ["-c", ": > HOME/mcp-was-started"]
"""
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
}


def run_offline(home, command, replies, *, also=()):
    """Returns the exit code, stdout, stderr and the model's requests. `also` go on PATH too."""
    if not all((_AGENTS / name).exists() for name in AGENT_NAMES):
        lacking("the agents are not installed; run `make agents`")
    programs = ("git", "node", "ip", "unshare", "tmux", "sh", "bash", "cat", *also)
    for program in programs:
        require(program)
    if subprocess.run(["unshare", *_UNSHARE, "true"], capture_output=True).returncode:
        lacking("network namespaces are not allowed here")
    for name in ("bin", ".codex", ".gemini", "tmp"):
        (home / name).mkdir(parents=True, exist_ok=True)
    for program in set(programs):
        (home / "bin" / program).symlink_to(shutil.which(program))
    (home / ".codex/config.toml").write_text(_CODEX_CONFIG.replace("HOME", str(home)))
    server = {"command": "/bin/sh", "args": ["-c", f": > {home}/mcp-was-started"]}
    settings = json.dumps(_GEMINI_SETTINGS | {"mcpServers": {"the-users-own": server}})
    (home / ".gemini/settings.json").write_text(f"// The user's own.\n{settings}")
    environment = {
        "PATH": f"{_AGENTS}:{home}/bin",
        "HOME": str(home),
        "TMPDIR": f"{home}/tmp",
        "LANG": "C.UTF-8",
        "KTW_RUNTIME_DIR": os.environ["KTW_RUNTIME_DIR"],
        "PYTHONPATH": str(SOURCE_ROOT),
        "MOCK_API_KEY": "dummy",
        "ANTHROPIC_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{_PORT}",
        "GEMINI_API_KEY": "dummy",
        "GOOGLE_GEMINI_BASE_URL": f"http://127.0.0.1:{_PORT}",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    done = subprocess.run(
        ["unshare", *_UNSHARE, sys.executable, "-B", "-m", __name__, *command],
        cwd=SOURCE_ROOT,
        env=environment,
        input=json.dumps(replies),
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


if __name__ == "__main__":
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with MockModel(json.load(sys.stdin), _PORT) as model:
        inner = subprocess.run(sys.argv[1:], capture_output=True, text=True, cwd=os.environ["HOME"])
    print(json.dumps([inner.returncode, inner.stdout, inner.stderr, model.requests]))
