"""The settings of the memory eval, and the cells and models that follow from them."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import Field, field_validator

from ....system.errors import BadInput
from ...models.choosing import SavedModel, resolve_model
from ...models.providers import PROVIDERS, Provider
from ..settings import RunSettings, setting


class MemoryVariant(NamedTuple):
    """What the model is shown in one variant, and with which prompt."""

    shown: Literal["nothing", "retrieved", "evidence"]
    prompt: str


CELLS = {
    "raw": MemoryVariant("nothing", "plain"),
    "memory-only": MemoryVariant("retrieved", "plain"),
    "prompt-only": MemoryVariant("nothing", "tuned"),
    "full-stack": MemoryVariant("retrieved", "tuned"),
    "oracle": MemoryVariant("evidence", "tuned"),
    "verbose-fixed": MemoryVariant("nothing", "verbose-fixed"),
}
_Flags = Mapping[str, str | None]
_CALIBRATION_CELL = "full-stack"
_JUDGE = re.compile(
    rf"(?:(?P<provider>{'|'.join(PROVIDERS)})(?::|$))?(?P<name>.*?)(?:@(?P<base_url>\w+://.*))?",
    re.S,
)


class MemorySettings(RunSettings):
    """The settings of the memory eval."""

    locomo: Path
    sample: Path | None = setting(
        "questions that `ktw eval sample` wrote (default: pick the same ones now)", "PATH"
    )
    calibration: bool = setting("answer 10 questions, for you to label", default=False)
    cells: list[str] = Field(default=[])
    """All of them, if none is named."""
    provider: Provider | None = setting("who serves the model (default: the first that is set up)")
    model: str | None = setting("the model that answers (default: the provider's)", "NAME")
    base_url: str | None = setting("the address of another server, such as Ollama", "URL")
    key_env: list[str] = setting(
        "the variable with a server's key; VAR@URL for a judge's", "VAR[@URL]", [], max_length=16
    )
    judges: list[str] = Field(default=[], max_length=15)
    template: Path | None = setting("your own tuned prompt, with {memory} and {question}", "FILE")
    judge_prompt: Path | None = setting(
        "your own prompt for the judges, with {question}, {gold}, {answer} and {evidence}", "FILE"
    )
    max_tokens: int | None = setting(
        "the longest reply, in tokens (default: the server's limit)", "N", ge=1, le=1_000_000
    )

    @field_validator("cells")
    @classmethod
    def _known(cls, cells: list[str]) -> list[str]:
        if unknown := [cell for cell in cells if cell not in CELLS]:
            raise ValueError(f"{unknown[0]!r} is not a variant; choose from {', '.join(CELLS)}")
        return cells

    def chosen_cells(self) -> list[str]:
        if not self.calibration:
            return [cell for cell in CELLS if cell in (self.cells or CELLS)]
        if set(self.cells) - {_CALIBRATION_CELL}:
            raise BadInput(f"calibration runs only {_CALIBRATION_CELL}; leave out --cells")
        return [_CALIBRATION_CELL]

    def choose_models(self) -> tuple[SavedModel, list[SavedModel]]:
        """The model that answers, and the judges."""
        judges = [_judge_flags(one.strip()) for one in self.judges]
        keys = _keys_by_url(self.key_env, self.base_url, [one["base_url"] for one in judges])

        def resolved(flags: _Flags) -> SavedModel:
            return resolve_model({**flags, "key_env": keys.get(_url_key(flags["base_url"]))})

        flags = {"provider": self.provider, "name": self.model, "base_url": self.base_url}
        answerer = resolved(flags)

        def judge(flags: _Flags) -> SavedModel:
            if flags["base_url"]:
                return resolved(flags)
            if flags["provider"]:
                return resolve_model(flags)
            return answerer._replace(name=flags["name"] or "")

        return answerer, [*map(judge, judges)] or [answerer]


def _judge_flags(written: str) -> _Flags:
    """`[PROVIDER:]NAME[@URL]`. A name alone is on the answering model's server."""
    match = _JUDGE.fullmatch(written)
    if not (written and match):
        raise BadInput("a judge has no name; give it as [PROVIDER:]NAME[@URL]")
    return {key: value or None for key, value in match.groupdict().items()}


def _keys_by_url(
    written: list[str], base_url: str | None, judge_urls: list[str | None]
) -> dict[str, str]:
    """`VAR[@URL]`. Without a URL it is for the answering model, where that cannot be mistaken."""
    keys: dict[str, str] = {}
    for variable, _, url in (one.strip().partition("@") for one in written):
        if not (url or base_url) and any(judge_urls):
            raise BadInput("it is not clear which server a key is for; give --key-env VAR@URL")
        if url and _url_key(url) not in map(_url_key, [base_url, *judge_urls]):
            raise BadInput("--key-env names a URL that neither --base-url nor a judge has")
        if keys.setdefault(_url_key(url or base_url), variable) != variable:
            raise BadInput("--key-env names two keys for one server; keep one")
    return keys


def _url_key(url: str | None) -> str:
    return (url or "").rstrip("/")
