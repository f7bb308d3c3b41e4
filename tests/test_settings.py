import json
import os
import re
import shlex
import sys
import tomllib
from pathlib import Path

import pytest

from inspector.app import InspectorApp
from inspector.core.errors import InspectorError
from inspector.core.settings import AlertSettings, Settings, Size, load_settings
from inspector.preferences import Preferences
from tests.support import run, snapshot_of, workday
from tests.test_review import write_settings


def test_the_manuals_example_is_valid():
    manual = (Path(__file__).parent.parent / "docs/settings.md").read_text("utf-8")
    write_settings(re.search(r"```toml\n(.*?)```", manual, re.S)[1].encode())
    settings = load_settings()
    assert settings.alerts == AlertSettings()
    assert InspectorApp.checked_keys(settings) == {"evict": "delete", "help": "question_mark,f1"}


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(mark, ending):
    text = 'theme = "Light"\n[alerts]\ncalls_left = "7"\n[commands]\njudge = """\nllm\n-m x"""\n'
    write_settings((mark + text.replace("\n", ending)).encode())
    assert load_settings() == Settings(
        theme="light", alerts=AlertSettings(calls_left=7), commands={"judge": "llm\n-m x"}
    )


def test_a_window_by_name_or_pattern_gives_way_to_the_flag(agent):
    write_settings(b'[windows]\n"claude-*" = "300k"\n"Claude-Opus-*" = "1m"\ngpt-5.5 = 400_000')
    settings = load_settings()
    models = ("claude-haiku-4-5", "gpt-5.5", "gpt-5", None)
    assert [settings.window_of(model) for model in models] == [300_000, 400_000, None, None]
    workday(agent, builds=1)
    limits = snapshot_of(agent).context.limits
    assert (limits.window, limits.compacts_at) == (1_000_000, 967_000)
    assert limits.evidence == "set in the settings"
    assert snapshot_of(agent, window=50_000).context.limits.window == 50_000


def test_alerts_take_a_threshold_or_a_switch():
    write_settings(b'[alerts]\nlarge_result = "5k"\ncalls_left = false\ncompaction_near = true')
    assert load_settings().alerts == AlertSettings(large_result=Size(5_000), calls_left=None)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('theme = "solar"', "theme: 'solar' is not a theme; there are dark and light"),
        ('[alerts]\ntheme = "light"', "belongs above the first table"),
        ("theme = “light”", r"line 1, column 9. in 'theme = .u201clight.u201d'"),
        ('# Mine\ntheme =\xa0"light"', r"line 2, column 8. in 'theme =.xa0"),
        ('[commands]\njudge = "llm\xa0-m"', "commands.judge: it has a no-break space"),
        ("bell = false", r"bell belongs under \[alerts\]"),
        ("[alert]", "the nearest is alerts"),
        ('[alerts]\nbell = "no"', "alerts.bell: it must be true or false"),
        ("[alerts]\ncalls_left = 0", "alerts.calls_left: it must be a whole number"),
        ('[alerts]\nlarge_result = "120%"', "alerts.large_result: a share must be"),
        ("[windows]\nlocal = 32", 'windows.local: 32 tokens is too small.*"32k"'),
        ('[windows]\nlocal = "50%"', "windows.local: '50%' is not a number of tokens"),
        ('[commands]\njudge = ""', "commands.judge: it must be a command"),
        ('[commands]\njudge = "llm \'x"', "commands.judge: No closing quotation"),
        ('[commands]\nsummariser = "llm"', "the nearest is summarizer"),
        ("[keys]\nevict = 4", "keys.evict: it must be a key or a list"),
        ('[keys]\nevcit = "E"', "no setting keys.evcit; the nearest is evict"),
        ('[keys]\nevict = "control+e"', r"keys.evict: 'control\+e' is not a key"),
        ('[keys]\nevict = "dlete"', "keys.evict: 'dlete' is not a key"),
        ('[keys]\nevict = "q"', "keys.evict: q is the key of quit"),
        ('[keys]\nquit = "w"', "keys.quit: w is the key of only_working"),
    ],
)
def test_a_mistake_is_named(text, complaint):
    write_settings(text.encode())
    with pytest.raises(InspectorError, match=complaint):
        InspectorApp.checked_keys(load_settings())


def test_keys_can_be_swapped_and_written_as_people_write_them():
    write_settings(b'[keys]\nevict = "p"\npin = "e"\nquit = ["Shift+Q", "Ctrl+X", ",", "*", "F10"]')
    assert InspectorApp.checked_keys(load_settings()) == {
        "evict": "p",
        "pin": "e",
        "quit": "Q,ctrl+x,comma,asterisk,f10",
    }


def test_the_listed_keys_are_a_valid_settings_file():
    assert "does not exist" in run("settings").stdout
    listed = run("settings", "--keys").stdout
    assert tomllib.loads(listed)["keys"]["evict"] == ["e"]
    write_settings(listed.encode())
    assert "is valid" in run("settings").stdout


def test_a_model_command_runs_only_when_it_is_asked_for(agent, tmp_path):
    workday(agent)
    assert "no summarizer under [commands]" in run("compact", "--summarizer", "default").stderr
    mark = tmp_path / "ran"
    code = f"open({str(mark)!r}, 'w'); print('The builds passed.')"
    command = json.dumps(shlex.join([sys.executable, "-c", code]))
    write_settings(f"[commands]\njudge = {command}\nsummarizer = {command}".encode())
    assert Preferences(load_settings(), judge="flag").judge == "flag"
    assert Preferences(load_settings()).summarizer == json.loads(command)
    for arguments in (["report"], ["compact", "--strategy", "summary", "--dry-run"]):
        assert run(*arguments, agent.path).returncode == 0
    assert not mark.exists()
    run("compact", agent.path, "--summarizer", "default", "--dry-run")
    assert mark.exists()


def completed(*words, **options):
    asked = {"COMP_WORDS": " ".join(["inspector", *words]), "COMP_CWORD": str(len(words))}
    done = run(env=os.environ | asked | {"_INSPECTOR_COMPLETE": "bash_complete"}, **options)
    assert done.stderr == ""
    return done.stdout.split()


def test_completion(new_agent):
    for name in ("abc123", "abd456", "ab$(touch ran)"):
        new_agent(name).user("Go.")
    assert completed("se") == ["plain,sessions", "plain,settings"]
    assert sorted(completed("report", "ab")) == ["plain,abc123", "plain,abd456"]
    assert completed("why", "text", "abc") == completed("abc") == ["plain,abc123"]
    assert completed("report", "logs/") == ["file,logs/"]
    assert completed("--win") == ["plain,--window"]
    assert completed("sessions", "--sort", "gr") == ["plain,growth"]
    assert "_INSPECTOR_COMPLETE=zsh_complete" in run("completion", "zsh").stdout
