import codecs
import json
import re

import pytest

from inspector import SystemPrompt
from tests.native.conftest import Agent
from tests.support import answer_of, findings_of, git, run, snapshot_of
from tests.test_app import shows, watching

STACK = {"append": "E.", "custom": "D.", "default": "C.", "agent": "B.", "coordinator": "A."}


def provenances(agent, section):
    return [i.provenance for i in snapshot_of(agent).context.items if i.section == section]


def texts(agent, section):
    return [item.text for item in snapshot_of(agent).context.items if item.section == section]


@pytest.mark.parametrize(
    ("changes", "sent", "shadowed"),
    [
        ({}, ["A.", "B.", "D.", "E."], ["C."]),
        ({"custom": None}, ["A.", "B.", "C.", "E."], []),
        ({"override": "O."}, ["O."], ["A.", "B.", "C.", "D.", "E."]),
    ],
)
def test_the_stack(start, changes, sent, shadowed):
    agent = start(system=SystemPrompt(**STACK | changes))
    assert [block["text"] for block in agent.request()["system"]] == sent
    assert [s.text for part in provenances(agent, "system") for s in part.shadows] == shadowed


def test_each_layer_says_where_it_is_from(start, project):
    def identity(mode):
        return f"You are in {mode} mode."

    (project / "policy.md").write_bytes(codecs.BOM_UTF8 + b"One.\r\nTwo.\r\n")
    agent = start(
        system=SystemPrompt(agent=identity, default="C.", custom=project / "policy.md", append="E.")
    )
    assert texts(agent, "system") == ["You are in default mode.", "One.\nTwo.", "E."]
    sources = [re.sub(r":\d+", ":#", part.source) for part in provenances(agent, "system")]
    assert sources == ["identity()", "policy.md", "test_prefix.py:#"]


async def test_the_inspector_shows_a_parts_source_key_and_what_it_shadows(start, project):
    (project / "policy.md").write_text("Answer in one line.")
    agent = start(system=SystemPrompt(default="Explain each step.", custom=project / "policy.md"))
    agent.log.set_mode("review")
    (item,) = (
        i
        for i in json.loads(run("report", agent.path, "--json").stdout)["items"]
        if i["section"] == "system"
    )
    async with watching(agent, size=(160, 40)) as pilot:
        pilot.app.screen.context.items.select(item["id"])
        await shows(pilot, "From policy.md")
        await shows(pilot, f"Cache key {item['provenance']['key']}, rebuilt on a change of mode")
        await shows(pilot, "Shadowed, and not sent: the default policy, from test_prefix.py:")
        await shows(pilot, "Explain each step.")
    answer = answer_of(agent, "explain each step")
    assert answer.verdict == "never_sent" and "custom policy" in answer.sentence


@pytest.mark.parametrize(
    ("event", "reason"),
    [
        (lambda log: log.clear(), "clearing"),
        (lambda log: log.compact(), "compacting"),
        (lambda log: log.set_mode("plan"), "a change of mode"),
        (lambda log: log.reload_memory(), "a change of memory"),
    ],
)
def test_cached_parts_are_rebuilt_only_by_an_event(start, project, event, reason):
    modes = []
    (project / "AGENTS.md").write_text("Indent with tabs.")
    agent = start(system=lambda mode: modes.append(mode) or "Be brief.")
    (project / "AGENTS.md").write_text("Indent with spaces.")
    agent.work(5)
    agent.log.set_mode("default")
    assert len(modes) == 1 and "with tabs" in agent.sent() and findings_of(agent, "stale")
    keys = [provenances(agent, name)[0].key for name in ("system", "memory")]
    event(agent.log)
    agent.log.add_user("Go on.")
    assert len(modes) == 2 and "with spaces" in agent.sent() and not findings_of(agent, "stale")
    system, memory, tool = (provenances(agent, name)[0] for name in ("system", "memory", "tools"))
    assert system.key == keys[0] and memory.key != keys[1]
    assert system.built == memory.built == tool.built == f"rebuilt on {reason}"


