"""A run's manifest, which never changes, and its status, which its runner keeps up to date."""

from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from ....system.versioned import VersionedFile
from ..settings import RunSettings

MANIFEST, STATUS, SAMPLES, SUMMARY = "manifest.json", "status.json", "samples.jsonl", "summary.md"

State = Literal["running", "finished", "cancelled", "stopped", "crashed", "interrupted"]


class ModelLoad(BaseModel):
    """What one sample is expected to send to one model, and to get back."""

    model: str
    role: Literal["answers", "judges"]
    requests: int
    input_tokens: int
    output_tokens: int


class Manifest(VersionedFile):
    """`manifest.json`: a run's settings and the hashes of its inputs."""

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
    """Which run of the fixed set of questions `locked` this is; 0 without such a set."""
    is_calibration: bool
    is_free: bool
    models: dict[str, str] = Field(default_factory=dict)
    loads: list[ModelLoad] = Field(default_factory=list)

    @property
    def short_id(self) -> str:
        return self.id[:8]

    @property
    def settings(self) -> RunSettings:
        """The settings that every kind has."""
        return RunSettings(
            **{k: v for k, v in self.config.items() if k in RunSettings.model_fields}
        )

    @model_validator(mode="after")
    def _has_settings(self) -> Self:
        _ = self.settings
        return self


class Counts(BaseModel):
    """How many samples passed, failed and were errors, and what they cost."""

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
    """A sample that has started and not ended."""

    case: str
    cell: str
    question: str
    since: float


class RunStatus(VersionedFile):
    """`status.json`: a run's state and progress."""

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
    """The limits that a resume changed."""
    flights: list[RunningSample] = Field(default_factory=list)
    facts: dict[str, dict[str, float]] = Field(default_factory=dict)
    seconds: float = 0
    """Spent running samples, over all starts."""
    began: tuple[float, int] | None = None
    """When this start ran its first sample, and how many were done by then."""

    @property
    def cost(self) -> float:
        return self.counts.cost + self.dropped_cost

    def settings(self, manifest: Manifest) -> RunSettings:
        """Those of the manifest, with the limits that a resume changed."""
        return manifest.settings.model_copy(update=self.changed)

    def clear_running(self, *, is_free: bool) -> None:
        self.cut_short += 0 if is_free else len(self.flights)
        self.flights, self.began = [], None
