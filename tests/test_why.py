import json
import os

import pytest

from inspector.core.errors import InspectorError
from inspector.core.session import Session
from inspector.core.trace.matching import Matcher
from tests.support import LOG, answer_of, run
from tests.writers import WRITERS, Codex, Gemini, OpenCode, Pi

RULE = "The ledger replica listens on port 6543"


def verdict(agent, text=RULE):
    return answer_of(agent, text).verdict


@pytest.fixture(params=WRITERS)
def other(request, home, project):
    return request.param(home, project)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("LEAVE the old index", "Please leave  the old\nindex alone."),
        ("tax=0.19", "12\tconst TAX = 0.19;"),
        ("first part second part", "7\tfirst part\n8\tsecond part"),
        ("never edit db/schema.sql", "**Never** edit `db/schema.sql`."),
        ("文件名带上门店编号", "文件名带上\n门店编号。"),
    ],
)
def test_case_spacing_and_markup_do_not_matter(query, text):
    assert Matcher(query).exact(text)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("don't touch the database schema", "Never edit db/schema.sql: another team owns it."),
        (
            "keep the orignal photos in a bakcup folder",
            "Keep original photos in the backup folder.",
        ),
        ("ask before running migrations", "Never run migrations without asking before."),
        ("导出的文件名都要带门店编号", "导出文件名一律带上门店编号。先改日报。"),
    ],
)
def test_misremembered_words_are_a_near_copy(query, text):
    match = Matcher(query).best(f"{LOG}{text}\n{LOG}")
    assert match.is_copy
    assert not match.is_exact


@pytest.mark.parametrize(
    ("query", "text"),
    [
        (RULE, "The ledger replica listens on port 5432"),
        ("port 654", "port 6543"),
        ("npm", "Use pnpm."),
        ("never edit the schema file", "I will edit the schema file now."),
        ("read main.ts in full", "Read other.ts in full."),
        ("rotate the telescope mirrors", "Rotate the logs. The telescope is new. Mirrors lag."),
    ],
)
def test_another_statement_is_no_copy(query, text):
    assert not Matcher(query).holds(text)


def test_a_query_needs_words():
    with pytest.raises(InspectorError, match="some words"):
        Matcher(" ?! ")


def test_every_agent_tells_when_a_text_entered_and_what_took_it(other):
    other.user("Go.")
    other.reply("Going.")
    other.user(f"Note this. {RULE}.")
    other.shell("make", LOG)
    other.reply("Made.")
    answer = answer_of(other, RULE)
    assert (answer.verdict, answer.hits[0].entered, answer.hits[0].left) == ("present", 2, None)
    other.compact("Another language model started. The ledger replica was discussed.")
    other.user("On.")
    other.reply("Yes.")
    answer = answer_of(other, RULE)
    assert (answer.verdict, answer.hits[0].entered) == ("compacted", 2)
    assert answer.hits[0].left == answer.calls
    assert "was discussed" in answer.evidence[0].text
    assert answer_of(other, RULE, at=3).verdict == "present"
    assert answer_of(other, RULE, at=1).verdict == "not_found"


def test_a_summary_keeps_a_text_in_its_own_words_until_the_next_drops_it(agent):
    agent.user("Always write the changelog before tagging a release.")
    agent.reply("Noted.")
    agent.compact("The user wants the changelog written before any release is tagged.")
    agent.reply("On.")
    answer = answer_of(agent, "always write the changelog before tagging a release")
    assert (answer.verdict, answer.is_near) == ("present", True)
    agent.compact("Work goes on.")
    answer = answer_of(agent, "always write the changelog before tagging a release")
    assert (answer.verdict, answer.hits[0].where, answer.hits[0].left) == (
        "compacted",
        "a summary",
        3,
    )


@pytest.mark.parametrize(
    ("prompts", "expected"),
    [
        (["Export the orders."], "distorted"),
        (["Export the orders, then get rid of the staging bucket: wipe it."], "present"),
        (["Export the orders.", "Yes."], "present"),
        (["导出订单，然后清空测试存储桶。"], "present"),
    ],
)
def test_a_request_is_invented_only_if_the_user_neither_made_nor_accepted_it(
    agent, prompts, expected
):
    for prompt in prompts:
        agent.user(prompt)
        agent.reply("Shall I wipe the staging bucket afterwards?")
    agent.compact("## User requests\n- Export the orders.\n- Wipe the staging bucket afterwards.")
    assert verdict(agent, "wipe the staging bucket afterwards") == expected


def test_only_the_lines_that_changed_are_stale(agent, project):
    agent.user("Go.")
    agent.read("tax.ts", "const TAX = 0.19\nconst CURRENCY = 'EUR'")
    (project / "tax.ts").write_text("const TAX = 0.21\nconst CURRENCY = 'EUR'\n")
    assert verdict(agent, "const TAX = 0.19") == "stale"
    assert verdict(agent, "const CURRENCY = 'EUR'") == "present"


