"""List prices and windows, from the data that genai-prices ships. It is slow to import."""

from bisect import bisect_left
from datetime import UTC, datetime
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from inspector.core.model import Usage

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, ModelPrice


class _Rates(Struct, frozen=True):
    """In dollars. Within one tier, a call's price is linear in its tokens."""

    call: float
    fresh: float
    read: float
    written: float
    written_1h: float
    output: float


class _Tariff:
    """The library takes 100 µs to price a call, so it is asked only for each tier's rates."""

    def __init__(self, prices: ModelPrice) -> None:
        self._prices = prices
        tiers = (tier for price in vars(prices).values() for tier in getattr(price, "tiers", ()))
        self._starts = sorted({tier.start for tier in tiers})
        self._rates = [self._rates_at(start + 1) for start in (0, *self._starts)]

    def cost(self, usage: Usage) -> float | None:
        rates = self._rates[bisect_left(self._starts, usage.input)]
        fresh = usage.input - usage.cache_read - usage.cache_write
        if fresh < 0:
            return None
        dollars = (
            rates.call
            + rates.fresh * fresh
            + rates.read * usage.cache_read
            + rates.written * (usage.cache_write - usage.cache_write_1h)
            + rates.written_1h * usage.cache_write_1h
            + rates.output * usage.output
        )
        return round(dollars, 12)

    def _rates_at(self, size: int) -> _Rates:
        call = self._price(0)
        inputs = (
            self._price(size),
            self._price(size, cache_read_tokens=size),
            self._price(size, cache_write_tokens=size),
            self._price(size, cache_write_tokens=size, cache_write_1h_tokens=size),
        )
        fresh, read, written, written_1h = (float((price - call) / size) for price in inputs)
        output = self._price(size, output_tokens=1) - inputs[0]
        return _Rates(float(call), fresh, read, written, written_1h, float(output))

    def _price(self, size: int, **counts: int) -> Decimal:
        import genai_prices

        usage = genai_prices.Usage(input_tokens=size, **counts)
        return self._prices.calc_price(usage)["total_price"]


_tariffs: dict[int, _Tariff] = {}  # by the identity of the prices, which a tariff keeps alive


@lru_cache(maxsize=256)
def _model(name: str) -> ModelInfo | None:
    import genai_prices

    try:
        return genai_prices.calc_price(genai_prices.Usage(input_tokens=0), name).model
    except LookupError, ValueError:
        return None


def cost(model: str, usage: Usage, time: datetime | None = None) -> float | None:
    """In US dollars, at the prices of `time`. None for an unknown model or impossible figures."""
    if not (found := _model(model)):
        return None
    prices = found.get_prices(time or datetime.now(UTC))
    if id(prices) not in _tariffs:
        _tariffs[id(prices)] = _Tariff(prices)
    return _tariffs[id(prices)].cost(usage)


def published_window(model: str) -> int | None:
    found = _model(model)
    return found.context_window if found else None
