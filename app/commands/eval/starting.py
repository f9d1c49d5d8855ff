"""What the commands that start or resume a run share: their flags, and following the run."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar

from ...core.features.evals.forecast import Forecast
from ...core.features.evals.kinds import suite_of
from ...core.features.evals.running import starting
from ...core.features.evals.running.config_file import merged, read_config
from ...core.features.evals.runs import RunInfo, RunStore
from ...core.features.evals.settings import LIMITS, RunSettings, is_path, parse_price
from ...core.system.errors import BadInput
from ..arguments import FILES, Argument, option
from ..command import Command
from ..reply import Reply
from . import formats
from .flags import RUN_SECTION, flags_of
from .runs import RunCommand

_POLL_SECONDS = 0.1


class _Following(Command[RunInfo | Forecast]):
    WRITES = True

    detach: bool = option("print the run's id and return, while the run continues")
    dry_run: bool = option("only print the models, the number of requests and the estimated cost")

    def announce(self, forecast: Forecast) -> None:
        for line in forecast.lines():
            self.context.note(line)

    def follow(self, store: RunStore, run_id: str) -> RunInfo:
        """Ctrl+C cancels the run, as whoever presses it expects the spending to stop."""
        info = store.named(run_id)
        try:
            with self.context.progress() as show:
                while info.is_running and not self.detach:
                    show(formats.progress_line(info))
                    time.sleep(_POLL_SECONDS)
                    info = store.named(run_id)
        except KeyboardInterrupt:
            info.run.cancel()
            self.context.note(f"cancelled; continue with `ktw eval resume {run_id[:8]}`")
            raise
        return info

    def reply(self, result: RunInfo | Forecast) -> Reply:
        if isinstance(result, Forecast):
            return formats.forecast_reply(result)
        return formats.state_reply(result) if self.detach else formats.report(result)


def _threshold(text: str) -> str:
    if not text.rpartition("=")[0]:
        raise BadInput(f"{text!r} is not a threshold; write one like ktw-bm25.recall@10=0.8")
    return text


class StartRun(_Following):
    """Starts a run of one kind of eval. Most of its flags come from that kind's settings."""

    KIND: ClassVar[str]

    config: str | None = option(
        "a TOML file with any other settings, and thresholds",
        metavar="FILE",
        section=RUN_SECTION,
        complete=FILES,
    )
    price: list[str] = option(
        "dollars per million input and output tokens, such as 3,15",
        metavar="[MODEL=]IN,OUT",
        section=RUN_SECTION,
    )
    at_least: list[str] = option(
        "fail the run if a variant's rate is below X; may be repeated",
        metavar="VARIANT[.RATE]=X",
        parse=_threshold,
        section=RUN_SECTION,
    )
    max_errors: int | None = option(
        "fail the run if it has more than N errors (default: 0)", metavar="N", section=RUN_SECTION
    )

    @classmethod
    def arguments(cls) -> dict[str, Argument]:
        return flags_of(suite_of(cls.KIND).SETTINGS) | super().arguments()

    def run(self) -> RunInfo | Forecast:
        context, config = self.context, {}
        if self.config is not None:
            config = read_config(self.KIND, Path(context.given_path(self.config)))
        values = merged(config, self._settings())
        if self.dry_run:
            return starting.preview(context.workspace, self.KIND, values)
        run = starting.start(context.workspace, self.KIND, values, self.announce)
        return self.follow(RunStore(context.root), run.manifest.id)

    def _settings(self) -> dict[str, Any]:
        """An argument gives the setting of the same name."""
        values: dict[str, Any] = {}
        for name, field in suite_of(self.KIND).SETTINGS.model_fields.items():
            # A switch that is off was not given, so the config file still decides.
            if (value := getattr(self, name, None)) is not None and value is not False:
                values[name] = Path(self.context.given_path(value)) if is_path(field) else value
        at_least = _by_name("--at-least", (one.rpartition("=")[::2] for one in self.at_least))
        return values | {
            "prices": _by_name("--price", map(parse_price, self.price)),
            "thresholds": {"max_errors": self.max_errors, "at_least": at_least},
        }


def _by_name(flag: str, pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if found.setdefault(name, value) != value:
            raise BadInput(f"{flag} is given twice for {name or 'the model'}; keep one")
    return found


def comma_list(text: str) -> list[str]:
    return text.replace(",", " ").split()


class RunAgentEval(StartRun):
    """Has a coding agent answer questions, with and without ktw."""

    KIND = "agent"


class ResumeRun(_Following, RunCommand[RunInfo | Forecast]):
    """Runs the samples that a run still lacks."""

    retry_errors: bool = option("also run the samples that ended in an error again")

    @classmethod
    def arguments(cls) -> dict[str, Argument]:
        flags = flags_of(RunSettings, default="as before")
        return super().arguments() | {name: flags[name] for name in LIMITS}

    def run(self) -> RunInfo | Forecast:
        info = self.store.named(self.run_id)
        limits = {name: value for name in LIMITS if (value := getattr(self, name)) is not None}
        if self.dry_run:
            return starting.remaining(info.run, limits, retry_errors=self.retry_errors)
        starting.resume(info.run, limits, retry_errors=self.retry_errors, announce=self.announce)
        return self.follow(self.store, info.manifest.id)
