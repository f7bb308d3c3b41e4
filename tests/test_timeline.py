import json
from datetime import timedelta

import pytest

from inspector.core.history.chronicle import Index
from inspector.core.history.eras import RUN
from inspector.core.history.past import Past
from inspector.core.history.timeline import TimelineReader
from tests.claude_code.test_reading import parallel
from tests.support import LOG, chronicle_of, findings_of, request_of, run, session_of, workday
from tests.writers import WRITERS


def timeline_of(agent):
    session = session_of(agent)
    return TimelineReader(session).whole(Index(session.transcript).whole(), session.snapshot())


@pytest.fixture(params=[None, *WRITERS])
def anyone(request, home, project, new_agent):
    if request.param:
        return request.param(home, project)
    agent = new_agent()
    agent.shell = agent.bash
    return agent


def test_a_past_call_shows_exactly_what_it_was_sent(anyone):
    sent = {}
    for number in range(4):
        anyone.user(f"Prompt {number}")
        anyone.shell(f"make {number}", LOG)
        size, request = anyone.tokens, request_of(anyone)
        anyone.reply("Made.")
        sent[len(chronicle_of(anyone).steps)] = size, request
        if number == 1:
            anyone.compact("Two builds were made.")
    past, timeline = Past(session_of(anyone)), timeline_of(anyone)
    for number, (size, request) in sent.items():
        snapshot, point = past.snapshot(timeline.chronicle, number), timeline.points[number - 1]
        assert snapshot.budget.total == point.tokens == sum(point.sections.values()) == size
        assert snapshot.context.conversation.next_request().body == request
        assert point.sections["tool_results"] == snapshot.budget.sections["tool_results"]
    assert len(timeline.losses) == 1


def test_an_index_that_follows_a_session_equals_one_made_afterwards(anyone):
    anyone.user("Go.")
    session = session_of(anyone)
    index = Index(session.transcript)
    for step in (
        lambda: anyone.shell("make", LOG),
        lambda: anyone.compact("Made."),
        lambda: anyone.reply("On."),
    ):
        step()
        session.refresh()
        while not (followed := index.advance(0)):
            pass
    whole = chronicle_of(anyone)
    assert [step.call for step in followed.steps] == [step.call for step in whole.steps]
    assert followed.eras == whole.eras


def test_parallel_results_are_no_rewind(agent):
    parallel(agent)
    agent.reply("Both ran.")
    assert len(chronicle_of(agent).eras) == 1


def test_a_compaction_lists_the_lost_instructions_first(agent):
    agent.user("Fix the checkout totals. Always round prices to cents. Never edit the schema.")
    agent.memory({"CLAUDE.md": "Indent with tabs.", "lib/CLAUDE.md": "Spaces in here."})
    agent.read("cart.py", LOG)
    agent.bash("make build", LOG)
    agent.compact("Goal: fix the checkout totals. Prices are rounded to cents. See cart.py.")
    agent.memory({"CLAUDE.md": "Indent with tabs."})
    agent.reply("On.")
    (losses,) = timeline_of(agent).losses
    assert [(said.text, said.fate) for said in losses.words] == [
        ("Never edit the schema.", "lost"),
        ("Always round prices to cents.", "summarised"),
        ("Fix the checkout totals.", "kept"),
    ]
    fates = {piece.label: piece.fate for piece in losses.largest}
    expected = {
        "Read cart.py": "summarised",
        "Bash make build": "lost",
        "CLAUDE.md": "kept",
        "lib/CLAUDE.md": "lost",
    }
    assert fates.items() >= expected.items()


def forget_cache(agent):
    agent._cached = 0


@pytest.mark.parametrize(
    ("cause", "change"),
    [
        ("idle", lambda agent: setattr(agent, "time", agent.time + timedelta(minutes=6))),
        ("model", lambda agent: setattr(agent, "model", "claude-sonnet-4-6")),
        ("tools", lambda agent: agent.preamble("Be brief.", [{"name": "Other"}])),
        ("system", lambda agent: agent.preamble("Be long.", [{"name": "Bash"}])),
        ("resume", lambda agent: setattr(agent, "version", "2.1.286")),
        ("history", lambda agent: agent.compact(LOG)),
        ("unknown", lambda agent: None),
    ],
)
def test_each_cache_miss_has_its_cause_and_price(agent, cause, change):
    agent.preamble("Be brief.", [{"name": "Bash"}])
    workday(agent, builds=2)
    change(agent)
    forget_cache(agent)
    agent.user("More.")
    agent.reply("Yes.")
    *hits, point = timeline_of(agent).points
    assert not any(hit.miss for hit in hits)
    assert (point.miss.cause, point.hit_rate) == (cause, 0)
    per_token = 3.75 - 0.3 if cause == "model" else 6.25 - 0.5
    assert point.miss.dollars == pytest.approx(point.miss.tokens * per_token / 1e6, rel=1e-3)


