import os

import pytest

from inspector.core.workspace.files import Workspace
from tests.support import findings_of, git

TEXT = "".join(f"line {number}\n" for number in range(1, 41))


@pytest.fixture
def file(agent, project):
    agent.user("Go.")
    (project / "a.py").write_text(TEXT)
    return project / "a.py"


@pytest.mark.parametrize(
    ("span", "now", "is_stale"),
    [
        (None, TEXT, False),
        (None, "\ufeff" + TEXT.replace("\n", "\r\n"), False),
        (None, TEXT + "more\n", True),
        (range(11, 21), TEXT.replace("line 15", "changed"), True),
        (range(11, 21), TEXT.replace("line 35", "changed"), False),
        (range(11, 21), "moved down\n" + TEXT, False),
    ],
)
def test_only_a_change_to_what_was_read_counts(agent, file, span, now, is_stale):
    agent.read("a.py", TEXT, span=span)
    file.write_bytes(now.encode())
    assert bool(findings_of(agent, "stale")) == is_stale


def test_a_change_on_disk_is_severe_and_has_both_texts(agent, file):
    agent.bash("sed -n '2,3p' a.py", "line 2\nline 3")
    file.write_text(TEXT.replace("line 3\n", "three\n"))
    (finding,) = findings_of(agent, "stale")
    assert finding.severity == "high"
    assert (finding.evidence[0].text, finding.evidence[0].now) == (
        "line 2\nline 3",
        "line 2\nthree",
    )
    agent.read("a.py", file.read_text())
    assert [finding.severity for finding in findings_of(agent, "stale")] == ["low"]


@pytest.mark.parametrize(
    ("old", "is_stale"),
    [("line 15", True), ("line 35", False), ("line 19\nline 20\nline 21", True)],
)
def test_the_session_alone_shows_the_agents_edits(agent, project, old, is_stale):
    project.rmdir()
    agent.user("Go.")
    agent.read("a.py", TEXT, span=range(11, 21))
    agent.edit("a.py", old, "changed")
    found = findings_of(agent, "stale")
    assert ["edited by the agent" in finding.message for finding in found] == [True] * is_stale


def test_a_deleted_file_is_stale_but_a_missing_project_is_not_checked(agent, file, project):
    agent.read("a.py", TEXT)
    file.unlink()
    assert "no longer on disk" in findings_of(agent, "stale")[0].message
    project.rmdir()
    assert findings_of(agent, "stale") == []


def test_memory_is_compared_as_the_client_loads_it(agent, project):
    agent.user("Go.")
    agent.memory({"CLAUDE.md": "Tabs.\n\nPort 80."})
    (project / "CLAUDE.md").write_text("Tabs.\n<!-- private -->\n\nPort 80.\n")
    assert findings_of(agent, "stale") == []
    (project / "CLAUDE.md").write_text("Tabs.\n\nPort 90.\n")
    assert "CLAUDE.md changed on disk" in findings_of(agent, "stale")[0].message


def test_a_test_run_is_stale_until_it_is_repeated(agent):
    agent.user("Go.")
    agent.bash("uv run pytest -q", "3 passed")
    agent.edit("README.md", "a", "b")
    assert findings_of(agent, "stale") == []
    agent.edit("a.py", "a", "b")
    assert "last test run" in findings_of(agent, "stale")[0].message
    agent.bash("pytest", "3 passed")
    assert findings_of(agent, "stale") == []


@pytest.fixture
def repository(agent, project, file):
    git(project, "init", "-b", "main")
    git(project, "add", ".")
    git(project, "commit", "-m", "Start")
    agent.git_status("main", git(project, "log", "--oneline"))
    return project


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda folder: os.utime(folder / "a.py", (1, 1)), None),
        (lambda folder: git(folder, "switch", "-c", "other"), "no longer main"),
        (lambda folder: git(folder, "commit", "--allow-empty", "-m", "More"), "HEAD has moved"),
        (lambda folder: (folder / "a.py").write_text("new"), "status differs in 1 path"),
        (lambda folder: (folder / "b.py").write_text("new"), "status differs in 1 path"),
    ],
)
def test_the_git_snapshot(agent, repository, change, words):
    change(repository)
    found = findings_of(agent, "stale")
    assert [words in finding.message for finding in found] == ([True] if words else [])


def test_nothing_in_a_repository_is_run_or_written(agent, repository, tmp_path):
    sign = tmp_path / "ran"
    (repository / ".gitattributes").write_text("* filter=own diff=own\n")
    for key in ("core.fsmonitor", "filter.own.clean", "diff.own.textconv", "core.pager"):
        git(repository, "config", key, f"touch {sign}")
    (repository / "a.py").write_text(TEXT.upper())

    def state():
        return {path: path.stat().st_mtime_ns for path in repository.rglob("*")}

    before = state()
    assert findings_of(agent, "stale")
    assert not sign.exists()
    assert state() == before


def test_only_regular_files_inside_the_project_are_read(project, tmp_path):
    (tmp_path / "secret").write_text("secret")
    (project / "link").symlink_to(tmp_path / "secret")
    os.mkfifo(project / "pipe")
    workspace = Workspace(project.as_posix())
    names = ("link", "pipe", "../secret", "a\0b")
    assert [workspace.read(f"{project}/{name}") for name in names] == [None] * 4