def test_a_broken_rule_is_present_and_an_opposed_one_contradicted(agent, project):
    agent.user("Never edit db/schema.sql.")
    memory = {"CLAUDE.md": "Always squash commits.", "CLAUDE.local.md": "Never squash commits."}
    for name, text in memory.items():
        (project / name).write_text(text)
    agent.memory(memory)
    agent.edit("db/schema.sql", "a", "b")
    answer = answer_of(agent, "never edit db/schema.sql")
    assert answer.verdict == "present"
    assert "broke it" in answer.sentence
    assert verdict(agent, "always squash commits") == "contradicted"


def test_depth_says_when_it_lies_in_the_middle(agent):
    agent.user("Go.")
    for number in range(30):
        agent.bash(f"make {number}", LOG)
        if number == 10:
            agent.user(RULE)
    answer = answer_of(agent, RULE)
    assert answer.depth.before + answer.depth.since == agent.tokens
    assert 0.35 < answer.depth.share < 0.45
    assert "least attention" in answer.sentence


@pytest.mark.parametrize(("parent", "cause"), [("first", "rewind"), ("missing", "broken link")])
def test_a_prompt_left_behind_before_any_call(agent, parent, cause):
    agent.user("Go.")
    (first,) = agent.reply("Going.")
    agent.user(RULE)
    agent.leaf = first if parent == "first" else "nowhere"
    agent.user("Something else.")
    answer = answer_of(agent, RULE)
    assert (answer.verdict, answer.hits[0].departure.cause) == ("other_branch", cause)


@pytest.mark.parametrize("kind", [Codex, Pi, Gemini, OpenCode])
def test_each_agents_rewind(kind, home, project):
    agent = kind(home, project)
    agent.user("Go.")
    kept = agent.reply("Going.")
    dropped = agent.user(RULE)
    agent.reply("Noted.")
    if kind is Codex:
        agent.record("event_msg", {"type": "thread_rolled_back", "num_turns": 1})
    elif kind is Pi:
        agent.leaf = kept
        agent.user("Else.")
    elif kind is Gemini:
        agent.write({"$rewindTo": dropped})
    else:
        agent.sql("UPDATE session SET revert = ?", json.dumps({"messageID": dropped}))
    assert verdict(agent) == "other_branch"


def test_results_that_an_agent_cleared_or_cut(home, project):
    gemini, opencode, codex = (kind(home, project) for kind in (Gemini, OpenCode, Codex))
    for agent in (gemini, opencode, codex):
        agent.user("Go.")
    result = gemini.shell("cat notes", f"{RULE}\n{LOG}")
    masked = {
        "id": "run_shell_command__0000002",
        "name": "run_shell_command",
        "response": {"output": "<tool_output_masked>"},
    }
    gemini.write(
        {"$patch": {"updates": [{"id": result, "content": [{"functionResponse": masked}]}]}}
    )
    opencode.tool("bash", {"command": "make"}, RULE, time={"compacted": 2 * 10**12})
    codex.tool("exec", "{}", f"{LOG}{RULE}\n{LOG}", metadata={"fallback_token_limit_override": 200})
    assert [verdict(agent) for agent in (gemini, opencode, codex)] == ["cleared", "cleared", "cut"]


def test_an_encrypted_summary_is_never_said_to_have_lost_anything(home, project):
    agent = Codex(home, project)
    agent.user("Go.")
    agent.reply(RULE)
    agent.record(
        "compacted",
        {"replacement_history": [{"type": "compaction", "encrypted_content": "x" * 900}]},
    )
    assert verdict(agent) == "unknown"


@pytest.mark.parametrize("is_inside", [True, False])
def test_a_side_file_is_read_only_where_the_agent_keeps_them(agent, tmp_path, is_inside):
    file = (agent.path.with_suffix("") if is_inside else tmp_path) / "tool-results/out.txt"
    file.parent.mkdir(parents=True)
    file.write_text(LOG + RULE)
    agent.user("Go.")
    agent.bash("make", f"<persisted-output>\nToo large. Full output saved to: {file}\n\nstep 0")
    assert verdict(agent) == ("cut" if is_inside else "not_found")


def test_a_side_folder_that_is_a_link_leads_nowhere(agent, tmp_path):
    (secrets := tmp_path / "secrets/tool-results").mkdir(parents=True)
    (secrets / "out.txt").write_text(RULE)
    agent.path.with_suffix("").symlink_to(secrets.parent)
    agent.user("Go.")
    agent.bash("make", f"Full output saved to: {secrets / 'out.txt'}")
    assert verdict(agent) == "not_found"


def test_the_unread_part_of_a_file_was_cut(agent, project):
    (project / "notes.txt").write_text(LOG + RULE)
    agent.user("Go.")
    agent.read("notes.txt", LOG + RULE, span=range(1, 20))
    assert "line 301 of notes.txt" in answer_of(agent, RULE).sentence


