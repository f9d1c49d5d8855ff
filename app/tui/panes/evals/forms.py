"""The Evals pane's forms that start and resume a run."""

import os
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import NamedTuple

from ....commands.arguments import FILES, Argument
from ....commands.context import Context
from ....commands.table import COMMANDS
from ....core.features.evals.forecast import Forecast
from ....core.features.evals.kinds import suite_of
from ....core.features.evals.running import starting
from ....core.features.evals.runs import RunInfo
from ....core.features.evals.scoring import wording
from ....core.index.workspace import Workspace
from ....core.system.errors import BadInput
from ....widgets import glyphs
from ....widgets.document import paragraph
from ....widgets.form import ChoiceField, Form
from ....widgets.line_input import LineInput
from ....widgets.row_list import Row
from ....widgets.styled_text import Line, Span
from ...common import toasts
from ...common.jobs import error_of
from ...common.spans import span

_Start = Callable[[Mapping[str, str], bool], RunInfo | Forecast]
"""Takes what was typed, and whether only to forecast. It runs in a thread."""


class _Kind(NamedTuple):
    summary: str
    advice: str
    fields: str
    """Arguments of its command, which say what each field takes."""


_KINDS = {
    "search": _Kind(
        "Compare ways to find an entry. Offline and free.",
        "Every field is optional: press Enter to start. Paths start at the project's root.",
        "questions repeats config",
    ),
    "agent": _Kind(
        "Compare a coding agent with and without ktw. Costs money.",
        "This spends money or your subscription: the agent answers each question twice, or"
        " three times with hooks.",
        "questions agent model hooks limit repeats budget price config",
    ),
    "memory": _Kind(
        "Test whether search helps a model recall long chats. Needs a model.",
        "This spends money, unless the model is local. Only locomo is required: LoCoMo is a public "
        "set of long conversations, which you download. A calibration run answers 10 questions for "
        "you to label, to check the judges. Separate several judges with commas.",
        "locomo calibration model base_url judges budget price reason config key_env",
    ),
}


def kind_rows() -> list[Row]:
    return [
        Row([Line([Span(name, "strong")]), Line([Span(f"  {kind.summary}", "muted")])], name)
        for name, kind in _KINDS.items()
    ]


def _field(argument: Argument) -> ChoiceField | LineInput:
    if argument.type is bool:
        return ChoiceField(["yes"], "no")
    if choices := argument.details.get("choices"):
        return ChoiceField(choices, "default")
    return LineInput(placeholder=argument.help)


def _value(argument: Argument, text: str) -> object:
    """Other numbers stay text, for the eval's settings to check."""
    if argument.name == "budget":
        return _dollars(text)
    if argument.name == "price":
        return [text]
    if argument.is_list:
        return [one.strip() for one in text.split(",") if one.strip()]
    return os.path.expanduser(text) if argument.details.get("complete") == FILES else text


def _dollars(text: str) -> float:
    try:
        return float(text.removeprefix("$"))
    except ValueError:
        raise BadInput(f"budget: {text!r} is not an amount; write one like 2.50") from None


class RunForm(Form):
    """A form that stays open, with everything typed, until the run has started."""

    HINT = "↑↓ field · ←→ choose · enter start · esc cancel"

    def __init__(
        self,
        title: str,
        fields: Mapping[str, ChoiceField | LineInput],
        advice: str,
        start: _Start,
        started: Callable[[str], None],
        *,
        is_free: bool,
    ) -> None:
        """A run that costs money starts at a second Enter, below its forecast."""
        super().__init__(title, fields)
        self._advice, self._start, self._started = advice, start, started
        self._is_busy, self._is_free = False, is_free
        self._forecast_for: Mapping[str, str] | None = None

    def on_mount(self) -> None:
        self._say(self._advice, "muted")

    def edited(self, field: str) -> None:
        if self._forecast_for is not None:
            self._forecast_for = None
            self._say(self._advice, "muted")

    def _say(self, text: str, style: str) -> None:
        self.text.show([paragraph(span(text, style))])

    async def action_save(self) -> None:
        if not self._is_busy:
            self._is_busy = True
            self._say("Checking and copying the inputs …", "accent")
            self.app.run_worker(self._submit(self.values), group="start", exit_on_error=False)

    async def _submit(self, values: Mapping[str, str]) -> None:
        results: list[RunInfo | Forecast] = []
        dry_run = not self._is_free and values != self._forecast_for
        error = await error_of(lambda: results.append(self._start(values, dry_run)))
        self._is_busy, result = False, next(iter(results), None)
        if isinstance(result, Forecast):
            self._forecast_for = values
            self._say(" ".join(["Press Enter again to start.", *result.lines()]), "warn")
        elif result:
            self._started(result.manifest.id)
            if self.is_active:
                self.dismiss()
        elif self.is_active:
            self._say(glyphs.failure(error), "bad")
        elif error:
            toasts.warn(self.app, error)


def start_form(root: str, kind: str, started: Callable[[str], None]) -> RunForm:
    command = COMMANDS[f"eval {kind}"].load()
    arguments = command.arguments()

    def start(typed: Mapping[str, str], dry_run: bool) -> RunInfo | Forecast:
        values = {name: _value(arguments[name], text) for name, text in typed.items() if text}
        # Its own workspace: copying the project would hold up every search in the shared one.
        with closing(Workspace(root)) as workspace:
            context = Context(root, workspace)
            result: RunInfo | Forecast = command(
                context, detach=True, dry_run=dry_run, **values
            ).run()
            return result

    fields = {name: _field(arguments[name]) for name in _KINDS[kind].fields.split()}
    advice, is_free = _KINDS[kind].advice, suite_of(kind).IS_FREE
    return RunForm(f"New {kind} eval", fields, advice, start, started, is_free=is_free)


def resume_form(info: RunInfo, started: Callable[[str], None]) -> RunForm:
    def start(typed: Mapping[str, str], dry_run: bool) -> RunInfo | Forecast:
        limits = {"budget": _dollars(typed["budget"])} if typed["budget"] else {}
        retry_errors = bool(typed.get("errors"))
        if dry_run:
            return starting.remaining(info.run, limits, retry_errors=retry_errors)
        starting.resume(info.run, limits, retry_errors=retry_errors)
        return info

    counts, budget = info.status.counts, info.budget
    fields: dict[str, ChoiceField | LineInput] = {}
    if counts.errors:
        fields["errors"] = errors = ChoiceField(["run again"], "keep")
        errors.value = "run again" * (info.status.state == "finished")
    before = f"${budget:g}" if budget else "no limit"
    fields["budget"] = LineInput(placeholder=f"in dollars (now: {before})")
    progress = f"So far: {wording.counts(counts, info.manifest.total)}."
    title = f"Resume run {info.manifest.short_id}"
    return RunForm(title, fields, progress, start, started, is_free=info.manifest.is_free)