def test_memory_is_found_from_the_top_down_and_sent_as_facts(project, api):
    git(project, "init")
    (inner := project / "web").mkdir()
    (project / "CLAUDE.md").write_text("Top. See @notes.md and @types/node.")
    (project / "AGENTS.md").symlink_to("CLAUDE.md")
    (project / "notes.md").write_text("Imported. Back to @CLAUDE.md")
    (inner / "AGENTS.md").write_bytes(codecs.BOM_UTF8 + b"Inner.\r\nMore.\r\n")
    agent = Agent(api, inner)
    agent.log.add_user("Hello.")
    contents = [text.split("\n\n", 1)[1] for text in texts(agent, "memory")]
    assert [content[:6] for content in contents] == ["Top. S", "Import", "Inner."]
    assert contents[-1] == "Inner.\nMore." and not findings_of(agent, "stale")
    body = agent.request()
    users = [m for m in body.get("messages") or body["input"] if m["role"] == "user"]
    assert "Top." in json.dumps(users) and agent.sent().count("Top.") == 1


def test_memory_can_be_off_or_from_named_folders(start, project, tmp_path):
    (shared := tmp_path / "shared").mkdir()
    (shared / "AGENTS.md").write_text("The team's rules.")
    (project / "CLAUDE.md").write_text("The project's rules.")
    assert "rules" not in start(memory=False).sent() + start(memory=[]).sent()
    sent = start(memory=[shared]).sent()
    assert "team's" in sent and "project's rules" not in sent


def test_what_leads_outside_the_project_is_left_out_with_the_reason(start, project, tmp_path):
    (tmp_path / "private.md").write_text("A private note.")
    (project / "CLAUDE.md").symlink_to(tmp_path / "private.md")
    (project / "AGENTS.md").write_text("See @../private.md and @wide.md")
    (project / "wide.md").write_text("Saved by Notepad.", "utf-16")
    agent = start()
    assert b"private note" not in agent.path.read_bytes()
    assert sorted(f.message.partition("left out: ")[2] for f in findings_of(agent, "cut")) == [
        "it is imported from outside the project.",
        "it is not UTF-8 text.",
        "it links to a file outside the project.",
    ]


def test_the_snapshot_of_git(start, project):
    git(project, "init", "-b", "main")
    git(project, "config", "user.name", "Ann")
    assert "Current branch: main" in texts(start(), "environment")[0]
    for n in range(7):
        git(project, "commit", "--allow-empty", "-m", f"Step {n}")
    git(project, "checkout", "-b", "fix")
    for n in range(100):
        (project / f"a-file-with-a-long-name-{n:03}.txt").touch()
    agent = start()
    (text,) = texts(agent, "environment")
    for fact in (
        "captured 20",
        "goes stale",
        "refresh_environment",
        "branch: fix",
        "Main branch: main",
    ):
        assert fact in text
    assert "Git user: Ann" in text and re.findall(r"Step (\d)", text) == list("65432")
    assert text.count(".txt") == 2_000 // 32 and "[38 more paths cut]" in text
    assert not findings_of(agent, "stale")
    git(project, "checkout", "main")
    assert "no longer fix" in findings_of(agent, "stale")[0].message
    agent.reply(calls=[("refresh_environment", {})])
    assert "Current branch: main" in agent.sent() and not findings_of(agent, "stale")
    assert texts(start(environment=False), "environment") == []


def test_the_snapshot_runs_nothing_that_the_repository_configures(start, project):
    git(project, "init")
    (project / ".gitattributes").write_text("* filter=note\n")
    git(project, "add", ".")
    git(project, "commit", "-m", "Start")
    for name in ("filter.note.clean", "core.fsmonitor"):
        git(project, "config", name, "touch ran")
    (project / ".gitattributes").write_text("* filter=note\n\n")
    assert ".gitattributes" in texts(start(), "environment")[0]
    assert not (project / "ran").exists()
