"""What each agent can run. Measured on Claude Code 2.1.358 and codex-cli 0.177.3."""

import re
from typing import Literal

Framework = Literal["claude-code", "codex-cli"]
Tier = Literal["default", "escalated"]
Thinking = Literal["off", "low", "medium", "high", "max"]

CLAUDE: Framework = "claude-code"
CODEX: Framework = "codex-cli"
FRAMEWORKS: tuple[Framework, ...] = (CLAUDE, CODEX)
TIERS: tuple[Tier, ...] = ("default", "escalated")
LEVELS: tuple[Thinking, ...] = ("off", "low", "medium", "high", "max")
SHORT_NAMES = {"claude": CLAUDE, "codex": CODEX}

TIER_MODELS: dict[Framework, dict[Tier, str]] = {
    CLAUDE: {"default": "claude-sonnet-5-6", "escalated": "claude-opus-5-6"},
    CODEX: {"default": "gpt-6.2-sol", "escalated": "gpt-6.3-astra"},
}
CLAUDE_ALIASES = ("fable", "opus", "sonnet", "haiku")
_FAMILY = f"(?:{'|'.join(CLAUDE_ALIASES)})"
_CLAUDE_MODEL = re.compile(rf"(?:{_FAMILY}|claude-{_FAMILY}(?:-\d+)+)(?:\[1m\])?")

# Codex summarises a conversation when it moves to a model with another `comp_hash`.
CODEX_HISTORY_FORMATS = {"gpt-5.5": "2911"} | dict.fromkeys(
    (
        *("gpt-6.3-astra", "gpt-6.2-sol", "gpt-6.2-astra", "gpt-6.1-sol", "gpt-6.1-terra"),
        *("gpt-6-astra", "gpt-6-sol", "gpt-6-luna", "gpt-5.6-sol", "gpt-5.6-terra", "gpt-5.6-luna"),
    ),
    "3000",
)


def agent_of(framework: str) -> str:
    return next(name for name, one in SHORT_NAMES.items() if one == framework)


def framework_of(model: str) -> Framework | None:
    """None for a name that could be either's, such as a gateway's own."""
    name = model.lower()
    if "claude" in name or name.partition("[")[0] in CLAUDE_ALIASES:
        return CLAUDE
    return CODEX if name.startswith(("gpt-", "codex-", "o3", "o4-")) else None


def is_known(model: str) -> bool:
    """Claude's names follow a pattern, and Codex has a catalogue."""
    return bool(_CLAUDE_MODEL.fullmatch(model)) or model in CODEX_HISTORY_FORMATS


def can_run(framework: Framework, model: str) -> bool:
    return framework_of(model) in (framework, None)


def effort_for(framework: Framework, model: str, thinking: Thinking) -> str:
    """The agent's nearest level, or empty if the model has none."""
    if framework == CLAUDE and "claude-haiku-4-5" in model:
        return ""
    if thinking == "off":
        return "off" if framework == CLAUDE and "claude-sonnet-4-6" in model else "low"
    return "xhigh" if (model, thinking) == ("gpt-5.5", "max") else thinking


def compacts(before: str, after: str) -> bool | None:
    """Whether Codex does, between these models. None if one of them is not known."""
    if before == after:
        return False
    formats = {CODEX_HISTORY_FORMATS.get(before), CODEX_HISTORY_FORMATS.get(after)}
    return None if None in formats else len(formats) > 1