def test_a_queued_prompt_is_unsent_until_it_is_delivered(agent):
    agent.user("Go.")
    agent.record(
        {
            "type": "queue-operation",
            "operation": "enqueue",
            "content": RULE,
            "timestamp": agent.time.isoformat(),
        }
    )
    assert verdict(agent) == "never_sent"
    agent.user(RULE)
    agent.reply("Noted.")
    agent.compact("Nothing.")
    assert verdict(agent) == "compacted"


def test_what_only_a_subagent_saw(agent, new_agent):
    agent.path.with_suffix("").joinpath("subagents").mkdir(parents=True)
    helper = new_agent(f"{agent.path.stem}/subagents/agent-one")
    helper.envelope = {"isSidechain": True, "agentId": "one"}
    helper.user("Survey the ports.")
    helper.bash("cat ports", RULE)
    agent.user("Go.")
    answer = answer_of(agent, RULE)
    assert answer.verdict == "never_sent"
    assert "Survey the ports." in answer.sentence


def test_a_record_that_is_never_sent(agent):
    agent.user("Go.")
    agent.row("system", subtype="informational", content=RULE)
    assert verdict(agent) == "never_sent"


@pytest.mark.parametrize("name", ["pay/CLAUDE.md", "AGENTS.md", "CLAUDE.md"])
def test_memory_that_was_not_loaded_or_was_added_later(agent, project, name):
    agent.user("Go.")
    agent.memory({"CLAUDE.md": "Indent with tabs."})
    (project / name).parent.mkdir(exist_ok=True)
    (project / name).write_text(f"Indent with tabs.\n{RULE}\n")
    answer = answer_of(agent, RULE)
    assert answer.verdict == "never_sent"
    assert f"line 2 of {name}" in answer.sentence


def test_memory_that_is_not_stored_is_unknown_unless_it_predates_the_session(new_agent, project):
    agent = new_agent(version="2.0.77")
    agent.user("Go.")
    agent.reply("Going.")
    (project / "CLAUDE.md").write_text(RULE)
    os.utime(project / "CLAUDE.md", (4e9, 4e9))
    assert verdict(agent) == "unknown"
    os.utime(project / "CLAUDE.md", (1e9, 1e9))
    assert verdict(agent) == "present"


def test_the_command_gives_the_nearest_passage_and_no_terminal_code(agent):
    agent.user("The ledger replica listens on port 5432 \x1b]0;title\x07")
    agent.reply("Noted.")
    answer = json.loads(run("why", RULE, agent.path, "--json").stdout)
    assert (answer["verdict"], answer["hits"]) == ("not_found", [])
    assert "5432" in answer["nearest"][0]["passage"]
    text = run("why", "replica listens", agent.path).stdout
    assert "entered at call 1" in text
    assert "\x1b" not in text


def with_eras(agent, *prompts):
    for prompt in prompts:
        agent.user(prompt)
        agent.reply("Noted.")
        agent.compact("Work went on.")
    agent.user("Go on.")


@pytest.mark.parametrize("large", [0, 10**9])
@pytest.mark.parametrize(
    ("said", "asked"),
    [
        (RULE, RULE.upper()),
        (RULE, "ledger replica listening on 6543"),
        ("不要修改数据库结构", "不要修改数据库结构"),
        ("ÜBER alles: Größe prüfen", "über alles größe prüfen"),
        ('Say "a <= b" and\nnothing else', "a <= b and nothing else"),
    ],
)
def test_only_the_eras_around_a_copy_are_read(agent, monkeypatch, large, said, asked):
    with_eras(agent, "One.", "Two.", said, "Four.", "Five.", "Six.")
    monkeypatch.setattr("inspector.core.trace.era_search._LARGE_LOG", large)
    read, until = [], Session.context_until
    monkeypatch.setattr(Session, "context_until", lambda *a: read.append(a) or until(*a))
    answer = answer_of(agent, asked)
    assert (answer.verdict, answer.hits[0].entered, answer.hits[0].left) == ("compacted", 3, 4)
    assert len(read) == 2


def test_a_tool_calls_arguments_are_found_in_an_earlier_era_as_they_are_shown(agent):
    agent.user("Go.")
    agent.bash("make seed", "done")
    with_eras(agent, "One.", "Two.")
    assert verdict(agent, "command: make seed") == "compacted"


def test_in_a_large_file_a_text_that_is_in_every_era_opens_only_the_first(agent, monkeypatch):
    for number in range(5):
        agent.user(f"Task {number}")
        agent.memory({"CLAUDE.md": RULE})
        agent.reply("Done.")
        if number < 4:
            agent.compact("Work went on.")
    whole = answer_of(agent, RULE)
    monkeypatch.setattr("inspector.core.trace.era_search._LARGE_LOG", 0)
    read, until = [], Session.context_until
    monkeypatch.setattr(Session, "context_until", lambda *a: read.append(a) or until(*a))
    brief = answer_of(agent, RULE)
    assert (brief.verdict, brief.hits[0].entered) == (whole.verdict, whole.hits[0].entered)
    assert (brief.hits[0].entered, len(read)) == (1, 1)
