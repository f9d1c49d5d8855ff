"""The tiers and thinking levels that a pin can name."""

from typing import Literal, get_args

Tier = Literal["default", "escalated"]
Thinking = Literal["off", "low", "medium", "high", "max"]
TIERS: tuple[Tier, ...] = get_args(Tier)
LEVELS: tuple[Thinking, ...] = get_args(Thinking)
