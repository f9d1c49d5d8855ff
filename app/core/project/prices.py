"""The `[prices]` table of the user's config, and what tokens cost by it."""

from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict, Field, RootModel

from ..model.usage import Usage
from .config_files import user_config_path
from .config_tables import read_table

ANY_MODEL = "*"


class Price(BaseModel):
    """US dollars per million tokens. Cached tokens cost the same as input unless they are given."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float | None = Field(default=None, ge=0)
    cache_write: float | None = Field(default=None, ge=0)

    def of(self, usage: Usage) -> float:
        prices = (self.input, self.cache_read, self.cache_write, self.output)
        paid = zip(usage[:4], prices, strict=True)
        return sum((n or 0) * (self.input if price is None else price) for n, price in paid) / 1e6


Prices = Mapping[str, Price]


def user_prices() -> dict[str, Price]:
    """Raises BadInput if the table is invalid."""
    return read_table(user_config_path(), "prices", RootModel[dict[str, Price]]).root


def price_in(prices: Prices, model: str) -> Price | None:
    """The model's own, or else that of the longest name that fits it and ends in `*`."""
    fitting = (n for n in prices if n.endswith(ANY_MODEL) and model.startswith(n[:-1]))
    return prices.get(model) or prices.get(max(fitting, key=len, default=ANY_MODEL))


def dollars(value: float) -> str:
    return f"${value:,.2f}" if value >= 1 or not value else f"${value:.{2 + (value < 0.1) * 2}f}"
