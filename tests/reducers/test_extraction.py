import re

import pytest

from inspector.core.reducers import extract
from inspector.core.tokens.counter import count_tokens
from tests.reducers.logs import FAILING, NOISE


def rows_of(text, limit=1_000, **options):
    return extract(text, limit, count_tokens, **options).split("\n")


@pytest.mark.parametrize("name", FAILING)
def test_keeps_failures_and_drops_the_rest(name):
    text, kept, dropped = FAILING[name]
    rows = rows_of(text)
    assert [line for line in kept if line not in rows] == []
    assert [line for line in dropped if line in rows] == []
    assert rows[0].startswith("[… 4")


@pytest.mark.parametrize(
    "summary",
    [
        "======== 20 passed, 7 deselected in 0.60s ========",
        "Tests:       9 passed, 9 total",
        "      Tests  9 passed (9)",
        "ok  \texample.com/shop/cart\t0.002s",
        "Success: no issues found in 9 source files",
        "All checks passed!",
        "added 371 packages in 13s",
        "Successfully installed idna-3.7 six-1.17.0",
    ],
)
def test_a_success_becomes_its_summary(summary):
    assert rows_of(NOISE + summary) == ["[… 40 lines …]", summary]


@pytest.mark.parametrize(
    ("wrapper", "status"),
    [
        ("Exit code 1\n{}", "Exit code 1"),
        ("Exit code: 1\nWall time: 2 seconds\nOutput:\n{}", "Exit code: 1"),
        ("Chunk ID: a1\nProcess exited with code 1\nOutput:\n{}", "Process exited with code 1"),
        ("Output: {}Exit Code: 1\nProcess Group PGID: 77", "Exit Code: 1"),
        ("{}\nCommand exited with code 1", "Command exited with code 1"),
    ],
)
def test_status_and_summary_come_before_failures(wrapper, status):
    text, kept, _ = FAILING["pytest"]
    assert {status, kept[-1]} <= set(rows_of(wrapper.format(text), limit=70))


def test_different_failures_come_before_repeats_and_the_rest_are_counted():
    rows = [f"shop/m{n}.py:{n}: error: Missing annotation  [no-untyped-def]" for n in range(200)]
    rare = 'shop/tax.py:9: error: Name "rate" is not defined  [name-defined]'
    found = rows_of("\n".join([*rows, rare, "Found 201 errors in 201 files (checked 300)"]), 200)
    assert rare in found
    assert found[-1] == f"[… {201 - sum(': error: ' in row for row in found)} more failures …]"


def test_errors_come_before_warnings():
    warnings = [f"  {n}:1  warning  '{'x' * n}' is unused  no-unused-vars" for n in range(1, 60)]
    error = "  99:1  error  'tax' is not defined  no-undef"
    found = rows_of("\n".join(["src/cart.js", *warnings, error]), 120)
    assert error in found
    assert re.fullmatch(r"\[… \d+ more warnings …\]", found[-1])


def test_a_huge_assertion_keeps_its_two_ends():
    text = f"___ test_page ___\nE   assert 'link' in '{'<p>' * 9_000}end'\n1 failed in 0.1s"
    assert re.fullmatch(r"E   assert 'link' in .*characters …\].*end'", rows_of(text, 300)[1])


def test_colours_and_progress_go():
    text = f"{NOISE}10%\r50%\r\x1b[32m3 passed\x1b[0m in 0.10s\r\n"
    assert rows_of(text)[-1] == "3 passed in 0.10s"


def test_an_unexplained_exit_keeps_the_last_words():
    text = f"Exit code 2\n3 passed in 0.10s\n{NOISE}the disk is full"
    assert rows_of(text)[-1] == "the disk is full"


def test_an_unknown_tool_keeps_its_error_lines():
    text = f"{NOISE}TypeError: x is not a function\n    at pay (/shop/pay.js:3:9)\n{NOISE}"
    assert rows_of(text)[1:3] == ["TypeError: x is not a function", "    at pay (/shop/pay.js:3:9)"]


@pytest.mark.parametrize(
    ("text", "command"),
    [
        (NOISE, ""),
        (f"{NOISE}There is no error in this sentence.", ""),
        (f"{NOISE}```\nError: an example\n```", ""),
        (f"3 passed in 0.10s\ndiff --git a/x b/x\n{NOISE}", "pytest -q; git diff"),
        (f"{NOISE}Error: an example", "cat notes.txt"),
        (f"{NOISE}205 tests collected in 0.40s", "pytest --collect-only -q"),
        ("3 passed in 0.10s", ""),
    ],
)
def test_leaves_what_is_not_a_long_log(text, command):
    assert extract(text, 1_000, count_tokens, command) is None


@pytest.mark.parametrize(
    ("heading", "hit"),
    [
        ("", "src/part{file}.py:{line}:    total = tax(price)"),
        ("", "src/part{file}.py:    total = tax(price, {line})"),
        ("src/part{file}.py\n", "{line}:    total = tax(price)"),
        ("File: src/part{file}.py\n", "L{line}: total = tax(price)"),
        ("/shop/src/part{file}.py:\n", "  Line {line}: total = tax(price)"),
    ],
)
def test_search_hits_are_spread_over_files(heading, hit):
    text = "".join(
        heading.format(file=file) + "".join(f"{hit}\n".format(file=file, line=n) for n in range(30))
        for file in range(20)
    )
    found = rows_of(text, 200, is_search=True)
    shown = sum("total" in row for row in found)
    assert shown > 3
    assert len(set(re.findall(r"part\d+", "\n".join(found)))) == shown
    assert found[-1] == f"[… {600 - shown} more hits; {20 - shown} files not shown …]"


def test_search_drops_context_lines_and_puts_libraries_last():
    library = "".join(f"node_modules/p{n}/index.js:1:tax()\n" for n in range(50))
    text = f"{library}src/a.js-6-// the line before the hit\nsrc/a.js:7:tax()\n--\n"
    found = rows_of(text, 80, is_search=True)
    assert [row for row in found if row.startswith("src/")] == ["src/a.js:7:tax()"]


def test_a_list_of_paths_is_spread_over_folders():
    text = "\n".join(f"{folder}/file{n}.py" for folder in ("src", "tests") for n in range(99))
    assert {"src/file0.py", "tests/file0.py"} <= set(rows_of(text, 80, is_search=True))


def test_a_search_whose_hits_cannot_be_told_from_context_is_left():
    assert extract("a = tax()\nb = 2\n--\n" * 99, 80, count_tokens, is_search=True) is None
