import pytest

from inspector.core.reducers import difference
from tests.reducers.logs import NOISE


def test_shows_what_changed_with_the_line_before_and_the_status():
    previous = f"Exit code 1\n{NOISE}test_tax\n  FAILED\n{NOISE}"
    assert difference(previous.replace("FAILED", "ok"), previous).split("\n") == [
        "  Exit code 1",
        "[… 40 lines …]",
        "  test_tax",
        "-   FAILED",
        "+   ok",
        "[… 40 lines …]",
    ]


def test_says_when_nothing_changed():
    assert difference(NOISE, NOISE) == "[No change since the previous run.]"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("===== 3 passed in 9.41s =====", "==== 3 passed in 10.02s ===="),
        ("  ✓ gives the expected total (13 ms)", "  ✓ gives the expected total"),
        ("--- FAIL: TestTotal (0.00s)", "--- FAIL: TestTotal (0.01s)"),
        ("ok  \tshop/cart\t0.002s", "ok  \tshop/cart\t(cached)"),
        ("2025-06-15T00:46:15+01:00 started", "2025-06-16T10:00:01+01:00 started"),
        ("Chunk ID: a1\nWall time: 0.05 seconds", "Chunk ID: 7f\nWall time: 1.2 seconds"),
        ("self = <Cart object at 0x7fa105faedd0>", "self = <Cart object at 0x7fb1aafa0010>"),
    ],
)
def test_ignores_times(before, after):
    assert difference(NOISE + after, NOISE + before).startswith("[No change")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("3 passed in 0.41s", "4 passed in 0.41s"),
        ("timeout: 0.5s", "timeout: 1.5s"),
        ("memory 512m", "memory 256m"),
        ("    Received: 10:00:00", "    Received: 11:00:00"),
        ("first\nsecond", "second\nfirst"),
    ],
)
def test_a_value_or_an_order_is_a_change(before, after):
    assert "\n+ " in difference(NOISE + after, NOISE + before)


def test_a_long_stretch_that_went_is_counted():
    assert difference(NOISE, NOISE + "a failure\n" * 100).endswith("- [… 92 lines …]")


def test_leaves_an_output_that_is_mostly_new():
    assert difference(NOISE, "something else") is None
