import json
import os
import stat
import time
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from inspector.core.board import live
from inspector.core.board.arranging import arranged
from inspector.core.board.cache import cache_folder
from inspector.core.board.catalogue import catalogue, described
from inspector.core.board.reading import Reader
from inspector.core.board.survey import Survey
from inspector.core.clients.claude_code.writer import SessionWriter
from inspector.core.model import Source
from inspector.core.settings import Settings
from tests import writers
from tests.support import LOG, call, review_of, run, snapshot_of, workday


def now(agent):
    agent.time = datetime.now(UTC)
    return agent


def subagent_of(parent, name, prompt):
    path = parent.path.with_suffix("") / "subagents" / f"agent-{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    agent = SessionWriter(path, parent.folder)
    agent.time, agent.envelope = parent.time, {"isSidechain": True, "agentId": name}
    agent.user(prompt)
    return agent


def surveyed(order="recent", wanted="", only_working=False, most=None):
    return [line.row for line in Survey(Settings(), False).lines(order, wanted, only_working, most)]


def titles(*arguments, **options):
    return [row.title for row in surveyed(*arguments, **options)]


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


@contextmanager
def following(monkeypatch):
    monkeypatch.setattr(live, "TICK", 0.01)
    alerts = []
    board = live.Board(Settings(), lambda _: None, lambda row, alert: alerts.append((row, alert)))
    board.start()
    try:
        eventually(lambda: board.is_listed and all(r.figures or r.problem for r in board.rows()))
        yield board, alerts
    finally:
        board.stop()


def totals(board):
    return {row.title: row.figures and row.figures.total for row in board.rows()}


def test_sessions_lists_every_agent_with_the_figures_of_report(home, project, agent):
    workday(agent)
    agent.bash("make all", LOG * 5)
    agents = {"claude-code": agent} | {kind.key: kind(home, project) for kind in writers.WRITERS}
    for other in list(agents.values())[1:]:
        other.user("Go.")
        other.shell("make", LOG)
    listed = json.loads(run("sessions", "--json").stdout)
    assert {(row["client"], row["path"], row["total"], row["findings"]) for row in listed} == {
        (key, str(each.path), snapshot_of(each).budget.total, len(review_of(each).findings))
        for key, each in agents.items()
    }
    assert all(sum(row["sections"].values()) == row["total"] for row in listed)


def test_sessions_prints_no_control_codes_and_says_when_there_are_none(agent):
    assert run("sessions", "--json").stdout == "[]\n"
    assert "no sessions" in run("sessions").stderr
    agent.user("Hello \x1b]0;title\x07 [/tmp] 你好")
    heading, line = run("sessions").stdout.splitlines()
    assert "first prompt" in heading
    assert "Hello ␛]0;title␇ [/tmp] 你好" in line


@pytest.mark.parametrize(
    ("last", "is_working"),
    [
        (lambda agent: None, True),
        (lambda agent: agent.reply(call("one")), True),
        (lambda agent: agent.bash("make", "ok"), True),
        (lambda agent: agent.reply("Done."), False),
        (lambda agent: agent.user("[Request interrupted by user]"), False),
        (lambda agent: agent.user("<local-command-stdout>Set</local-command-stdout>"), False),
        (lambda agent: agent.user("<system-reminder>Mind it.</system-reminder>"), True),
    ],
)
def test_working_is_told_by_the_last_record(agent, last, is_working):
    now(agent).user("Go.")
    last(agent)
    assert titles(only_working=True) == ["Go."] * is_working


def test_a_turn_that_was_abandoned_long_ago_is_idle_though_its_file_is_new(agent):
    agent.time = datetime(2020, 1, 1, tzinfo=UTC)
    agent.user("Go.")
    assert (titles(), titles(only_working=True)) == (["Go."], [])


