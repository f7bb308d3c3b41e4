import json
import os

import pytest

from inspector.core.model import Section
from tests.support import LOG, run, workday


def test_report_finds_the_folders_session_or_one_by_id(agent, project):
    workday(agent)
    report = json.loads(run("report", "--json", cwd=project).stdout)
    assert (report["client"], report["total"], report["window"]) == (
        "claude-code",
        agent.tokens,
        200_000,
    )
    assert set(report["sections"]) == set(Section)
    assert sum(report["sections"].values()) == report["total"]
    assert f"{agent.tokens:,} of 50,000" in run("report", "1111", "--window", "50k").stdout


def test_evict_and_compact(agent):
    workday(agent)
    items = json.loads(run("report", agent.path, "--json").stdout)["items"]
    largest = max(items, key=lambda item: item["tokens"])
    dry = json.loads(run("evict", agent.path, largest["id"], "--dry-run", "--json").stdout)
    assert (dry["output"], len(list(agent.path.parent.iterdir()))) == (None, 1)
    assert dry["after"] < dry["before"] == agent.tokens
    done = json.loads(run("compact", agent.path, "--to", "5%", "--json").stdout)
    assert (
        json.loads(run("report", done["output"], "--json").stdout)["total"]
        == done["after"]
        <= 10_000
    )


def test_preview_keeps_its_notes_off_stdout(agent):
    agent.user("Hi.")
    agent.reply("Hello.")
    done = run("preview", agent.path, "--message", "再见")
    assert json.loads(done.stdout)["messages"][-1]["content"][0]["text"] == "再见"
    assert "Hook output" in done.stderr


def test_project_says_where_the_folder_went(agent, project):
    agent.user("Go.")
    agent.read("a.py", "old")
    moved = project.rename(project.with_name("moved"))
    (moved / "a.py").write_text("new")
    assert "a.py changed on disk" in run("report", agent.path, "--project", moved).stdout


@pytest.mark.parametrize("arguments", [["report"], ["report", "--json"], ["preview"]])
def test_session_text_never_reaches_the_terminal_as_codes(agent, arguments):
    agent.user("\x1b]0;title\x07 \x9b2J \ud83d \u202e [/bold]")
    agent.bash("\x1b[2J", LOG)
    done = run(*arguments, agent.path)
    assert done.returncode == 0
    assert "[/bold]" in done.stdout
    assert not set(done.stdout) & set("\x1b\x07\x9b\u202e")


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_text('{"a": 1}\n'), "not a session"),
        (lambda path: path.write_bytes(bytes(range(256))), "not a session"),
        (lambda path: path.write_text('{"a": 1}\n', encoding="utf-16"), "UTF-16"),
        (lambda path: path.write_text('{\n"messages": [],\n}'), "neither valid JSON"),
        (lambda path: path.write_text('```json\n{\n"messages": []\n}\n```'), "does not start with"),
        (lambda path: path.write_text('[{"uuid": "1"}]'), "a JSON list"),
        (os.mkfifo, "not a regular file"),
    ],
)
def test_bad_input_gets_one_sentence_and_status_2(tmp_path, make, words):
    make(tmp_path / "x.jsonl")
    done = run("report", tmp_path / "x.jsonl")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["report"], "No session was started"),
        (["report", "2222"], "no session whose id"),
        (["report", "1111", "--window", "lots"], "200k"),
        (["evict", "1111", "nothing"], "no item 'nothing'"),
        (["compact", "1111"], "nothing to compact"),
        (["1111"], "needs a terminal"),
    ],
)
def test_bad_usage_names_its_cause(agent, home, arguments, words):
    agent.user("Hi.")
    done = run(*arguments, cwd=home)
    assert done.returncode == 2
    assert words in done.stderr
