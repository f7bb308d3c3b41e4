import json

import pytest

from inspector.commands.look import KINDS
from inspector.core.findings import ranking, review
from tests.support import run, snapshot_of
from tests.writers import Pi


@pytest.fixture
def stale(agent, project):
    agent.user("Go.")
    agent.read("a.py", "x = 1\n")
    (project / "a.py").write_text("x = 2\n")
    return agent


def test_every_kind_can_be_named():
    assert set(KINDS) == set(ranking._KINDS)


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("--fail-on stale", 1),
        ("--fail-on damage,stale", 1),
        ("--fail-on stale --fail-on damage", 1),
        ("--fail-on any --markdown", 1),
        ("--fail-on contradiction", 0),
        ("--fail-on stale --at 1", 0),
        ("--fail-on stael", 2),
        ("--max 80%", 0),
        ("--max 1%", 1),
        ("--max 80% --window 3500", 1),
        ("--max 2k", 1),
        ("--max 0.8", 2),
    ],
)
def test_the_exit_status(stale, report, options, status):
    assert report(stale, *options.split()).exit_code == status


def test_the_limit_itself_passes(stale, report):
    total = snapshot_of(stale).budget.total
    assert [report(stale, "--max", most).exit_code for most in (total, total - 1)] == [0, 1]


def test_the_report_is_printed_and_the_reason_goes_to_stderr(stale):
    done = run("report", stale.path, "--json", "--fail-on", "stale")
    assert (done.returncode, done.stderr) == (1, "inspector: --fail-on stale: 1 finding.\n")
    assert json.loads(done.stdout)["findings"][0]["kind"] == "stale"


def test_a_share_of_an_unknown_window_does_not_pass(home, project, report):
    agent = Pi(home, project)
    agent.model = Pi.model | {"model": "home-made"}
    agent.user("Go.")
    agent.reply("Done.")
    done = report(agent, "--max", "80%")
    assert (done.exit_code, "--window" in done.stderr) == (2, True)


def test_staleness_does_not_pass_without_the_project(stale, project, report):
    project.rename(project.with_name("moved"))
    done = report(stale, "--fail-on", "stale")
    assert (done.exit_code, "--project" in done.stderr) == (2, True)
    done = report(stale, "--fail-on", "contradiction")
    assert (done.exit_code, "--project" in done.stderr) == (0, True)


def test_a_detector_that_failed_does_not_pass(stale, report, monkeypatch):
    monkeypatch.setitem(review.DISK_DETECTORS, "contradictions", lambda scene: 1 / 0)
    kinds = ("contradiction", "damage", "any")
    assert [report(stale, "--fail-on", kind).exit_code for kind in kinds] == [2, 0, 1]
