"""A model's list prices as flat rates, since asking for each call's price is too slow."""

from datetime import UTC, date, datetime, time
from functools import cache

from msgspec import Struct

from inspector.core.model import Usage
from inspector.core.tokens.prices import cost

_N = 10_000  # tokens; below any surcharge for long contexts


class Rates(Struct, frozen=True):
    """In dollars a token."""

    plain: float = 0.0  # input, with no cache
    fresh: float = 0.0  # input that is written to the cache
    fresh_for_an_hour: float = 0.0
    cached: float = 0.0
    output: float = 0.0


@cache
def rates_of(model: str, day: date | None = None) -> Rates | None:
    usages = (
        Usage(_N),
        Usage(_N, cache_write=_N),
        Usage(_N, cache_write=_N, cache_write_1h=_N),
        Usage(_N, cache_read=_N),
        Usage(0, _N),
    )
    when = datetime.combine(day, time(12), UTC) if day else None
    prices = [cost(model, usage, when) for usage in usages]
    return None if None in prices else Rates(*((price or 0) / _N for price in prices))