def test_a_fall_in_input_with_no_compaction(agent):
    workday(agent)
    agent.tokens -= 9_000
    forget_cache(agent)
    agent.user("More.")
    agent.reply("Yes.")
    assert 8_900 < timeline_of(agent).points[-1].fall < 9_000
    (finding,) = findings_of(agent, "fall")
    assert "results were probably cleared" in finding.message


def test_a_past_call_is_not_judged_by_todays_disk(agent, project):
    agent.user("Go.")
    agent.read("a.py", "x = 1")
    agent.reply("Read.")
    (project / "a.py").write_text("x = 2\n")
    now, then = (
        json.loads(run("report", agent.path, "--json", *at).stdout) for at in ([], ["--at", 2])
    )
    assert ([finding["kind"] for finding in now["findings"]], then["findings"]) == (["stale"], [])
    missing = run("report", agent.path, "--at", 3)
    assert missing.returncode == 2
    assert "the session has 2 calls" in missing.stderr


def test_the_command_lists_calls_and_compares_two(agent):
    workday(agent, builds=1)
    agent.compact("A build was made.")
    agent.reply("On.")
    timeline = json.loads(run("timeline", agent.path, "--json").stdout)
    assert [call["call"] for call in timeline["calls"]] == [1, 2, 3, 4]
    assert timeline["compactions"][0]["after_call"] == 3
    assert (
        "lost       Fix the build, and never touch the schema."
        in run("timeline", agent.path).stdout
    )
    change = json.loads(run("timeline", agent.path, "--compare", 2, 4, "--json").stdout)
    assert [item["label"] for item in change["left"][:2]] == [
        "Fix the build, and never touch the schema.",
        "Bash make build0",
    ]
    assert [item["label"] for item in change["entered"]] == ["Summary of the earlier conversation"]


def test_an_api_log_tells_dropped_messages_from_another_conversation(tmp_path):
    def request(system, *texts):
        messages = [
            {"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(texts)
        ]
        return json.dumps({"model": "m", "system": system, "messages": messages}) + "\n"

    (path := tmp_path / "log.jsonl").write_text(
        request("Main", "a")
        + request("Title", "x")
        + request("Main", "a", "b", "c")
        + request("Main", "c", "d", "e")
    )
    causes = [era.end.cause for era in chronicle_of(path).eras[:-1]]
    assert causes == ["other conversation", "other conversation", "compaction"]


def test_an_index_that_is_read_in_slices_has_what_was_appended_meanwhile(agent):
    workday(agent)
    index = Index(session_of(agent).transcript)
    assert index.advance(0) is None
    agent.reply("Meanwhile.")
    assert len(index.whole().steps) == agent.calls


def test_several_processes_give_the_timeline_that_one_does(agent, monkeypatch):
    monkeypatch.setattr("inspector.core.history.timeline._WORTH_PROCESSES", 0)
    for number in range(2 * RUN + 3):
        agent.user(f"Never touch table {number}.")
        agent.bash("make", LOG[: 100 * number])
        agent.compact("Made.")
    alone = timeline_of(agent)
    printed = json.loads(run("timeline", agent.path, "--json").stdout)
    session = session_of(agent)
    shared = TimelineReader(session).whole(alone.chronicle, session.snapshot(), processes=2)
    assert (shared.points, shared.losses) == (alone.points, alone.losses)
    assert [call["sections"] for call in printed["calls"]] == [p.sections for p in alone.points]
    brief = json.loads(run("timeline", agent.path, "--json", "--totals").stdout)
    assert (brief["cost"], brief["compactions"]) == (printed["cost"], [])


def test_half_a_surrogate_pair_loses_no_call(agent):
    agent.user("\ud83d")
    agent.bash("make", "cut \ud83d")
    agent.reply("\ud83d")
    assert len(timeline_of(agent).points) == 2
    assert session_of(agent).context().skipped_lines == 0
