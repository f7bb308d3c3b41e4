"""The command as a process: no git, a read-only home, closed streams, and crashes."""

import json
import os
import subprocess
import sys

import pytest

from inspector import crash
from tests.robustness.mutations import answer, commands_on
from tests.support import git, run, workday

pytestmark = pytest.mark.skipif(os.name == "nt", reason="These need a POSIX process")


def test_without_git_only_the_git_check_is_missing(agent, project, tmp_path):
    git(project, "init")
    (project / "a.py").write_text("new")
    agent.user("Go.")
    agent.git_status("main", "abc1234 Start")
    agent.read("a.py", "old")
    bare = os.environ | {"PATH": str(tmp_path)}
    done = run("report", agent.path, env=bare)
    assert (done.returncode, done.stderr) == (0, "")
    assert "a.py changed on disk" in done.stdout
    assert "git could not be asked" in done.stdout
    (project / "a.py").write_text("old")
    assert run("report", agent.path, "--fail-on", "stale", env=bare).returncode == 2


def test_looking_writes_nothing_in_the_home_folder(agent, home, project):
    workday(agent)
    before, commands = sorted(home.rglob("*")), commands_on(agent.path, project)
    assert all(answer(*commands[name]) for name in ("report", "past", "preview", "why", "timeline"))
    assert sorted(home.rglob("*")) == before


def test_a_home_that_cannot_be_written_is_named_and_stops_no_fork(agent, home):
    workday(agent)
    for name in (".local", ".config", ".cache", "Library"):
        (home / name).touch()  # unlike a mode, a file in a folder's place also stops root
    assert json.loads(answer("report", agent.path, "--json"))["total"] == agent.tokens
    done = run("compact", agent.path)
    assert (done.returncode, done.stderr.count("\n")) == (0, 1)
    assert f"Cannot write {home}" in done.stderr
    assert len(list(agent.path.parent.iterdir())) == 2


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [(["--json"], 0, b""), (["--html", "-"], 0, b""), (["--max", "10"], 1, b"the limit is 10.\n")],
)
def test_a_closed_pipe_leaves_the_exit_status_alone(agent, options, status, said):
    workday(agent, builds=1)
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "inspector", "report", agent.path, *options]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, timeout=60)
    os.close(writer)
    assert (done.returncode, done.stderr[-17:]) == (status, said)


def test_closed_streams(agent):
    agent.user("Go.")
    assert run("preview", agent.path, preexec_fn=lambda: os.close(1)).returncode == 0
    assert "is empty" in run("report", "-", preexec_fn=lambda: os.close(0)).stderr


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        ("{}[text]", crash.STATUS),
        ("t = threading.Thread(target=lambda: {}[text]); t.start(); t.join(); sys.exit()", 0),
    ],
)
def test_a_crash_prints_no_session_text(agent, fault, status):
    agent.user("private words")
    code = (
        "import sys, threading, inspector.cli, inspector.core.session\n"
        f"def fail(self): text = self.context().items[-1].text; {fault}\n"
        "inspector.core.session.Session.snapshot = fail\n"
        "inspector.cli.main()"
    )
    command = [sys.executable, "-c", code, "report", agent.path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == status
    assert done.stderr.endswith("inspector crashed: KeyError\n")
    assert "private words" not in done.stdout + done.stderr
