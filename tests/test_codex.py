import re
from compression import zstd

import pytest

from tests.support import findings_of, request_of, session_of, snapshot_of, texts_of
from tests.writers import THREAD, Codex


@pytest.fixture
def agent(home, project):
    writer = Codex(home, project)
    writer.user("One.")
    writer.reply("1")
    return writer


def test_the_recorded_window_counts(agent):
    limits = session_of(agent).context().limits
    assert (limits.window, limits.compacts_at, limits.guessed) == (190_000, 180_000, False)


def test_a_rollback_is_followed_into_its_new_file(agent):
    kept = agent.count
    agent.user("Abandoned.")
    session, old = session_of(agent), agent.path
    agent.path = old.with_name(f"{old.stem}_{THREAD[:-1]}2.jsonl")
    agent.begin(history_base={"thread_id": THREAD, "end_ordinal_exclusive": kept})
    agent.user("Two.")
    assert session.refresh()
    assert [item.text for item in session.context().items] == ["Be brief.", "One.", "1", "Two."]
    old.unlink()
    assert "missing" in findings_of(agent, "damage")[0].message


def test_an_older_rollback_drops_whole_turns(agent):
    agent.user("Abandoned.")
    agent.shell("make", "ok")
    agent.record("event_msg", {"type": "thread_rolled_back", "num_turns": 1})
    assert texts_of(agent)[1:] == ["One.", "1"]


def test_a_compressed_file_reads_the_same(agent):
    session, plain = session_of(agent), texts_of(agent)
    packed = agent.path.with_suffix(".jsonl.zst")
    packed.write_bytes(zstd.compress(agent.path.read_bytes()))
    agent.path.unlink()
    session.refresh()
    assert texts_of(packed) == [item.text for item in session.context().items] == plain


def test_ids_differ_and_do_not_depend_on_line_ends(agent):
    agent.user("One.")
    agent.path.write_text(re.sub(r'"ordinal": \d+, ', "", agent.path.read_text()))
    items = snapshot_of(agent).context.items
    agent.path.write_bytes(agent.path.read_bytes().replace(b"\n", b"\r\n"))
    assert snapshot_of(agent).context.items == items
    assert len({item.id for item in items}) == 4


def test_output_is_cut_as_it_is_on_the_wire(agent):
    agent.tool(
        "own", "{}", "a" * 20 + "b" * 40 + "c" * 20, metadata={"fallback_token_limit_override": 10}
    )
    assert texts_of(agent)[-1] == "a" * 20 + "…10 tokens truncated…" + "c" * 20


def test_a_call_with_no_output_is_aborted(agent):
    agent.answer({"type": "function_call", "call_id": "c", "name": "own", "arguments": "{}"})
    assert request_of(agent)["input"][-1] == {
        "type": "function_call_output",
        "call_id": "c",
        "output": "aborted",
    }


@pytest.mark.parametrize(("printed", "count"), [("x = 1\n", 1), ("something else", 0)])
def test_a_read_inside_a_script_counts_if_the_model_saw_it(agent, project, printed, count):
    (project / "a.py").write_text("x = 2\n")
    ran = {"type": "CommandExecution", "command": ["sh", "-c", "cat a.py"], "cwd": project.as_uri()}
    agent.tool("exec", "script", printed, [ran | {"aggregated_output": "x = 1\n", "exit_code": 0}])
    assert len(findings_of(agent, "stale")) == count
    assert snapshot_of(agent).context.items[-1].label == "exec cat a.py"


def test_encrypted_reasoning_is_opaque_and_sized_from_usage(agent):
    agent.user("Think.")
    agent.record("response_item", {"type": "reasoning", "summary": [], "encrypted_content": "x"})
    usage = {"input_tokens": agent.tokens, "output_tokens": 900}
    agent.record("token_usage_record", {"usage": usage})
    snapshot = snapshot_of(agent)
    assert (snapshot.context.items[-1].fidelity, snapshot.budget.sizes[-1]) == ("opaque", 900)


def test_joined_memory_is_stale_only_if_this_folders_file_is_not_in_it(agent, project):
    agent.user(
        f"# AGENTS.md instructions for {project}\n\n<INSTRUCTIONS>\nMine.\n\nTabs.\n</INSTRUCTIONS>"
    )
    assert findings_of(agent, "stale") == []
    (project / "AGENTS.md").write_text("Tabs.\n")
    assert findings_of(agent, "stale") == []
    (project / "AGENTS.md").write_text("Spaces.\n")
    assert "AGENTS.md changed" in findings_of(agent, "stale")[0].message
