"""Putting a cost on tokens, and adding them up. These functions are pure."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date, datetime
from typing import NamedTuple, TypeVar

from ....agents.spending import SessionUsage, summed
from ....llm.calls import ModelCall
from ....model.usage import Usage
from ....project.prices import Prices, price_in

_Key = TypeVar("_Key")


class Spent(NamedTuple):
    """Tokens, and as much of their cost as is known."""

    tokens: Usage = Usage()
    cost: float | None = None
    """None if no part of it is known."""
    is_partial: bool = False
    """Some use has no cost, so the real one is higher."""

    @property
    def all_tokens(self) -> int:
        return sum(self.tokens[:4])


class Charge(NamedTuple):
    """What one conversation, or one call of ktw's own, used of one model on one day."""

    topic: str
    day: date
    model: str
    is_own_call: bool
    spent: Spent


def total(charges: Iterable[Charge]) -> Spent:
    parts = [one.spent for one in charges]
    costs = [one.cost for one in parts if one.cost is not None]
    tokens = summed(one.tokens for one in parts)
    return Spent(tokens, sum(costs) if costs else None, any(one.is_partial for one in parts))


def grouped(charges: Iterable[Charge], key: Callable[[Charge], _Key]) -> dict[_Key, list[Charge]]:
    groups = defaultdict(list)
    for one in charges:
        groups[key(one)].append(one)
    return dict(groups)


def of_conversation(topic: str, used: SessionUsage, prices: Prices) -> list[Charge]:
    """The agent's own figure comes first, unless it is out of date and the prices give more."""
    parts = [_priced(tokens, key.model, prices) for key, tokens in used.tokens.items()]
    is_priced = not any(one.is_partial for one in parts)
    by_prices = sum(one.cost or 0 for one in parts)
    if used.cost is not None and not (used.is_cost_behind and by_prices >= used.cost):
        # It states one figure for the whole conversation, which may span days.
        weights = [(one.cost or 0) if is_priced and by_prices else one.all_tokens for one in parts]
        whole = sum(weights) or 1
        parts = [
            Spent(one.tokens, used.cost * weight / whole, used.is_cost_behind)
            for one, weight in zip(parts, weights, strict=True)
        ]
    return [Charge(topic, *key, False, one) for key, one in zip(used.tokens, parts, strict=True)]


def of_call(call: ModelCall, prices: Prices) -> Charge:
    """Raises ValueError if its time cannot be read."""
    day = datetime.fromisoformat(call.at).astimezone().date()
    model = call.model.partition(":")[2] or call.model
    tokens = Usage(*((call.tokens or {}).get(name, 0) for name in Usage._fields[:4]))
    if call.cost is not None:
        spent = Spent(tokens, call.cost)
    else:
        spent = _priced(tokens, model, prices) if call.tokens else Spent(is_partial=True)
    return Charge(call.topic, day, model, True, spent)


def _priced(tokens: Usage, model: str, prices: Prices) -> Spent:
    price = price_in(prices, model)
    return Spent(tokens, price.of(tokens)) if price else Spent(tokens, is_partial=True)
