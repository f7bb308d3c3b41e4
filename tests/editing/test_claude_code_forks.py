import shlex

import pytest

from inspector.core import discovery
from inspector.core.editing import compaction
from inspector.core.editing.compaction import Terms
from inspector.core.editing.fork import write_fork
from inspector.core.editing.operations import Workbench
from inspector.core.editing.outcome import outcome_of
from inspector.core.editing.plan import Operation, Plan
from inspector.core.errors import InspectorError
from inspector.core.history.chronicle import Index
from inspector.core.model import Kind
from tests.claude_code.test_reading import parallel
from tests.support import (
    LOG,
    findings_of,
    item_named,
    outline_of,
    records_of,
    session_of,
    snapshot_of,
    texts_of,
    workday,
)


def evicting(agent, label, kind="result"):
    before = snapshot_of(agent)
    plan = Workbench(before).apply(Plan(), Operation.EVICT, [item_named(before, label, kind).id])
    return outcome_of(plan, before)


def compacting(agent, rounds=3):
    before = snapshot_of(agent)
    return outcome_of(compaction.summary(Plan(), Workbench(before), Terms(rounds)), before)


def test_an_eviction_saves_what_it_says_and_leaves_the_original_alone(agent, project):
    workday(agent)
    original, outcome = agent.path.read_bytes(), evicting(agent, "Bash make build2")
    fork = write_fork(outcome)
    forked = snapshot_of(fork.path)
    assert agent.path.read_bytes() == original
    assert forked.budget.total == outcome.after.budget.total
    assert 0 < agent.size(LOG) - outcome.saved < 60
    assert item_named(forked, "Bash make build2").text.startswith("[Evicted")
    assert fork.path.stat().st_mode & 0o777 == 0o600
    assert set(fork.path.parent.iterdir()) == {agent.path, fork.path}
    assert shlex.split(fork.resume) == [
        "cd",
        str(project),
        "&&",
        "claude",
        "--resume",
        fork.path.stem,
    ]


def test_thinking_goes_only_after_the_first_change(agent):
    workday(agent)
    items = snapshot_of(write_fork(evicting(agent, "Bash make build1")).path).context.items
    assert [item.text for item in items if item.kind is Kind.THINKING] == ["Try 0.", "Try 1."]


def test_a_fork_reports_its_new_size_to_the_client_and_the_real_cost_to_us(agent):
    workday(agent)
    outcome = evicting(agent, "Bash make build0")
    fork = write_fork(outcome)
    usage = [r for r in records_of(fork.path) if r["type"] == "assistant"][-1]["message"]["usage"]
    assert sum(usage.values()) == outcome.after.budget.total
    spent = [Index(session_of(s).transcript).whole().dollars for s in (agent, fork.path)]
    assert spent[0] == spent[1]


def test_an_evicted_read_leaves_no_copy_and_is_no_longer_stale(agent):
    agent.user("Go.")
    agent.read("gone.py", LOG)
    assert findings_of(agent, "stale")
    fork = write_fork(evicting(agent, "Read gone.py"))
    assert b"step 7 " not in fork.path.read_bytes()
    assert findings_of(fork.path, "stale") == []


def test_one_memory_file_can_go_while_the_other_stays(agent):
    agent.user("Go.")
    agent.memory({"CLAUDE.md": LOG, "lib/CLAUDE.md": "Spaces."})
    first, second, _ = texts_of(write_fork(evicting(agent, "CLAUDE.md", "memory")).path)
    assert "[Evicted" in first
    assert "step 7" not in first
    assert second.endswith("Spaces.\n</system-reminder>")


@pytest.mark.parametrize(
    ("label", "kind", "reason"),
    [
        ("Next, 5.", "prompt", "current prompt"),
        ("Bash make build0", "call", "has a pair"),
        ("All done.", "reply", "no smaller"),
    ],
)
def test_what_cannot_go_says_why(agent, label, kind, reason):
    workday(agent)
    with pytest.raises(InspectorError, match=reason):
        evicting(agent, label, kind)


