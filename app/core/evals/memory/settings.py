"""What can be set for a memory run, and the cells and models that follow from it."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import Field, field_validator

from ...errors import BadInput
from ...models.choosing import Pinned, pin_model
from ...models.model import PROVIDERS, Provider
from ..settings import Settings


class Cell(NamedTuple):
    shown: Literal["nothing", "retrieved", "evidence"]
    prompt: str


CELLS = {
    "raw": Cell("nothing", "plain"),
    "memory-only": Cell("retrieved", "plain"),
    "prompt-only": Cell("nothing", "tuned"),
    "full-stack": Cell("retrieved", "tuned"),
    "oracle": Cell("evidence", "tuned"),
    "verbose-fixed": Cell("nothing", "verbose-fixed"),
}
_CALIBRATION_CELL = "full-stack"
_JUDGE = re.compile(
    rf"(?:(?P<provider>{'|'.join(PROVIDERS)})(?::|$))?(?P<name>.*?)(?:@(?P<base_url>\w+://.*))?",
    re.S,
)


class MemorySettings(Settings):
    locomo: Path
    sample: Path | None = None
    calibration: bool = False
    cells: list[str] = Field(default=[])
    """All of them, if none is named."""
    provider: Provider | None = None
    model: str | None = None
    base_url: str | None = None
    judges: list[str] = Field(default=[], max_length=15)
    template: Path | None = None
    judge_prompt: Path | None = None
    max_tokens: int | None = Field(default=None, ge=1, le=1_000_000)

    @field_validator("cells")
    @classmethod
    def _known(cls, cells: list[str]) -> list[str]:
        if unknown := [cell for cell in cells if cell not in CELLS]:
            raise ValueError(f"{unknown[0]!r} is no cell; choose from {', '.join(CELLS)}")
        return cells

    def chosen_cells(self) -> list[str]:
        if not self.calibration:
            return [cell for cell in CELLS if cell in (self.cells or CELLS)]
        if set(self.cells) - {_CALIBRATION_CELL}:
            raise BadInput(f"calibration runs in {_CALIBRATION_CELL} alone; name no cells")
        return [_CALIBRATION_CELL]

    def pin_models(self) -> tuple[Pinned, list[Pinned]]:
        """The one that answers, and the judges."""
        flags = {"provider": self.provider, "name": self.model, "base_url": self.base_url}
        answerer = pin_model(flags)
        return answerer, [_pin_judge(one.strip(), answerer) for one in self.judges] or [answerer]


def _pin_judge(written: str, answerer: Pinned) -> Pinned:
    """`[PROVIDER:]NAME[@URL]`. A name alone is on the answering model's server."""
    match = _JUDGE.fullmatch(written)
    if not (written and match):
        raise BadInput("a judge has no name; give it as [PROVIDER:]NAME[@URL]")
    if match["provider"] or match["base_url"]:
        return pin_model({key: value or None for key, value in match.groupdict().items()})
    return answerer._replace(name=written)
