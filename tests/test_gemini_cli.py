import json

import pytest

from tests.support import LOG, chronicle_of, request_of, session_of, snapshot_of, texts_of
from tests.writers import THREAD, TIME, Gemini


@pytest.fixture
def agent(home, project):
    return Gemini(home, project)


def test_rewind_order_and_set(agent):
    first, second, third = (agent.user(text) for text in "abc")
    agent.write({"$rewindTo": third})
    agent.write({"$patch": {"orderIds": [second, first]}})
    assert texts_of(agent) == ["b", "a"]
    agent.write({"$set": {"messages": [{"id": "x", "type": "user", "content": "only"}]}})
    assert texts_of(agent) == ["only"]


def test_masking_shrinks_the_total(agent):
    agent.user("Go.")
    result = agent.shell("make", LOG)
    agent.reply("Done.")
    call = request_of(agent)["contents"][1]["parts"][0]["functionCall"]
    masked = {
        "id": call["id"],
        "name": call["name"],
        "response": {"output": "<tool_output_masked>"},
    }
    agent.write(
        {"$patch": {"updates": [{"id": result, "content": [{"functionResponse": masked}]}]}}
    )
    assert texts_of(agent)[2] == "<tool_output_masked>"
    assert snapshot_of(agent).budget.total < 5_150


def test_the_session_context_is_split_and_a_resume_would_lose_a_merged_prompt(agent, project):
    path = project / "GEMINI.md"
    memory = f"--- Context from: {path} ---\nTabs.\n--- End of Context from: {path} ---"
    text = f"<session_context>\nLinux\n{memory}"
    agent.message("user", [{"text": text}, {"text": "Go."}])
    context = session_of(agent).context()
    assert [item.section for item in context.items] == ["environment", "memory", "user"]
    assert "loses the first prompt" in context.unknowns[-1]


def test_the_old_document_keeps_results_beside_their_calls(agent):
    result = [{"functionResponse": {"id": "c", "name": "ls", "response": {"output": "a.py"}}}]
    calls = [{"id": "c", "name": "ls", "args": {}, "result": result}]
    messages = [
        {"id": "1", "type": "user", "content": "Go.", "timestamp": TIME},
        {"id": "2", "type": "gemini", "content": "", "toolCalls": calls},
    ]
    agent.path.write_text(json.dumps({"projectHash": "0", "messages": messages}, indent=2))
    assert request_of(agent)["contents"][1:] == [
        {"role": "model", "parts": [{"functionCall": {"id": "c", "name": "ls", "args": {}}}]},
        {"role": "user", "parts": result},
    ]


@pytest.mark.parametrize(("name", "is_found"), [("helper", True), ("../../x", False)])
def test_a_subagent_is_found_by_its_id(agent, name, is_found):
    file = agent.path.parent / THREAD / f"{name}.jsonl"
    (agent.path.parent / THREAD).mkdir()
    file.touch()
    agent.tool("invoke_agent", {}, "Done.", agentId=name)
    context = session_of(agent).context()
    assert bool(context.conversation.subagent(context.items[0].call_id)) == is_found


def test_a_past_moment_from_a_checkpoint_is_the_one_read_from_the_start(home, project, monkeypatch):
    agent = Gemini(home, project)
    for number in range(4):
        agent.user(f"Task {number}")
        agent.shell("make", LOG)
        agent.compact(f"Made {number}.")
    moments = [step.moment for step in chronicle_of(agent).steps][::-1]
    plain = [session_of(agent).context_until(moment) for moment in moments]
    monkeypatch.setattr("inspector.core.clients.gemini_cli.checkpoints._APART", 1_000)
    session = session_of(agent)
    for moment, wanted in zip(moments * 2, plain * 2, strict=True):
        found = session.context_until(moment)
        assert (found.items, found.calls, found.model) == (wanted.items, wanted.calls, wanted.model)
