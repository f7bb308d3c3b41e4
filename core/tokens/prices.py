"""List prices and windows, from the data that genai-prices ships. It is slow to import."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

from inspector.core.model import Usage

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation


def _look_up(model: str, usage: Usage, time: datetime | None) -> PriceCalculation | None:
    import genai_prices

    try:
        counts = genai_prices.Usage(
            input_tokens=usage.input,
            output_tokens=usage.output,
            cache_read_tokens=usage.cache_read,
            cache_write_tokens=usage.cache_write,
            cache_write_1h_tokens=usage.cache_write_1h,
        )
        return genai_prices.calc_price(counts, model, genai_request_timestamp=time)
    except (LookupError, ValueError):  # an unknown model, or figures that do not add up
        return None


def cost(model: str, usage: Usage, time: datetime | None = None) -> float | None:
    """In US dollars, at the prices of `time`."""
    found = _look_up(model, usage, time)
    return float(found.total_price) if found else None


def published_window(model: str) -> int | None:
    found = _look_up(model, Usage(0), None)
    return found.model.context_window if found else None