def test_subagents_of_each_agent_go_under_their_parent(home, project, agent):
    agent.user("Parent.")
    helper = subagent_of(agent, "a1", "A long brief.")
    helper.path.with_suffix(".meta.json").write_text('{"description": "Read notes"}')
    early = SessionWriter(agent.path.with_name("agent-b2.jsonl"), agent.folder)
    early.envelope = {"isSidechain": True, "agentId": "b2", "sessionId": agent.path.stem}
    early.user("Beside it.")

    codex, gemini, opencode = (
        kind(home, project) for kind in (writers.Codex, writers.Gemini, writers.OpenCode)
    )
    parents = {"claude-code": agent.path} | {a.key: a.path for a in (codex, gemini, opencode)}
    for parent in (codex, gemini, opencode):
        parent.user("Parent.")
    above = writers.THREAD
    for number, name in ((2, "scout"), (3, "nested")):
        thread = f"{writers.THREAD[:-1]}{number}"
        codex.path = parents["codex"].with_name(
            parents["codex"].name.replace(writers.THREAD, thread)
        )
        spawn = {"parent_thread_id": above, "agent_path": f"/root/{name}"}
        codex.begin(id=thread, source={"subagent": {"thread_spawn": spawn}})
        above = thread
    gemini.path = gemini.path.parent / writers.THREAD / "child.jsonl"
    gemini.path.parent.mkdir()
    gemini.write({"sessionId": "child", "projectHash": "0", "kind": "subagent"})
    gemini.user("Look around.")
    opencode.start_session("ses_two", parent="ses_one")
    opencode.user("Go.")

    found, parent = set(), None
    for row in surveyed():
        if row.parent:
            assert row.parent == parent.source
            assert row.parent.path == parents[row.client.key]
            found.add((row.client.key, row.title))
        else:
            parent = row
    assert found == {
        ("claude-code", "Read notes"),
        ("claude-code", "Beside it."),
        ("codex", "scout"),
        ("codex", "nested"),
        ("gemini-cli", "Look around."),
        ("opencode", "Go."),
    }


def test_filtering_sorting_and_limiting(new_agent):
    for name, rounds in (("large", 6), ("small", 1), ("middling", 3)):
        agent = new_agent(name)
        agent.time = datetime(2020, 1, 9 - rounds, tzinfo=UTC)
        agent.user(f"The {name} task")
        for number in range(rounds):
            agent.bash(f"make {number}", f"{number}{LOG}")
    subagent_of(agent, "a1", "Count the needles")
    assert titles(most=2) == ["The small task", "The middling task", "Count the needles"]
    assert titles("size", most=1) == ["The large task"]
    assert titles(wanted="SHOP claude small") == ["The small task"]
    assert titles(wanted="needles") == ["The middling task", "Count the needles"]
    assert titles(wanted="codex") == []


def test_many_subagents_are_folded_but_never_one_at_work(agent):
    now(agent).user("Parent.")
    subagent_of(agent, "busy", "At work.")
    for number in range(6):
        subagent_of(agent, f"a{number}", "Finished.").reply("Done.")
    rows = surveyed()
    folded = arranged(rows, time.time())
    assert [line.row.title for line in folded] == ["Parent.", "At work.", "Finished.", "Finished."]
    assert folded[0].hidden == 4
    assert len(arranged(rows, time.time(), unfolded={Source(agent.path): True})) == 8


def test_one_unreadable_session_does_not_hide_the_others(agent, home):
    agent.user("Fine.")
    broken = (
        home / f".codex/sessions/2026/11/03/rollout-2026-11-03T09-30-00-{writers.THREAD}.jsonl.zst"
    )
    broken.parent.mkdir(parents=True)
    broken.write_bytes(b"\x28\xb5\x2f\xfd not really")
    agent.path.with_name("empty.jsonl").touch()
    os.mkfifo(agent.path.with_name("pipe.jsonl"))
    rows = {row.source.path.name: row for row in surveyed()}
    assert rows[agent.path.name].figures.total > 0
    assert "Cannot unpack" in rows[broken.name].problem
    assert "empty.jsonl" not in rows


def test_the_cache_is_private_holds_no_text_and_yields_to_growth(agent, monkeypatch):
    monkeypatch.setattr("inspector.core.board.survey.ALWAYS_FRESH", 0)
    agent.time = datetime(2020, 1, 1, tzinfo=UTC)
    workday(agent, builds=1)
    surveyed()
    (file,) = cache_folder().iterdir()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert stat.S_IMODE(cache_folder().stat().st_mode) == 0o700
    assert not [word for word in ("schema", "shop", "opus", "1111") if word in file.read_text()]
    assert surveyed()[0].details is None  # it was not read again
    agent.bash("make more", LOG)
    assert surveyed()[0].figures.total == snapshot_of(agent).budget.total
    for rubbish in ("", "[]", '{"figures": {"total": "x"}}'):
        file.write_text(rubbish)
        assert surveyed()[0].figures.total == snapshot_of(agent).budget.total


