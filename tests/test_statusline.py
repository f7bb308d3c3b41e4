import json
import os
import re
import subprocess
import sys
import time

import click
import pytest
from msgspec.structs import replace

from inspector.core.board.cache import cache_folder
from inspector.core.board.figures import Figures
from inspector.core.model import Section, Source
from inspector.core.settings import Settings
from inspector.core.text import abbreviate, plural
from inspector.small_bar import small_bar
from inspector.statusline import Subject
from tests import writers
from tests.support import LOG, review_of, run, snapshot_of, workday
from tests.test_board import eventually
from tests.test_review import write_settings


def line(*arguments, handed=None, **options):
    given = json.dumps(handed) if isinstance(handed, dict) else handed or ""
    done = run("statusline", *arguments, input=given, **options)
    assert (done.returncode, done.stderr, done.stdout.count("\n")) == (0, "", 1)
    eventually(lambda: not any(cache_folder().glob("*.claim")))
    return click.unstyle(done.stdout).rstrip("\n")


def exact(agent):
    total, findings = snapshot_of(agent).budget.total, len(review_of(agent).findings)
    return rf"^\S+ {abbreviate(total)}/\d+k \d+% .*· {plural(findings, 'finding')}$"


def handed_for(agent, size=200_000, usage=None):
    window = {"context_window_size": size, "current_usage": usage}
    return {"transcript_path": str(agent.path), "context_window": window}


def test_it_answers_at_once_and_exactly_the_next_time(agent):
    workday(agent)
    agent.bash("make all", LOG * 4)
    assert re.search(r" ~\d+k/200k \d+% · … findings$", line(handed=handed_for(agent)))
    assert re.match(exact(agent), line(handed=handed_for(agent)))
    agent.tokens = 150_000
    agent.reply("Grown.")
    assert " ~150k/200k 75% " in line(handed=handed_for(agent))
    assert re.match(exact(agent), line(handed=handed_for(agent)))


def test_it_loads_no_reader_tokenizer_or_detector(agent):
    workday(agent, builds=1)
    command = [sys.executable, "-X", "importtime", "-m", "inspector", "statusline"]
    given = json.dumps(handed_for(agent))
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", check=True)
    eventually(lambda: not any(cache_folder().glob("*.claim")))
    assert "/200k" in done.stdout
    assert not re.findall(r"pydantic|tiktoken|textual|\brich\b|findings", done.stderr)


def test_the_clients_figures_stand_in_while_the_file_lags_and_correct_a_guess(agent):
    usage = {"input_tokens": 10, "cache_read_input_tokens": 90_000, "output_tokens": 990}
    assert line(handed=handed_for(agent)) == "no context yet"
    assert "~91k/200k 46%" in line(handed=handed_for(agent, usage=usage))
    workday(agent)
    assert "/1M 2%" in line("--wait", handed=handed_for(agent, 1_000_000))
    assert "/50k" in line("--wait", "--window", "50k", handed=handed_for(agent, 1_000_000))


@pytest.mark.parametrize("kind", [writers.Codex, writers.OpenCode])
def test_tmux_gets_the_folders_session_in_its_own_colours(kind, home, project):
    assert line("--tmux", "--folder", project) == ""
    agent = kind(home, project)
    agent.user("#(touch ran) #{host}")
    agent.shell("make", LOG)
    assert line("--tmux", "--folder", project) == "measuring the context…"
    shown = line("--tmux", "--folder", project)
    assert "#[fg=#" in shown
    assert re.match(exact(agent), re.sub(r"#\[fg=[#\w]+\]", "", shown))


@pytest.mark.parametrize(
    ("arguments", "handed", "said"),
    [
        ((), "{not json", "inspector: Standard input is not Claude Code's"),
        ((), "[]", "inspector: Standard input is not Claude Code's"),
        ((), {"transcript_path": 7, "context_window": []}, "no context yet"),
        ((), {"transcript_path": "a\0b"}, "no context yet"),
        ((), None, "no session in this folder"),
        (("--colour",), None, "inspector: No such option"),
        (("#(x)\n.jsonl",), None, "inspector: There is no file ＃(x) .jsonl"),
    ],
)
def test_it_never_fails(arguments, handed, said):
    assert line(*arguments, handed=handed).startswith(said)


def test_it_names_a_bad_settings_file_and_a_file_that_is_no_session(agent):
    agent.path.write_text("hello\n")
    run("statusline", agent.path)
    eventually(lambda: "cannot be measured" in run("statusline", agent.path).stdout)
    assert line("--wait", agent.path).startswith(f"inspector: {agent.path.name} is not a session")
    write_settings(b"theme = 3")
    assert "is not a theme" in run("statusline", agent.path).stdout


def test_it_works_with_nowhere_to_keep_a_cache(agent, home):
    workday(agent)
    (home / ".cache").write_text("a file in the way")
    assert re.match(exact(agent), line(agent.path))


@pytest.mark.parametrize(
    ("idle", "since", "is_measured"),
    [(0, 10, False), (0, 30, True), (800, 150, False), (800, 250, True), (90_000, 1_000, True)],
)
def test_the_longer_a_session_is_idle_the_less_often_it_is_checked(agent, idle, since, is_measured):
    agent.user("Go.")
    subject, checked = Subject(Source(agent.path), Settings(), None, None), time.time() - since
    old = replace(subject.measure().figures, checked=checked, updated=checked - idle)
    subject.cache.put(subject.source, subject.version(), old)
    assert (subject.figures(waits=True).figures.checked > checked) == is_measured


def test_the_background_runs_no_code_of_the_project(agent, project):
    workday(agent, builds=1)
    (project / "inspector").mkdir()
    (project / "inspector/__init__.py").write_text("open('ran', 'w')")
    command = [sys.executable, "-P", "-m", "inspector", "statusline", agent.path]
    subprocess.run(command, cwd=project, check=True, capture_output=True, env=os.environ)
    eventually(lambda: not any(cache_folder().glob("*.claim")))
    assert not (project / "ran").exists()


def test_a_small_section_takes_no_cell_from_a_large_one():
    sizes = {Section.TOOLS: 20_000, Section.HISTORY: 79_990, Section.USER: 10}
    figures = Figures(100_000, dict.fromkeys(Section, 0) | sizes, 200_000, 160_000)
    assert "".join(span.text for span in small_bar(figures, 10, "letters")) == "THHHH···░░"
