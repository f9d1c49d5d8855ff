"""Claude Code, as an `Agent`."""

import re

from ..agent import Agent
from ..levels import Thinking
from ..mcp_config import JsonMcpConfig
from . import headless, output, session
from .hook_config import HOOK_CONFIG
from .setup import ClaudeInstructions
from .transcript import ClaudeTranscript
from .usage import ClaudeUsage

_ALIASES = ("fable", "opus", "sonnet", "haiku")
_FAMILY = f"(?:{'|'.join(_ALIASES)})"
_MODEL = re.compile(rf"(?:{_FAMILY}|claude-{_FAMILY}(?:-\d+)+)(?:\[1m\])?")


class ClaudeCode(Agent):
    """Anthropic's `claude`."""

    title = "Claude Code"
    vendor = "Anthropic"
    install = "npm install -g @anthropic-ai/claude-code"
    tested_version = "2.1.358"
    default_model = "claude-sonnet-5-6"
    escalated_model = "claude-opus-5-6"

    home_variable = "CLAUDE_CONFIG_DIR"
    transcript_pattern = "projects/*/*.jsonl"
    session_variable = "CLAUDE_CODE_SESSION_ID"
    child_variables = r"CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|CHILD_\w+)"

    launch = staticmethod(session.launch)
    state_reader = session.ClaudeState
    transcript_reader = ClaudeTranscript
    usage_reader = ClaudeUsage

    ask = staticmethod(headless.ask)
    evaluate = staticmethod(headless.evaluate)
    finish_eval = staticmethod(headless.finish_eval)
    eval_base_url = staticmethod(headless.base_url)
    read_output = staticmethod(output.read_output)
    reports_cost = limits_turns = True

    instructions = ClaudeInstructions()
    mcp_config = JsonMcpConfig(".mcp.json")
    hook_config = HOOK_CONFIG
    after_setup = "Claude Code asks once whether to use the new server"

    def owns_model(self, model: str) -> bool:
        return "claude" in model or model.partition("[")[0] in _ALIASES

    def knows_model(self, model: str) -> bool:
        return bool(_MODEL.fullmatch(model))

    def effort(self, model: str, thinking: Thinking) -> str:
        if "claude-haiku-4-5" in model:
            return ""
        return "low" if thinking == "off" and "claude-sonnet-4-6" not in model else thinking
