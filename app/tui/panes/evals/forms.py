"""The Evals pane's forms that start and resume a run."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ....core.agents.table import AGENT_NAMES
from ....core.features.evals.running import starting
from ....core.features.evals.running.config_file import merged, read_config
from ....core.features.evals.runs import RunInfo
from ....core.features.evals.scoring import wording
from ....core.features.evals.settings import parse_price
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


class _Kind(NamedTuple):
    summary: str
    advice: str
    fields: tuple[str, ...]


_KINDS = {
    "search": _Kind(
        "Ways to find an entry. Offline, with no key.",
        "Every field is optional. Paths start at the project's root.",
        ("questions", "repeats", "config"),
    ),
    "agent": _Kind(
        "Claude Code or Codex, with and without ktw.",
        "This spends money or your subscription: the agent answers each question twice.",
        ("questions", "agent", "model", "limit", "repeats", "budget", "price", "config"),
    ),
    "memory": _Kind(
        "A model on LoCoMo, with and without memory; or its judges' calibration.",
        "This spends money, unless the model is local. Only locomo is required.",
        (
            *("locomo", "set", "model", "base_url", "judges", "budget", "price", "reason"),
            *("config", "key_env"),
        ),
    ),
}
_CHOICES = {"agent": (AGENT_NAMES, "first found"), "set": (("calibration",), "preflight")}
_HINTS = {
    "questions": "a JSON file; or none, to make them from this repository",
    "locomo": "locomo10.json, locomo10.zip or its folder",
    "model": "the default",
    "base_url": "another server, such as Ollama's",
    "judges": "models, with commas between; or the one that answers",
    "key_env": "the variable with base_url's key; VAR@URL for a judge's",
    "limit": "at most this many questions",
    "repeats": "1",
    "budget": "in dollars",
    "price": "dollars for a million tokens in and out, such as 3,15",
    "reason": "needed from a locked sample's fourth attempt",
    "config": "a TOML file with any other setting, and thresholds",
}


def kind_rows() -> list[Row]:
    return [
        Row([Line([Span(name, "strong")]), Line([Span(f"  {kind.summary}", "muted")])], name)
        for name, kind in _KINDS.items()
    ]


def _values(kind: str, typed: Mapping[str, str], root: str) -> dict[str, Any]:
    values: dict[str, Any] = {name: text for name, text in typed.items() if text}
    for name in values.keys() & {"questions", "locomo", "config"}:
        values[name] = Path(root, os.path.expanduser(values[name]))
    for name in values.keys() & {"judges", "key_env"}:
        values[name] = [one.strip() for one in values[name].split(",") if one.strip()]
    if values.pop("set", None):
        values["calibration"] = True
    if price := values.pop("price", None):
        values["prices"] = dict([parse_price(price)])
    if "budget" in values:
        values["budget"] = _dollars(values["budget"])
    config = values.pop("config", None)
    return merged(read_config(kind, config) if config else {}, values)


def _dollars(text: str) -> float:
    try:
        return float(text.removeprefix("$"))
    except ValueError:
        raise BadInput(f"budget: {text!r} is no amount; give one such as 2.50") from None


class RunForm(Form):
    """Stays open, with all that was typed, until the run is going."""

    HINT = "↑↓ field · ←→ choose · enter go · esc cancel"

    def __init__(
        self,
        title: str,
        fields: Mapping[str, ChoiceField | LineInput],
        advice: str,
        go: Callable[[Mapping[str, str]], str],
        gone: Callable[[str], None],
    ) -> None:
        """`go` runs in a thread and returns the run's id."""
        super().__init__(title, fields)
        self._advice, self._go, self._gone = advice, go, gone
        self._is_busy = False

    def on_mount(self) -> None:
        self._say(self._advice, "muted")

    def _say(self, text: str, style: str) -> None:
        self.text.show([paragraph(span(text, style))])

    async def action_save(self) -> None:
        if not self._is_busy:
            self._is_busy = True
            self._say("Checking and copying the inputs …", "accent")
            self.app.run_worker(self._submit(self.values), group="start", exit_on_error=False)

    async def _submit(self, values: Mapping[str, str]) -> None:
        started: list[str] = []
        fault = await error_of(lambda: started.append(self._go(values)))
        self._is_busy = False
        if started:
            self._gone(started[0])
        if self.is_active and started:
            self.dismiss()
        elif self.is_active:
            self._say(glyphs.failure(fault), "bad")
        elif fault:
            toasts.warn(self.app, fault)


def start_form(root: str, kind: str, gone: Callable[[str], None]) -> RunForm:
    def go(typed: Mapping[str, str]) -> str:
        # Its own workspace: copying the project would hold up every search in the shared one.
        own = Workspace(root)
        try:
            return starting.start(own, kind, _values(kind, typed, root)).manifest.id
        finally:
            own.close()

    fields = {
        name: ChoiceField(*_CHOICES[name])
        if name in _CHOICES
        else LineInput(placeholder=_HINTS[name])
        for name in _KINDS[kind].fields
    }
    return RunForm(f"New {kind} eval", fields, _KINDS[kind].advice, go, gone)


def resume_form(info: RunInfo, gone: Callable[[str], None]) -> RunForm:
    def go(typed: Mapping[str, str]) -> str:
        limits = {"budget": _dollars(typed["budget"])} if typed["budget"] else {}
        starting.resume(info.run, limits, retry_errors=bool(typed.get("errors")))
        return info.manifest.id

    counts, budget = info.status.counts, info.budget
    fields: dict[str, ChoiceField | LineInput] = {}
    if counts.errors:
        fields["errors"] = errors = ChoiceField(["run again"], "keep")
        errors.value = "run again" * (info.status.state == "finished")
    fields["budget"] = LineInput(placeholder=f"as before, {f'${budget:g}' if budget else 'none'}")
    left = f"So far: {wording.counts(counts, info.manifest.total)}."
    return RunForm(f"Resume {info.manifest.short_id}", fields, left, go, gone)
