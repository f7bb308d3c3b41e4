import pytest

from inspector.core.editing import anchors
from inspector.core.editing.compaction import Terms
from inspector.core.editing.model_summary import with_model_summary
from inspector.core.editing.outcome import outcome_of
from inspector.core.editing.plan import Plan
from inspector.core.editing.strategies import compact
from inspector.core.errors import InspectorError
from tests.editing.agents import RULE, after, bench_of, results_of
from tests.editing.test_operations import CODE, FAILURE
from tests.support import LOG, workday
from tests.test_model_command import python

STRATEGIES = ["fit", "summary", "tiered", "micro"]


@pytest.fixture
def bench(agent):
    """Old work that still matters, and 24 rounds of logs that do not."""
    agent.user(RULE)
    agent.read("notes.py", CODE.replace("price", "cost"))
    agent.read("prices.py", CODE)
    agent.reply("I chose cents because floats round badly.")
    agent.user("Go on.")
    agent.bash("pytest", FAILURE, failed=True)
    for number in range(24):
        agent.bash(f"make build{number}", f"build {number}\n{LOG[:3_000]}", f"On to {number}.")
        if number == 15:
            agent.edit("prices.py", "price_of_jam", "price_of_fig")
    return bench_of(agent)


def size_of(plan, bench):
    return outcome_of(plan, bench.snapshot).after.budget.total


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_each_reaches_a_target_and_keeps_instructions_pins_and_open_errors(bench, strategy):
    target = bench.snapshot.budget.total * 3 // 5
    plan = compact(Plan(pins=("build 2\nstep 0",)), bench, strategy, target)
    assert target * 0.8 < size_of(plan, bench) <= target
    for kept in (RULE, "build 2\nstep 0", "1 failed, 99 passed", "because floats round badly"):
        assert kept in after(plan, bench)


def test_fit_goes_by_role_and_not_by_age(bench):
    plan = compact(Plan(), bench)
    notes, prices, failure, *logs = results_of(bench)
    assert plan.compaction is None
    assert not {prices.id, failure.id, logs[-1].id} & plan.stubs.keys()
    assert logs[0].id in plan.stubs
    assert "cost_of_oil" in plan.stubs.get(notes.id, notes.text)


def test_micro_changes_only_old_results(bench):
    plan = compact(Plan(), bench, "micro")
    assert {bench.items[key].kind for key in plan.stubs} == {"result"}
    assert min(bench.roles.age(bench.items[key]) for key in plan.stubs) == 3


def test_tiered_has_less_of_each_older_tier(bench):
    text = after(compact(Plan(), bench, "tiered"), bench)
    assert f"build 21\n{LOG[:3_000]}" in text
    assert "[… " in text.partition("build 20\n")[2].partition("On to 21")[0]
    assert ("On to 8." in text, "build 8\n" in text, "On to 2." in text) == (True, False, False)


def test_a_summary_keeps_within_its_cap_and_names_what_was_read(bench):
    full, lean = (compact(Plan(), bench, "summary", None, Terms(cap=cap)) for cap in (6_000, 150))
    assert "cost_of_oil:63" in full.compaction.summary
    assert "## Files changed\n- prices.py" in full.compaction.summary
    assert bench.snapshot.count(lean.compaction.summary) <= 150
    assert RULE in lean.compaction.summary


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_target_out_of_reach_says_what_is_in_the_way(bench, strategy):
    with pytest.raises(InspectorError, match=r"The least that \w+ reaches is .* unlogged text 3k"):
        compact(Plan(), bench, strategy, 1_000)


def test_what_a_model_leaves_out_of_its_summary_is_added(bench):
    command = python("import sys; print('It had', 'floats round' in sys.stdin.read())")
    done = with_model_summary(compact(Plan(), bench, "summary"), bench, command, 6_000)
    assert done.plan.compaction.summary.startswith("It had True")
    assert done.added == (RULE, "prices.py")
    assert outcome_of(done.plan, bench.snapshot).lost_instructions == []


def test_the_focus_line_has_pins_and_instructions(agent):
    workday(agent)
    line = anchors.focus_line(bench_of(agent).snapshot.context, ["Port\n9090"])
    assert line.startswith(f'/compact Keep these word for word: "Port 9090" "{RULE}"')
