"""What a run will send to models, and roughly what that costs, before anything is sent."""

from collections.abc import Sequence
from typing import NamedTuple

from ...model.usage import Usage
from ...project.prices import dollars
from ...system.text import counted
from .settings import RunSettings
from .storage.manifest import ModelLoad


class ModelForecast(NamedTuple):
    """The requests to one model. The cost is None without its price."""

    model: str
    role: str
    requests: int
    input_tokens: int
    output_tokens: int
    cost: float | None


class Forecast(NamedTuple):
    """The samples that are about to run, and the models that they will ask."""

    title: str
    samples: int
    models: list[ModelForecast]
    budget: float | None
    is_free: bool

    @property
    def requests(self) -> int:
        return sum(one.requests for one in self.models)

    @property
    def cost(self) -> float | None:
        costs = [one.cost for one in self.models if one.cost is not None]
        is_known = self.is_free or 0 < len(costs) == len(self.models)
        return sum(costs) if is_known else None

    def lines(self) -> list[str]:
        size = f"{self.title}: {counted(self.samples, 'sample')}"
        if self.is_free:
            return [f"{size}. It uses no model and costs nothing."]
        if not self.models:
            return [f"{size}. The run has no estimate of its requests."]
        if self.cost is None:
            total = "No estimate of the cost without a price; give --price IN,OUT."
        else:
            total = f"Rough estimate: {dollars(self.cost)}."
        limit = f" The run stops at {dollars(self.budget)}." if self.budget else ""
        first = f"{size}, about {counted(self.requests, 'request')}."
        return [first, *map(_model_line, self.models), total + limit]


def forecast(
    title: str, samples: int, loads: Sequence[ModelLoad], settings: RunSettings, *, is_free: bool
) -> Forecast:
    models = []
    for load in loads:
        usage = Usage(input=load.input_tokens * samples, output=load.output_tokens * samples)
        price = settings.price_of(load.model)
        cost = price.of(usage) if price else None
        requests = load.requests * samples
        models.append(ModelForecast(load.model, load.role, requests, usage[0], usage.output, cost))
    return Forecast(title, samples, models, settings.budget, is_free)


def _model_line(one: ModelForecast) -> str:
    tokens = f"about {_rounded(one.input_tokens)} tokens in and {_rounded(one.output_tokens)} out"
    cost = "" if one.cost is None else f", {dollars(one.cost)}"
    name = one.model or "The default model"
    return f"{name} {one.role}: {counted(one.requests, 'request')}, {tokens}{cost}."


def _rounded(tokens: int) -> str:
    return f"{round(tokens, 2 - len(str(tokens))):,}"
