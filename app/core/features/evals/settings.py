"""The settings of every eval run. Each kind of eval adds its own."""

from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import BaseModel, ConfigDict, Field
from pydantic.fields import FieldInfo

from ...project.prices import ANY_MODEL, Price, price_in
from ...system.errors import BadInput

MAX_SAMPLES = 1_000_000
SEED = 42
LIMITS = ("budget", "concurrency", "timeout")
"""The settings that a resume may change."""


def setting(help: str, metavar: str = "", default: object = None, **limits: Any) -> Any:
    """A field that is also a command-line flag, and may be a field of the pane's form."""
    return Field(default, description=help, title=metavar, **limits)


def is_path(field: FieldInfo) -> bool:
    return Path in (field.annotation, *get_args(field.annotation))


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Thresholds(_Table):
    """What a run must reach to pass."""

    max_errors: int = Field(default=0, ge=0)
    at_least: dict[str, Annotated[float, Field(ge=0, le=1)]] = {}
    """By `cell` for its share of passes, or by `cell.rate`."""
    beats: dict[str, list[str]] | None = None
    """Cells, each with those whose share of passes it must exceed. None takes the kind's own."""
    margin: float = Field(default=0, ge=0, le=1)


class RunSettings(_Table):
    """The settings that every kind of eval has."""

    seed: int = setting("the seed of every random choice", "N", SEED)
    repeats: int = setting("run each sample this many times", "N", 1, ge=1, le=1_000)
    concurrency: int = setting("run this many samples at once", "N", 4, ge=1, le=64)
    timeout: float = setting("seconds allowed for each sample", "S", 300, gt=0, le=86_400)
    budget: float | None = setting("stop once this many dollars are spent", "USD", gt=0)
    prices: dict[str, Price] = {}
    give_up_after: int = Field(default=5, ge=1)
    reason: str = setting(
        "why you run it; a memory eval needs this after 3 runs", "TEXT", "", max_length=2_000
    )
    thresholds: Thresholds = Thresholds()

    def price_of(self, model: str) -> Price | None:
        return price_in(self.prices, model)


def check_total(samples: int) -> None:
    if not 0 < samples <= MAX_SAMPLES:
        raise BadInput(f"the run would have {samples:,} samples; it needs 1 to {MAX_SAMPLES:,}")


def parse_price(text: str) -> tuple[str, dict[str, str]]:
    """From `[MODEL=]INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]]`."""
    model, _, numbers = text.rpartition("=")
    parts = [part.strip().removeprefix("$") for part in numbers.split(",")]
    if not 2 <= len(parts) <= len(Price.model_fields):
        raise BadInput(
            f"{text!r} is not a price; write dollars per million tokens in and out: 3,15"
        )
    return model.strip() or ANY_MODEL, dict(zip(Price.model_fields, parts, strict=False))
