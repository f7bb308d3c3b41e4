import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspector.core.clients.claude_code import reader
from inspector.core.model import Fidelity, Kind, Section
from tests.support import (
    call,
    findings_of,
    outline_of,
    records_of,
    session_of,
    snapshot_of,
    texts_of,
    thinking,
    workday,
)


def parallel(agent):
    """The first result hangs off the chain, behind a progress row."""
    agent.user("Run both.")
    first, second = agent.reply(call("a"), call("b"))
    agent.leaf = first
    agent.row("progress")
    agent.result("a", "first")
    agent.leaf = second
    agent.result("b", "second")
    agent.reply("Both ran.")


def test_items_go_to_their_sections(agent):
    agent.user("Look.")
    agent.memory({"CLAUDE.md": "Tabs.", "lib/CLAUDE.md": "Spaces."})
    agent.git_status("main", "abc1234 Start")
    agent.preamble("Be brief.", [{"name": "Read", "description": "Reads."}])
    agent.read("a.py", "x = 1")
    agent.bash("cat b.py", "y = 2")
    agent.bash("make", "ok")
    agent.user("And now?")
    items = [item for item in session_of(agent).context().items if item.kind is not Kind.CALL]
    assert [(item.section.value, item.label) for item in items] == [
        ("tools", "Read"),
        ("system", "Be brief."),
        ("memory", "CLAUDE.md"),
        ("memory", "lib/CLAUDE.md"),
        ("environment", "Git status"),
        ("history", "Look."),
        ("retrieved", "Read a.py"),
        ("retrieved", "Bash cat b.py"),
        ("tool_results", "Bash make"),
        ("user", "And now?"),
    ]


def test_results_on_side_branches_are_gathered(agent):
    parallel(agent)
    assert outline_of(agent)[1:3] == [("assistant", "a", "b"), ("user", "first", "second")]
    assert findings_of(agent, "damage") == []


def test_a_rewind_leaves_the_abandoned_branch_out(agent):
    agent.user("One.")
    (kept,) = agent.reply("1")
    agent.user("Abandoned.")
    agent.reply("2")
    agent.leaf = kept
    agent.user("Three.")
    assert texts_of(agent) == ["One.", "1", "Three."]


@pytest.mark.parametrize("is_zero", [False, True])
def test_only_a_real_explicit_pointer_moves_the_leaf(agent, is_zero):
    agent.user("One.")
    (kept,) = agent.reply("1")
    agent.user("Two.")
    pointer = "00000000-0000-0000-0000-000000000000" if is_zero else kept
    agent.record({"type": "last-prompt", "leafUuid": pointer, "explicit": True})
    assert texts_of(agent) == ["One.", "1", "Two."][: 3 if is_zero else 2]


@pytest.mark.parametrize(("extra", "kept"), [([], ["Kept."]), (["absent"], [])])
def test_preserved_rows_follow_the_summary_unless_one_is_missing(agent, extra, kept):
    agent.user("Old.")
    agent.compact("Summary.", preserved=[*agent.reply("Kept."), *extra])
    agent.user("New.")
    assert texts_of(agent) == ["Summary.", *kept, "New."]


def test_compacted_history_is_not_parsed(agent, monkeypatch):
    workday(agent, builds=40)
    agent.compact("Summary.")
    agent.user("Go on.")
    parsed, decode = [], reader.decode
    monkeypatch.setattr(reader, "decode", lambda line: parsed.append(line) or decode(line))
    session = session_of(agent)
    assert len(parsed) < 12
    parsed.clear()
    agent.reply("Going on.")
    session.refresh()
    assert len(parsed) == 1


def test_the_prompt_and_tools_outlive_a_compaction(agent):
    agent.user("Hi.")
    agent.preamble("Be brief.", [{"name": "Read", "description": "Reads."}])
    agent.reply("Hello.")
    agent.compact("Summary.")
    context = session_of(agent).context()
    assert [item.kind for item in context.items] == [Kind.TOOL, Kind.SYSTEM, Kind.SUMMARY]
    assert context.model == "claude-opus-4-6"


def test_bad_lines_are_counted_and_unknown_records_are_not(agent):
    agent.user("One.")
    agent.row("hologram")
    agent.record({"type": "weather"})
    agent.row("user", message=7)
    with agent.path.open("ab") as file:
        file.write(b"\xff not json\n\n[1]\n")
    agent.reply("1")
    context = session_of(agent).context()
    assert (context.skipped_lines, texts_of(agent), context.damage) == (3, ["One.", "1"], ())


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\n \n"),
        lambda data: data.rstrip(),
        lambda data: re.sub(rb'(_tokens":\d+)', rb"\1.0", data),
        lambda data: re.sub(rb'_tokens":(\d+)', rb'_tokens":"\1"', data),
        lambda data: data + b'{"type":"user","mess',
    ],
)
def test_a_file_as_an_editor_saves_it_reads_the_same(agent, saved):
    workday(agent, builds=2)
    clean = snapshot_of(agent)
    agent.path.write_bytes(saved(agent.path.read_bytes()))
    again = snapshot_of(agent)
    assert (again.context.items, again.budget.sizes) == (clean.context.items, clean.budget.sizes)
    assert again.context.skipped_lines == 0