def test_compaction_keeps_the_last_rounds_memory_and_every_word_of_the_users(agent):
    workday(agent)
    outcome = compacting(agent)
    fork = write_fork(outcome)
    memory, summary, *rest = texts_of(fork.path)
    assert "Indent with tabs." in memory
    for words in ("Fix the build, and never touch the schema.", "Next, 1.", "Next, 4."):
        assert words in summary
    assert rest == [
        "command: make build4",
        f"build 4\n{LOG}",
        "Build 4 passed.",
        "Next, 5.",
        "All done.",
    ]
    assert snapshot_of(fork.path).budget.total == outcome.after.budget.total
    again = texts_of(write_fork(compacting(fork.path, rounds=1)).path)
    assert "never touch the schema" in again[1]


@pytest.mark.parametrize("shrink", [compaction.summary, compaction.micro, compaction.tiered])
def test_what_the_user_said_through_a_tool_is_kept(agent, shrink):
    agent.user("Go.")
    agent.tool("AskUserQuestion", {}, f"Which port? 9090. {LOG[:400]}")
    refusal = "The user refused this. To tell you how to proceed, the user said:\nKeep the cache."
    agent.bash("rm -r cache", refusal + LOG[:400], failed=True)
    workday(agent)
    before = snapshot_of(agent)
    plan = shrink(Plan(), Workbench(before), Terms())
    texts = str([item.text for item in outcome_of(plan, before).after.context.items])
    assert "Which port? 9090." in texts
    assert "Keep the cache." in texts


def test_the_current_prompt_survives_however_long_its_turn(agent):
    agent.user("Keep going until it works.")
    for number in range(6):
        agent.bash(f"make {number}", LOG)
    fork = write_fork(compacting(agent))
    assert (
        item_named(snapshot_of(fork.path), "Keep going until it works.", "prompt").section == "user"
    )
    assert outline_of(fork.path, "Well?")[-2] == ("assistant", "No response requested.")


@pytest.mark.parametrize("version", ["2.0.77", "2.1.285"])
def test_parallel_results_survive_a_fork(new_agent, version):
    agent = new_agent(version=version)
    parallel(agent)
    agent.bash("make", LOG)
    fork = write_fork(evicting(agent, "Bash make"))
    assert outline_of(fork.path)[2] == ("user", "first", "second")
    on_chain = [row.blocks for row in session_of(fork.path).context().conversation.chain]
    assert ("first" in str(on_chain)) == (version == "2.0.77")


def test_a_fork_replaces_nothing_and_leaves_nothing_when_it_fails(agent):
    workday(agent)
    outcome, original = compacting(agent), agent.path.read_bytes()
    with pytest.raises(InspectorError, match="already exists"):
        write_fork(outcome, output=agent.path)
    assert agent.path.read_bytes() == original
    agent.path.write_bytes(original[:500])
    with pytest.raises(InspectorError, match="was rewritten"):
        write_fork(outcome)
    assert list(agent.path.parent.iterdir()) == [agent.path]


def test_a_fork_written_elsewhere_is_resumed_under_an_id_of_its_own(agent, tmp_path):
    workday(agent)
    fork = write_fork(compacting(agent), output=tmp_path / agent.path.name)
    (identity,) = {r["sessionId"] for r in records_of(fork.path) if "sessionId" in r}
    assert identity != agent.path.stem
    assert fork.resume.endswith(f"/{identity}.jsonl && claude --resume {identity}")


def test_a_fork_is_the_folders_newest_session_only_once_it_is_resumed(agent, new_agent, project):
    workday(agent)
    fork = write_fork(compacting(agent))
    assert discovery.newest_in(project).path == agent.path
    resumed = new_agent(fork.path.stem)
    resumed.leaf = agent.leaf
    resumed.user("Back again.")
    assert discovery.newest_in(project).path == fork.path
