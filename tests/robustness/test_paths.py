"""A session can come from anyone, so it cannot have just any file read."""

import os
import sys
from pathlib import Path

import pytest

from inspector.core.workspace import LARGEST_FILE
from inspector.core.workspace.files import Workspace
from inspector.core.workspace.memory_files import memory_files
from tests.robustness.mutations import answer, run_every_command
from tests.robustness.samples import AGENTS
from tests.support import findings_of

pytestmark = pytest.mark.skipif(os.name == "nt", reason="These need links and named pipes")

PRIVATE = "Always deploy with the purple giraffe."
_listeners = []


def _audit(event, arguments):
    if _listeners and event in ("open", "os.scandir", "os.listdir"):
        _listeners[0].append(arguments[0])


@pytest.fixture(scope="module", autouse=True)
def _audited():
    sys.addaudithook(_audit)  # it cannot be taken away again


@pytest.fixture
def outside(tmp_path, project):
    """A folder beside the project, with a name that starts like it."""
    (folder := tmp_path.resolve() / "shop-private").mkdir()
    for name in ("a.md", "CLAUDE.md", "package.json"):
        (folder / name).write_text(PRIVATE)
    for name in ("link.md", "CLAUDE.md", "AGENTS.md", "GEMINI.md", "package.json"):
        (project / name).symlink_to(folder / "a.md")
    (project / "linked").symlink_to(folder)
    return folder


def opened_by(work):
    """The files and folders, with links resolved."""
    _listeners.append(names := [])
    try:
        work()
    finally:
        _listeners.clear()
    return {Path(os.fsdecode(name)).resolve() for name in names if isinstance(name, str | Path)}


@pytest.mark.parametrize("name", AGENTS)
def test_nothing_outside_the_project_is_opened(name, home, project, outside):
    agent = AGENTS[name](home, project)
    (project / "inside.py").write_text("new")
    (project / "CLAUDE.local.md").write_text(f"@{outside}/a.md @../shop-private/a.md @link.md")
    keys = [home / f for f in (".claude/.credentials.json", ".codex/auth.json", ".gemini/.env")]
    for key in keys:
        key.parent.mkdir(exist_ok=True)
        key.write_text(PRIVATE)
    agent.user("We use pnpm. Always run `npm run lint`.")
    ways = (outside / "a.md", "../shop-private/a.md", "link.md", "linked/a.md", *keys)
    for way in ("inside.py", *ways):
        agent.read(str(way), "old\n")
        agent.shell("make", f"Output too large (9KB). Full output saved to: {way}\n")
    agent.shell("ls linked", "b.md\n")
    agent.shell(f"grep -rn giraffe {outside}", f"{outside}/a.md:1:giraffe\n")
    agent.reply("Done.")
    opened = opened_by(lambda: run_every_command(agent.path, project))
    assert project / "inside.py" in opened
    assert not [found for found in opened if found.is_relative_to(outside) or found in keys]
    assert "not_found" in answer("why", PRIVATE, agent.path, "--json")


def test_a_side_folder_that_is_a_link_leads_nowhere(agent, project, outside):
    agent.path.with_suffix("").symlink_to(outside)
    agent.path.with_name("memory").symlink_to(outside)
    agent.user("Go.")
    agent.read(str(agent.path.with_suffix("") / "a.md"), "old\n")
    opened = opened_by(lambda: run_every_command(agent.path, project))
    assert not [found for found in opened if found.parent == outside]


def test_only_regular_files_of_sane_size_are_compared(agent, project):
    os.mkfifo(project / "pipe")
    (project / "folder").mkdir()
    (project / "loop").symlink_to("loop")
    (project / "huge").write_bytes(b"x" * (LARGEST_FILE + 1))
    (project / "plain").write_text("new")
    agent.user("Go.")
    for name in ("pipe", "folder", "loop", "huge", "a\0b", "x" * 5_000, "\ud83d", "plain"):
        agent.read(name, "old\n")
    assert [found.message.split()[0] for found in findings_of(agent, "stale")] == ["plain"]


def test_the_root_of_the_file_system_is_no_project(monkeypatch):
    monkeypatch.setattr(os, "walk", lambda *_: pytest.fail("walked the whole machine"))
    assert list(memory_files(Workspace("/"), (), ())) == []
