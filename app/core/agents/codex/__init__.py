"""Codex, as an `Agent`."""

import re
from collections.abc import Mapping
from typing import Any

from ..agent import Agent
from ..json_lines import part_of
from ..levels import Thinking
from . import headless, output, session
from .hook_config import HOOK_CONFIG
from .setup import CodexInstructions, CodexMcpConfig
from .transcript import CodexTranscript
from .usage import CodexUsage

# Codex summarises a conversation when it moves to a model with another `comp_hash`.
HISTORY_FORMATS = {"gpt-5.5": "2911"} | dict.fromkeys(
    (
        *("gpt-6.3-astra", "gpt-6.2-sol", "gpt-6.2-astra", "gpt-6.1-sol", "gpt-6.1-terra"),
        *("gpt-6-astra", "gpt-6-sol", "gpt-6-luna", "gpt-5.6-sol", "gpt-5.6-terra", "gpt-5.6-luna"),
    ),
    "3000",
)


class Codex(Agent):
    """OpenAI's `codex`."""

    title = "Codex"
    vendor = "OpenAI"
    install = "npm install -g @openai/codex"
    tested_version = "0.177.3"
    default_model = "gpt-6.2-sol"
    escalated_model = "gpt-6.3-astra"
    model_prefixes = ("gpt-", "codex-", "o3", "o4-")

    home_variable = "CODEX_HOME"
    transcript_pattern = "sessions/*/*/*/*.jsonl"
    session_variable = "CODEX_THREAD_ID"

    launch = staticmethod(session.launch)
    state_reader = session.CodexState
    transcript_reader = CodexTranscript
    usage_reader = CodexUsage

    ask = staticmethod(headless.ask)
    evaluate = staticmethod(headless.evaluate)
    finish_eval = staticmethod(headless.finish_eval)
    eval_base_url = staticmethod(headless.base_url)
    read_output = staticmethod(output.read_output)
    # Left running after this line, Codex sends the refused request five more times.
    stop_line = re.compile(rb'^{"type": ?"error",.*reason: content_filter.*\n', re.M)

    instructions = CodexInstructions()
    mcp_config = CodexMcpConfig(".codex/config.toml")
    hook_config = HOOK_CONFIG
    after_setup = "Codex asks you to trust the folder and to review the hooks"

    def knows_model(self, model: str) -> bool:
        return model in HISTORY_FORMATS

    def is_model_word(self, word: str) -> bool:
        return bool(re.match(r"gpt-\d", word))

    def effort(self, model: str, thinking: Thinking) -> str:
        if thinking == "off":
            return "low"
        return "xhigh" if (model, thinking) == ("gpt-5.5", "max") else thinking

    def compacts(self, old_model: str, new_model: str) -> bool | None:
        if old_model == new_model:
            return False
        formats = {HISTORY_FORMATS.get(old_model), HISTORY_FORMATS.get(new_model)}
        return None if None in formats else len(formats) > 1

    def mcp_roots(self, meta: Mapping[str, Any]) -> list[str]:
        return list(part_of(part_of(meta, "x-codex-turn-metadata"), "workspaces"))
