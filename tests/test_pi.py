import pytest

from tests.support import LOG, request_of, snapshot_of, texts_of
from tests.writers import Pi


@pytest.fixture
def agent(home, project):
    writer = Pi(home, project)
    writer.user("One.")
    return writer


def test_the_last_line_chooses_the_branch(agent):
    kept = agent.reply("1")
    agent.user("Abandoned.")
    agent.leaf = kept
    agent.answer({"type": "text", "text": "Half"}, stopReason="aborted")
    agent.user("Two.")
    assert texts_of(agent) == ["Be brief.", "One.", "1", "Two."]


def test_a_compaction_keeps_what_it_names(agent):
    agent.compact("So far.", first_kept=agent.reply("Kept."))
    system, summary, kept = texts_of(agent)
    assert (system, kept) == ("Be brief.", "Kept.")
    assert "<summary>\nSo far.\n</summary>" in summary


def test_an_edit_shrinks_the_total_before_any_call_confirms_it(agent):
    result = agent.shell("make", LOG)
    agent.reply("Done.")
    agent.entry("context_edit", targetId=result, replacement={"content": "[gone]"})
    assert texts_of(agent)[-2] == "[gone]"
    assert snapshot_of(agent).budget.total < 5_150


@pytest.mark.parametrize(
    ("api", "key", "result"),
    [
        (
            "anthropic-messages",
            "messages",
            {
                "role": "user",
                "content": [
                    {
                        "type": "tool_result",
                        "tool_use_id": "c_f",
                        "content": "No result provided",
                        "is_error": True,
                    }
                ],
            },
        ),
        (
            "openai-responses",
            "input",
            {"type": "function_call_output", "call_id": "c", "output": "No result provided"},
        ),
        (
            "openai-completions",
            "messages",
            {"role": "tool", "content": "No result provided", "tool_call_id": "c_f"},
        ),
    ],
)
def test_each_protocol_gets_its_own_shape(agent, api, key, result):
    agent.answer({"type": "toolCall", "id": "c|f", "name": "bash", "arguments": {}}, api=api)
    assert request_of(agent)[key][-1] == result


@pytest.mark.parametrize(
    ("provider", "model", "texts"), [("own", "any", 1), ("anthropic", "claude-opus-5-6", 2)]
)
def test_a_changed_prompt_is_folded_in_or_sent_beside_the_old(agent, provider, model, texts):
    agent.answer({"type": "text", "text": "1"}, provider=provider, model=model)
    agent.entry("message", message={"role": "system", "sections": {"preamble": "Be long."}})
    system = [item.text for item in snapshot_of(agent).context.items if item.kind == "system"]
    assert len(system) == texts
    assert system[-1].endswith("Be long.")


def test_version_1_has_no_tree_and_no_prompt(agent, project):
    (project / "AGENTS.md").write_text("Tabs.")
    agent.path.unlink()
    agent.write({"type": "session", "cwd": str(project)})
    for text in ("Dropped.", "Kept."):
        agent.write({"type": "message", "message": {"role": "user", "content": text}})
    agent.write({"type": "compaction", "summary": "So far.", "firstKeptEntryIndex": 2})
    items = snapshot_of(agent).context.items
    assert [item.kind for item in items] == ["memory", "summary", "prompt"]
    assert (items[0].fidelity, items[2].text) == ("inferred", "Kept.")
