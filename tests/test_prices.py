from datetime import UTC, datetime

import genai_prices
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from inspector.core.model import Usage
from inspector.core.tokens.prices import cost

MODELS = [
    "claude-opus-4-6",
    "claude-sonnet-4-5",
    "gpt-5",
    "gemini-2.5-pro",
    "deepseek-chat",
    "o3",
]
SIZES = st.integers(0, 150_000)
TIMES = st.datetimes(datetime(2025, 1, 1), datetime(2027, 1, 1), timezones=st.just(UTC))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(MODELS), SIZES, SIZES, SIZES, SIZES, SIZES, TIMES)
@example("gemini-2.5-pro", 200_000, 0, 0, 0, 9, datetime(2026, 1, 1, tzinfo=UTC))
@example("gemini-2.5-pro", 200_001, 0, 0, 0, 9, datetime(2026, 1, 1, tzinfo=UTC))
def test_a_cost_is_the_one_that_the_library_works_out(model, fresh, read, short, long, out, time):
    total = fresh + read + short + long
    counts = genai_prices.Usage(
        input_tokens=total,
        output_tokens=out,
        cache_read_tokens=read,
        cache_write_tokens=short + long,
        cache_write_1h_tokens=long,
    )
    wanted = genai_prices.calc_price(counts, model, genai_request_timestamp=time).total_price
    found = cost(model, Usage(total, out, read, short + long, long), time)
    assert found == pytest.approx(float(wanted), abs=1e-9)


def test_an_unknown_model_and_impossible_figures_have_no_cost():
    assert cost("no-such-model", Usage(10)) is None
    assert cost("gpt-5", Usage(10, cache_read=11)) is None