def test_damage_is_reported(agent):
    agent.leaf = "absent"
    agent.user("One.")
    agent.reply("Starting.", call("lost"))
    agent.user("Two.")
    agent.reply("2", call("running"))
    messages = [finding.message for finding in findings_of(agent, "damage")]
    assert len(messages) == 2
    assert "parent is missing" in messages[0]
    assert "1 tool call got no result" in messages[1]


def test_a_cycle_ends_the_walk(agent):
    agent.user("One.")
    (last,) = agent.reply("1")
    records = records_of(agent.path)
    records[0]["parentUuid"] = last
    agent.path.write_text("".join(json.dumps(record) + "\n" for record in records))
    assert texts_of(agent) == ["One.", "1"]
    assert "cycle" in findings_of(agent, "damage")[0].message


def test_old_versions_get_their_memory_from_disk(new_agent, project, home):
    (project / "CLAUDE.md").write_text("See @docs/style.md and `@not.md`. @../outside.md")
    (project / "docs").mkdir()
    (project / "docs/style.md").write_text("Tabs.")
    (project / "not.md").write_text("No.")
    (project.parent / "outside.md").write_text("No.")
    old, new = new_agent("old", version="2.0.77"), new_agent("new")
    (home / ".claude/CLAUDE.md").write_text("Mine.")
    for writer in (old, new):
        writer.user("Hi.")
    memory = [i for i in session_of(old).context().items if i.section is Section.MEMORY]
    assert [item.label for item in memory][1:] == ["CLAUDE.md", "docs/style.md"]
    assert memory[0].text.endswith("Mine.")
    assert {item.fidelity for item in memory} == {Fidelity.INFERRED}
    assert texts_of(new) == ["Hi."]


def test_subagents_open_from_their_own_file_or_inline(agent, new_agent):
    agent.user("Delegate.")
    filed = agent.tool("Agent", {"prompt": "A"}, "done", toolUseResult={"agentId": "x1"})
    helper = new_agent("agent-x1")
    helper.envelope = {"isSidechain": True, "agentId": "x1"}
    helper.user("A")
    (asked,) = agent.reply(
        {"type": "tool_use", "id": "t", "name": "Task", "input": {"prompt": "B"}}
    )
    agent.leaf, agent.envelope = None, {"isSidechain": True}
    agent.user("B")
    agent.reply("Inline answer.")
    assert "B" not in texts_of(agent)
    agent.leaf, agent.envelope = asked, {}
    agent.result("t", "done")
    session = session_of(agent)
    conversation = session.context().conversation
    contexts = [type(session)(conversation.subagent(name)).context() for name in (filed, "t")]
    assert [[item.text for item in c.items] for c in contexts] == [["A"], ["B", "Inline answer."]]


def eventful(agent):
    parallel(agent)
    agent.bash("make", "ok", thinking("Hm."))
    kept = agent.reply("Kept.")
    agent.user("Abandoned.")
    agent.leaf = kept[0]
    agent.compact("Summary.", preserved=kept)
    agent.memory({"CLAUDE.md": "Tabs."})
    agent.user("你好")
    agent.read("a.py", "x = 1\n" * 80)
    agent.row("attachment", attachment={"type": "thinking_stripped"})
    agent.reply("Done.")
    return agent.path.read_bytes()


@given(st.lists(st.floats(0, 1), max_size=25))
def test_reading_in_pieces_equals_reading_whole(new_agent, cuts):
    agent = new_agent()
    agent.path.unlink(missing_ok=True)
    data = eventful(agent)
    written = data.index(b"\n") + 1
    agent.path.write_bytes(data[:written])
    session = session_of(agent)
    for end in sorted(max(written, int(cut * len(data))) for cut in [*cuts, 1]):
        with agent.path.open("ab") as file:
            file.write(data[written:end])
        written = end
        session.refresh()
        grown, whole = session.snapshot(), snapshot_of(agent)
        assert grown.context.items == whole.context.items
        assert grown.context.calls == whole.context.calls
        assert grown.budget.sections == whole.budget.sections
        assert grown.context.skipped_lines == 0


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


ODD_VALUES = [None, 0, -1, 1e99, True, "", "\ud83d", "x\0/..", [], {}, [None], [{}], {"type": 3}]


@given(
    st.lists(st.tuples(st.integers(0, 10**6), st.sampled_from(ODD_VALUES)), min_size=1, max_size=25)
)
def test_no_wrong_value_crashes_a_reading(new_agent, changes):
    agent = new_agent()
    agent.path.unlink(missing_ok=True)
    eventful(agent)
    records = records_of(agent.path)
    spots = [spot for record in records for spot in places(record)]
    for number, value in changes:
        holder, key = spots[number * 7919 % len(spots)]
        holder[key] = value
    agent.path.write_text("".join(json.dumps(record) + "\n" for record in records))
    snapshot = snapshot_of(agent)
    assert min(snapshot.budget.sections.values()) >= 0
    assert snapshot.context.conversation.next_request("Hi.").passages()
    findings_of(agent, "stale")
