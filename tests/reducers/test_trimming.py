import re

import pytest

from inspector.core.reducers import trim
from inspector.core.tokens.counter import count_tokens

LINES = [f"this is line {number}" for number in range(500)]


def test_keeps_whole_lines_from_both_ends_and_counts_the_rest():
    body = trim("\n".join(LINES), 200, count_tokens)
    head, left_out, tail = re.split(r"\n\[… (\d+) lines …\]\n", body)
    assert head.split("\n") == LINES[: head.count("\n") + 1]
    assert tail.split("\n") == LINES[head.count("\n") + 1 + int(left_out) :]
    assert 160 <= count_tokens(body) <= 200


@pytest.mark.parametrize("filling", ["word ", "購物車の合計", "🛒", "9f", "\ud83d"], ids=ascii)
def test_cuts_inside_one_huge_line(filling):
    body = trim(f"start {filling * 20_000} end", 200, count_tokens)
    assert re.fullmatch(r"start .*\n\[… [\d,]+ characters …\]\n.* end", body)
    assert 140 <= count_tokens(body) <= 200


def test_leaves_a_text_that_fits_or_a_limit_that_nothing_fits():
    assert trim("\n".join(LINES), 5_000, count_tokens) is None
    assert trim("\n".join(LINES), 2, count_tokens) is None
