"""Gemini CLI, as an `Agent`."""

import os
import re
import shutil

from ..agent import Agent
from ..levels import Thinking
from . import headless, home, output
from .launch import launch
from .session import GeminiState
from .setup import HOOK_CONFIG, GeminiInstructions, GeminiMcpConfig
from .transcript import GeminiTranscript
from .usage import GeminiUsage

MODELS = (
    *("gemini-3.8-flash", "gemini-3.5-flash", "gemini-3.5-flash-lite", "gemini-3.1-pro-preview"),
    *("gemini-3.1-flash-lite", "gemini-3-flash-preview", "gemini-2.5-pro", "gemini-2.5-flash"),
)
_ALIASES = ("auto", "pro", "flash", "flash-lite")


class Gemini(Agent):
    """Google's `gemini`."""

    title = "Gemini CLI"
    vendor = "Google"
    install = "npm install -g @google/gemini-cli"
    tested_version = "0.72.0"
    default_model = "gemini-3.8-flash"
    escalated_model = "gemini-3.1-pro-preview"
    model_prefixes = ("gemini-",)
    shares_models = True

    home_variable = home.VARIABLE
    home_in = staticmethod(home.users_home)
    transcript_pattern = f"{home.FOLDER}/tmp/*/chats/*.jsonl"
    session_variable = "GEMINI_SESSION_ID"
    child_variables = r"GEMINI_CLI|GEMINI_CLI_NO_RELAUNCH|GEMINI_(PROJECT_DIR|PLANS_DIR|CWD)"

    launch = staticmethod(launch)
    # It sends the prompt before it has loaded the conversation.
    takes_prompt_on_resume = False
    state_reader = GeminiState
    transcript_reader = GeminiTranscript
    usage_reader = GeminiUsage

    ask = staticmethod(headless.ask)
    evaluate = staticmethod(headless.evaluate)
    finish_eval = staticmethod(headless.finish_eval)
    eval_base_url = staticmethod(headless.base_url)
    read_output = staticmethod(output.read_output)
    limits_turns = True

    instructions = GeminiInstructions()
    mcp_config = GeminiMcpConfig(home.SETTINGS)
    hook_config = HOOK_CONFIG
    after_setup = "Gemini CLI uses it once you trust the folder"

    def is_used_in(self, root: str) -> bool:
        """If the project has files of its own, or the user has installed it and run it."""
        own = (os.path.join(root, name) for name in (home.FOLDER, *self.instructions.own))
        has_run = os.path.isdir(os.path.join(self.home_in(os.environ), home.FOLDER))
        return any(map(os.path.exists, own)) or bool(has_run and shutil.which(self.name))

    def knows_model(self, model: str) -> bool:
        return model in MODELS

    def is_model_word(self, word: str) -> bool:
        return bool(re.match(r"gemini-\d", word))

    def effort(self, model: str, thinking: Thinking) -> str:
        if not (model.startswith(("gemini-3", "gemini-2.5")) or model in _ALIASES):
            return ""
        return {"off": "low", "max": "high"}.get(thinking, thinking)
