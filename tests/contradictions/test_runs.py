import pytest

from inspector.core.runs import activities_of, outcome_of


@pytest.mark.parametrize(
    ("line", "activities"),
    [
        ("cd api && uv run python -m pytest -q | tail", ["test"]),
        ("pnpm --filter web run test:unit", ["test"]),
        ("./gradlew clean test", ["test"]),
        ("npx tsc --noEmit && npm run lint", ["typecheck", "lint"]),
        ("make", ["build"]),
        ("pip install pytest", ["install"]),
        ("git add . && git -C web commit -m 'fix test'", ["commit"]),
        ("grep -r pytest .", []),
        ("npm ls jest", []),
        ("pytest --version", []),
        ("echo 'npm test'", []),
    ],
)
def test_what_a_line_is_for(line, activities):
    assert list(activities_of(line)) == activities


@pytest.mark.parametrize(
    ("output", "passed"),
    [
        ("2 failed, 10 passed in 1s", False),
        ("test result: ok. 7 passed; 0 failed", True),
        ("ERROR: retrying\nok  \tapp\t0.1s", True),
        ("✓ reports 2 errors\n1 passing", True),
        ("✖ 2 problems (0 errors, 2 warnings)", True),
        ("a.ts(1,1): error TS2304: no such name", False),
        ("", None),
    ],
)
def test_what_an_output_shows(output, passed):
    outcome = outcome_of(output)
    assert (outcome and outcome.passed) == passed


def test_the_exit_status_decides_only_when_the_output_does_not():
    assert outcome_of("stopped", failed=True) == (False, "stopped")
    assert outcome_of("3 passed", failed=True).passed
