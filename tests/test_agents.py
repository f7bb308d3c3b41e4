"""What every agent's package has to do."""

import json

import pytest

from inspector.core import discovery
from inspector.core.clients import clients
from inspector.core.clients.common.sample import Sample
from inspector.core.history.chronicle import Index
from inspector.core.session import Session
from tests.support import LOG, findings_of, run, session_of, snapshot_of, texts_of
from tests.test_app import shows, watching
from tests.writers import WRITERS


@pytest.fixture(params=WRITERS)
def agent(request, home, project):
    writer = request.param(home, project)
    writer.user("Use pnpm.")
    return writer


def test_one_client_claims_it_and_discovery_finds_it(agent, project):
    sample = Sample(agent.path)
    assert next(client.key for client in clients() if client.recognises(sample)) == agent.key
    assert discovery.newest_in(project).path == agent.path
    assert discovery.resolve(agent.identity, project.parent).path == agent.path
    assert discovery.newest_in(project.parent) is None


def test_the_total_is_the_providers_and_items_have_sections(agent):
    agent.read("a.py", LOG)
    agent.shell("make", LOG)
    agent.reply("Done.")
    snapshot = snapshot_of(agent)
    assert abs(snapshot.budget.total - agent.tokens) < 30
    sections = [
        item.section for item in snapshot.context.items if item.kind in ("prompt", "result")
    ]
    assert sections == ["user", "retrieved", "tool_results"]
    assert len(Index(session_of(agent).transcript).whole().steps) == 3


def test_findings_work_unchanged(agent, project):
    (project / "a.py").write_text("x = 1\ny = 2\n")
    agent.read("a.py", "x = 1\ny = 2\n")
    assert findings_of(agent, "stale") == findings_of(agent, "contradiction") == []
    agent.edit("a.py", "y = 2", "y = 3")
    (project / "a.py").write_text("x = 1\ny = 3\n")
    agent.shell("npm install", "ok")
    assert "a.py was edited by the agent" in findings_of(agent, "stale")[0].message
    assert "npm install" in findings_of(agent, "contradiction")[0].message
    assert findings_of(agent, "damage") == []


def test_a_compaction_drops_history_and_keeps_the_unlogged_opening(agent):
    agent.shell("make", LOG)
    agent.reply("Done.")
    agent.compact("The build works.")
    assert "The build works." in texts_of(agent)[-1]
    assert "step 7" not in str(texts_of(agent))
    assert 4_950 < snapshot_of(agent).budget.total < 5_100


def test_following_equals_opening(agent, project):
    session = Session(discovery.newest_in(project))
    steps = (
        ("shell", "make", LOG),
        ("reply", "Done."),
        ("compact", "So far."),
        ("user", "More."),
        ("reply", "Yes."),
    )
    for verb, *arguments in steps:
        getattr(agent, verb)(*arguments)
        assert session.refresh()
        followed, opened = session.snapshot(), snapshot_of(agent)
        assert followed.context.items == opened.context.items
        assert followed.budget.sections == opened.budget.sections
    assert not session.refresh()


def test_the_preview_ends_in_the_draft_and_the_last_request_before_the_reply(agent):
    agent.shell("make", "ok")
    agent.reply("Done.")
    conversation = session_of(agent).context().conversation
    ending = [(part.role, part.text) for part in conversation.next_request("Next?").passages()[-2:]]
    assert ending == [("assistant", "Done."), ("user", "Next?")]
    assert conversation.last_request().passages()[-1].text.endswith("ok")


def test_the_command_line_reports_it(agent):
    agent.reply("Done.")
    assert json.loads(run("report", agent.identity, "--json").stdout)["client"] == agent.key


async def test_the_app_follows_it(agent):
    async with watching(agent) as pilot:
        agent.reply("A live reply")
        await shows(pilot, "A live reply")