def test_the_board_follows_growth_new_sessions_and_deletions(new_agent, home, project, monkeypatch):
    old, database = new_agent("old"), writers.OpenCode(home, project)
    old.time = datetime(2020, 1, 1, tzinfo=UTC)
    old.user("Old.")
    old.reply("Done.")
    database.user("Go.")
    late = new_agent("late")
    late.record({"type": "permission-mode"})
    with following(monkeypatch) as (board, _):
        assert set(totals(board)) == {"Old.", "Go."}
        old.bash("make", LOG)
        eventually(lambda: totals(board)["Old."] == snapshot_of(old).budget.total)
        assert [row.title for row in board.rows() if row.is_working(time.time())] == ["Old."]
        database.shell("make", LOG)
        database.sql("UPDATE session SET time_updated = ?", time.time() * 1000)
        eventually(lambda: totals(board)["Go."] == snapshot_of(database).budget.total)
        late.user("Late.")
        now(new_agent("new")).user("New.")
        subagent_of(old, "a1", "Helper.")
        eventually(lambda: all(map(totals(board).get, ("Late.", "New.", "Helper."))))
        late.path.unlink()
        eventually(lambda: "Late." not in totals(board))


def test_the_board_alerts_for_more_sessions_than_it_keeps_open(new_agent, monkeypatch):
    monkeypatch.setattr(live, "_MOST_OPEN", 2)
    agents = [now(new_agent(f"s{number}")) for number in range(5)]
    for agent in agents:
        agent.user("Go.")
    with following(monkeypatch) as (_, alerts):
        for agent in agents:
            agent.bash("make", LOG * 9)
        eventually(lambda: len(alerts) == 5)
    assert {(row.source.path, alert.kind) for row, alert in alerts} == {
        (agent.path, "large_result") for agent in agents
    }


def test_an_old_session_that_is_resumed_is_noticed_out_of_view(new_agent, monkeypatch):
    monkeypatch.setattr(live, "_NEWEST", 0)
    agent = new_agent()
    agent.time = datetime(2020, 1, 1, tzinfo=UTC)
    agent.user("Old.")
    with following(monkeypatch) as (board, _):
        now(agent).bash("make", LOG)
        eventually(lambda: totals(board) == {"Old.": snapshot_of(agent).budget.total})


def test_each_open_session_is_held_against_its_project(new_agent, project, monkeypatch):
    (project / "a.py").write_text("rate = 1\n")
    for name in ("one", "two", "three"):
        now(agent := new_agent(name)).user("Go.")
        agent.read("a.py", "rate = 1\n")
    with following(monkeypatch) as (board, _):
        assert [row.figures.findings for row in board.rows()] == [0, 0, 0]
        (project / "a.py").write_text("rate = 22\n")
        eventually(lambda: [row.figures.findings for row in board.rows()] == [1, 1, 1])


def test_an_agent_that_cannot_be_listed_does_not_hide_the_others(agent, monkeypatch):
    agent.user("Fine.")
    monkeypatch.setattr("inspector.core.clients.opencode.store.databases", lambda: 1 / 0)
    assert titles() == ["Fine."]


def test_with_nowhere_to_keep_a_cache_the_figures_are_the_same(agent, home, monkeypatch):
    (home / ".cache").write_text("a file in the way")
    agent.user("Go.")
    total = snapshot_of(agent).budget.total
    assert [row.figures.total for row in surveyed()] == [total]
    with following(monkeypatch) as (board, _):
        assert totals(board) == {"Go.": total}


def test_visible_rows_are_read_first(new_agent, monkeypatch):
    for number in range(12):
        new_agent(f"s{number}").user("Go.")
    read, oldest = [], [row.source for row in catalogue()][-2:]
    monkeypatch.setattr(live, "Reader", lambda s, *more: read.append(s) or Reader(s, *more))
    board = live.Board(Settings(), lambda _: None, lambda *_: None)
    board.look_at(oldest)
    board.start()
    eventually(lambda: len(read) == 12)
    board.stop()
    assert read[:2] == oldest


def test_a_file_with_no_conversation_has_no_row(agent):
    agent.record({"type": "permission-mode"})
    assert [described(row) for row in catalogue()] == [None]
