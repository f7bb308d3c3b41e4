import pytest

from inspector.core.model import Source
from inspector.core.simulation.run import simulate
from inspector.core.simulation.workload import BASE, PER_REPLY, PER_TOOL, made_up
from inspector.learn.sandbox import recording_of
from tests.learn.test_course import course_app
from tests.support import workday
from tests.test_app import lines, shows


def test_with_no_management_every_call_pays_for_all_before_it():
    curves = simulate(made_up(calls=9, tools=10, result=1_000))
    assert curves.tokens[0] == BASE + 10 * PER_TOOL + PER_REPLY
    assert curves.tokens[-1] == curves.tokens[0] + 8 * (1_000 + PER_REPLY)
    assert simulate(made_up(9, 10, 1_000, has_cache=False)).dollars[-1] > 2 * curves.dollars[-1]


@pytest.mark.parametrize("strategy", ["micro", "tiered", "summary", "fit"])
def test_a_strategy_holds_a_session_within_its_window(strategy):
    workload = made_up(calls=150, tools=20, result=2_000)
    assert simulate(workload).first_over(200_000)
    assert max(simulate(workload, strategy, 120_000).tokens) <= 120_000


def test_a_real_session_that_is_left_alone_replays_as_it_happened(agent):
    workday(agent)
    recording = recording_of(Source(agent.path))
    replayed = simulate(recording.workload)
    assert replayed.tokens == recording.curves.tokens
    assert replayed.dollars[-1] == pytest.approx(recording.curves.dollars[-1], rel=0.01)
    assert simulate(recording.workload, "micro", 0).tokens[-1] < replayed.tokens[-1]


async def test_a_knob_redraws_the_curves(scratch):
    async with course_app(scratch, start=6).run_test(size=(100, 30)) as pilot:
        await shows(pilot, "60% · 120k")
        before = lines(pilot.app)
        await pilot.press("down", "left", "left")
        await shows(pilot, "50% · 100k")
        assert sum(old != new for old, new in zip(before, lines(pilot.app), strict=True)) > 3
