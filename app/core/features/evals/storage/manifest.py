"""A run's manifest, which never changes, and its status, which its runner keeps up to date."""

import json
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ....system.versioned import VersionedFile
from ..settings import RunSettings

MANIFEST, STATUS, SAMPLES, SUMMARY = "manifest.json", "status.json", "samples.jsonl", "summary.md"

State = Literal["running", "finished", "cancelled", "stopped", "crashed", "interrupted"]


class Manifest(VersionedFile):
    id: str = Field(pattern=r"^[0-9a-f-]{36}$")
    kind: str
    title: str
    created_at: str
    version: str
    commit: str
    changed_files: int
    config: dict[str, Any]
    cells: list[str]
    total: int = Field(ge=1)
    data: dict[str, str]
    prompts: dict[str, str]
    notes: list[str]
    judges: list[str]
    unpriced: list[str]
    locked: str
    attempt: int
    """At the locked sample; 0 without one."""
    is_calibration: bool
    is_free: bool
    models: dict[str, str] = Field(default_factory=dict)

    @property
    def short_id(self) -> str:
        return self.id[:8]

    @property
    def settings(self) -> RunSettings:
        """Those that every kind has."""
        return RunSettings(
            **{k: v for k, v in self.config.items() if k in RunSettings.model_fields}
        )

    @model_validator(mode="after")
    def _has_settings(self) -> Self:
        _ = self.settings
        return self


class Counts(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    passes: int = 0
    failures: int = 0
    errors: int = 0
    cost: float = 0
    partial_costs: int = 0
    """Samples whose cost is not wholly known."""
    commonest_error: str = ""

    @property
    def done(self) -> int:
        return self.passes + self.failures + self.errors


class RunningSample(NamedTuple):
    case: str
    cell: str
    question: str
    since: float


class RunStatus(VersionedFile):
    state: State = "running"
    reason: str = ""
    """Why it ended early, or what it is doing before its first sample."""
    passed: bool = False
    counts: Counts = Counts()
    dropped_cost: float = 0
    """Spent on samples that were cancelled, or that were errors and were retried."""
    cut_short: int = 0
    """Paid samples that a cancel or a kill ended. Their last call's cost is not known."""
    is_retrying: bool = False
    """This start runs the errors again. Each counts until its new result is there."""
    retried: int = 0
    changed: dict[str, float] = Field(default_factory=dict)
    """The limits that a resume set anew."""
    flights: list[RunningSample] = Field(default_factory=list)
    facts: dict[str, dict[str, float]] = Field(default_factory=dict)
    seconds: float = 0
    """Of sampling, over all starts."""
    began: tuple[float, int] | None = None
    """When this start began to sample, and how many were done by then."""

    @property
    def cost(self) -> float:
        return self.counts.cost + self.dropped_cost

    def land(self, *, is_free: bool) -> None:
        """Nothing is in flight any more."""
        self.cut_short += 0 if is_free else len(self.flights)
        self.flights, self.began = [], None


def json_line(value: object) -> bytes:
    """In ASCII, without the lone surrogates that a strict parser refuses."""
    whole = json.dumps(value, ensure_ascii=False, allow_nan=False).encode(errors="replace")
    return json.dumps(json.loads(whole), separators=(",", ":")).encode() + b"\n"
