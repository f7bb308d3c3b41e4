import json
import subprocess
import sys
from compression import zstd

import pytest
from msgspec.structs import replace

from inspector.core.editing import applying, strategies
from inspector.core.editing.operations import Workbench
from inspector.core.editing.outcome import outcome_of
from inspector.core.editing.plan import Operation, Plan
from inspector.core.errors import InspectorError
from tests.native.conftest import GOAL, Agent, output
from tests.support import (
    answer_of,
    chronicle_of,
    findings_of,
    item_named,
    records_of,
    request_of,
    run,
    session_of,
    snapshot_of,
)
from tests.test_app import shows, until, watching


def eviction(agent, label="bash make build1", kind="result"):
    snapshot = snapshot_of(agent)
    item = item_named(snapshot, label, kind)
    return outcome_of(Workbench(snapshot).apply(Plan(), Operation.EVICT, [item.id]), snapshot)


def apply(agent, outcome):
    return applying.apply(session_of(agent), outcome)


def test_evict_appends_and_undo_brings_back_the_very_request(start, api):
    agent = start(api)
    agent.work(4)
    before, data, tokens = agent.request(), agent.path.read_bytes(), agent.log.tokens
    item = item_named(snapshot_of(agent), "bash make build1")
    done = json.loads(run("evict", agent.path, item.id, "--json").stdout)
    assert (done["live"], done["output"], done["resume"]) == (True, str(agent.path), None)
    assert agent.path.read_bytes().startswith(data)
    assert "build1 step" not in agent.sent() and request_of(agent) == agent.request()
    assert (done["before"], done["after"]) == (tokens, agent.log.tokens)
    assert answer_of(agent, "build1 step 7 finished").verdict == "cleared"
    assert "build1 step 7" in agent.log.recall("build1 7")[0].text
    assert json.loads(run("undo", agent.path, "--json").stdout)["after"] == tokens
    assert agent.request() == before
    assert "no edit to undo" in run("undo", agent.path).stderr


@pytest.mark.parametrize("strategy", ["fit", "summary", "tiered", "micro"])
def test_each_strategy_gives_what_it_previewed(start, api, strategy):
    agent = start(api)
    agent.work(14)
    snapshot = snapshot_of(agent)
    outcome = outcome_of(strategies.compact(Plan(), Workbench(snapshot), strategy), snapshot)
    apply(agent, outcome)
    assert agent.request() == outcome.after.context.conversation.next_request().body
    assert agent.log.tokens == outcome.after.budget.total < snapshot.budget.total
    # An estimate, until the provider has counted the edited context.
    assert agent.log.tokens == pytest.approx(agent.provider.check(agent.request()), rel=0.1)
    agent.use("bash", {"command": "pwd"}, "/shop")
    assert agent.log.tokens == pytest.approx(agent.provider.check(agent.request()), rel=0.01)
    agent.work(1, "later")
    applying.undo(session_of(agent))
    assert all(text in agent.sent() for text in (GOAL, "build0 step 70", "later0 step 70"))
    assert agent.log.tokens == pytest.approx(agent.provider.check(agent.request()), rel=0.05)


def test_an_edit_while_the_model_is_at_work(start, api):
    agent = start(api)
    agent.work(3)
    body, outcome = agent.request(), eviction(agent)
    apply(agent, outcome_of(replace(outcome.plan, restored=("Use pnpm.",)), outcome.before))
    response = agent.provider.respond(body, "Next.", [("bash", {"command": "ls"})], "Of the old.")
    agent.log.add_result(agent.log.add_reply(response).calls[0], "a.py")
    sent = agent.sent()
    assert "build1 step" not in sent and sent.index("a.py") < sent.index("Use pnpm.")
    assert agent.log.tokens == pytest.approx(agent.provider.check(agent.request()), rel=0.05)
    assert json.loads(run("preview", agent.path, "--at", 4).stdout) == body
    assert snapshot_of(agent).context.conversation.last_request().body == body


def test_a_plan_outlives_new_turns_and_other_edits_but_not_a_clearing(start):
    agent = start()
    agent.work(4)
    plans = [eviction(agent, f"bash make build{n}") for n in range(3)]
    agent.work(2, "later")
    apply(agent, plans[0])
    apply(agent, plans[1])
    assert agent.sent().count("Evicted to save") == 2
    assert agent.log.tokens == pytest.approx(agent.provider.check(agent.request()), rel=0.05)
    agent.log.clear()
    with pytest.raises(InspectorError, match="moved on"):
        apply(agent, plans[2])


def test_an_edit_that_the_agent_has_since_summarised_cannot_be_undone(start):
    agent = start(compact_at=12_000)
    agent.work(3)
    apply(agent, eviction(agent))
    while "was compacted" not in agent.sent():
        agent.reply(output("musing"))
        agent.log.add_user("Go on.")
    assert "compacted by itself" in run("undo", agent.path).stderr


