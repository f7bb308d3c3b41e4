import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector.core.reducers import difference, extract, narrow, trim
from inspector.core.tokens.counter import count_tokens
from tests.reducers.logs import FAILING, NOISE

KNOWN = sorted({line for sample in FAILING.values() for line in sample.text.split("\n")[39:]})
PLAIN = st.text(st.characters(exclude_characters="\r\n\x1b…"), max_size=40)
LINES = st.lists(st.sampled_from(KNOWN) | PLAIN, min_size=20, max_size=80)
LIMITS = st.integers(-1, 400)
GAP = re.compile(r"\[… ([\d,]+) lines? …\]")


def assert_accounts_for(rows, lines):
    """Each row is the next line, or says how many lines to pass over."""
    at = 0
    for row in rows:
        if gap := GAP.fullmatch(row):
            at += int(gap[1])
        else:
            assert row == lines[at]
            at += 1
    assert at == len(lines)


@given(LINES, LIMITS, st.booleans())
def test_an_extract_is_within_its_limit_and_accounts_for_every_line(lines, limit, is_search):
    if body := extract("\n".join(lines) + "\n", limit, count_tokens, is_search=is_search):
        assert count_tokens(body) <= limit
        rows = [row for row in body.split("\n") if not re.match(r"\[… \d+ more ", row)]
        assert_accounts_for(rows, lines)


@given(st.text(), st.integers(1, 200), LIMITS)
def test_a_trim_is_within_its_limit(text, times, limit):
    body = trim(text * times, limit, count_tokens)
    assert body is None or count_tokens(body) <= limit


@given(LINES, st.integers(0, 20), st.integers(0, 20), st.lists(PLAIN, max_size=3))
def test_a_difference_accounts_for_every_new_line(old, start, length, added):
    new = old[:start] + added + old[start + length :]
    body = difference("\n".join(new) + "\n" + NOISE, "\n".join(old) + "\n" + NOISE)
    if body and not body.startswith("[No change"):
        rows = [row for row in body.split("\n") if not row.startswith("- ")]
        rows = [row if GAP.fullmatch(row) else row[2:] for row in rows]
        assert_accounts_for(rows, new + NOISE.splitlines())


@given(LINES, st.lists(st.sampled_from(KNOWN) | PLAIN), st.sets(st.sampled_from(["E", "FAIL"])))
def test_a_narrowed_read_accounts_for_every_line(lines, edited, mentioned):
    if body := narrow(lines, 5, edited, mentioned):
        assert_accounts_for(body.split("\n"), [f"{n}\t{line}" for n, line in enumerate(lines, 5)])


@pytest.mark.parametrize("unit", [" ", "_ ", "a:1", "1", "a.", "\x1b[", "\x1b]", "\r", "(", "in "])
def test_hostile_text_takes_few_counts(unit):
    text = f"1 failed in 0.1s\n___ test ___\n{unit * 200_000}x\n" + f"E   {unit * 150}\n" * 200
    counted = []

    def count(part):
        counted.append(len(part))
        return len(part) // 4

    trim(text, 500, count)
    extract(text, 500, count)
    extract(text, 500, count, is_search=True)
    difference(text, f"other\n{text}")
    narrow(text.split("\n"), 1, [unit * 3], {"a"})
    assert len(counted) <= 15
    assert sum(counted) < 100_000