def test_memory_can_be_refreshed_and_stays_evicted_until_it_changes(start, project):
    memory = project / "CLAUDE.md"
    memory.write_text(output("old"))
    agent = start()
    agent.work(5)
    memory.write_text(output("new"))
    assert run("edit", agent.path, "--clear", "stale").returncode == 0
    assert "new step" in agent.sent() and not findings_of(agent, "stale")
    agent.log.reload_memory()
    (label,) = (i.label for i in snapshot_of(agent).context.items if i.kind == "memory")
    apply(agent, eviction(agent, label, "memory"))
    agent.log.compact()
    assert "new step" not in agent.sent()
    assert agent.log.recall("new 7")[0].source == "CLAUDE.md"


def test_output_forks_and_a_copy_is_never_edited(start, tmp_path, project):
    agent = start()
    agent.work(3)
    data, item = agent.path.read_bytes(), item_named(snapshot_of(agent), "bash make build1").id
    assert run("evict", agent.path, item, "--output", tmp_path / "fork.jsonl").returncode == 0
    assert "build1 step" not in Agent("anthropic", project, path=tmp_path / "fork.jsonl").sent()
    assert run("evict", agent.path, item, "--dry-run").returncode == 0
    assert "only a copy" in run("evict", "-", item, input=data.decode()).stderr
    (packed := tmp_path / "log.zst").write_bytes(zstd.compress(data))
    assert "compressed" in run("evict", packed, item).stderr
    assert (agent.path.read_bytes(), packed.read_bytes()) == (data, zstd.compress(data))


def test_another_agents_session_has_nothing_to_undo(agent):
    agent.user("Hello.")
    assert "never changed" in run("undo", agent.path).stderr


def test_the_timeline_has_the_edits(start):
    agent = start()
    agent.work(6)
    apply(agent, eviction(agent))
    agent.log.compact()
    agent.log.set_mode("plan", system="Only plan.")
    agent.work(1, "later")
    chronicle = chronicle_of(agent)
    assert [era.end.cause for era in chronicle.eras[:-1]] == ["edit", "compaction"]
    said = run("timeline", agent.path).stdout
    assert "An edit after call 6" in said and said.count("A manual compaction") == 1
    assert chronicle.steps[-1].changes == {"system"}
    assert answer_of(agent, "build0 step 7 finished").verdict == "compacted"


WRITER = """
import sys
from inspector import ContextLog
log = ContextLog("anthropic", "m", path=sys.argv[1], window=10**7, environment=False, memory=False)
print(flush=True)
for n in range(60):
    log.add_user(f"{sys.argv[2]} {n} " + "x " * 9_000)
"""


def test_processes_write_at_once_without_losing_or_tearing_a_record(start):
    agent = start(window=10**7, environment=False)
    command = [sys.executable, "-c", WRITER, agent.path]
    writers = [subprocess.Popen([*command, name], stdout=subprocess.PIPE) for name in "ab"]
    writers[0].stdout.readline()
    mine = 0
    while any(writer.poll() is None for writer in writers):
        agent.log.add_user(f"c {(mine := mine + 1)}")
    assert [writer.communicate() and writer.returncode for writer in writers] == [0, 0]
    said = {r["text"][:12] for r in records_of(agent.path) if r["type"] == "prompt"}
    assert len(said) == 1 + 120 + mine


def test_a_write_that_is_cut_anywhere_loses_only_that_record(start):
    agent = start(environment=False)
    agent.use("bash", {"command": "make"}, "a}")
    whole = agent.path.read_bytes()
    last = whole.rindex(b"\n", 0, -1) + 1
    for end in range(last + 1, len(whole)):
        agent.path.write_bytes(whole[:end])
        agent.log.add_user("Still there?")
        sent = agent.sent()
        assert "Still there?" in sent and "make" in sent
        assert ("got no result" in sent) == (end < len(whole) - 1)


async def test_the_app_applies_a_plan_and_undoes_it(start):
    agent = start()
    agent.work(2)
    async with watching(agent, size=(80, 24)) as pilot:
        await pilot.press("e")
        await shows(pilot, "1 change")
        await pilot.press("a")
        await shows(pilot, "⏎ apply")
        await pilot.press("enter")
        await shows(pilot, "The plan is applied")
        assert "build1 step" not in agent.sent()
        await pilot.press("u")
        await shows(pilot, "The edit is undone")
        assert "build1 step" in agent.sent()
        await until(pilot, lambda: pilot.app.screen.view.snapshot.budget.total == agent.log.tokens)
        await shows(pilot, "1 change")
