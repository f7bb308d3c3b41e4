import os

from inspector.core import store
from tests.editing.agents import RULE, builds
from tests.support import texts_of, workday
from tests.test_app import shows, until, watching


async def write(pilot):
    await pilot.press("enter")
    await shows(pilot, "The fork is written")
    return pilot.app.screen.applied.fork


async def test_a_compaction_is_undone_redone_and_followed_into_its_fork(any_agent):
    builds(any_agent)
    async with watching(any_agent) as pilot:
        await pilot.press("c")
        await shows(pilot, "re-caches")
        await pilot.press("u")
        await until(pilot, lambda: pilot.app.screen.view.outcome is None)
        await pilot.press("U")
        await shows(pilot, "re-caches")
        await pilot.press("a")
        await shows(pilot, "No instruction of yours is lost.")
        fork = await write(pilot)
        await pilot.press("c")
        assert pilot.app.clipboard == fork.resume
        await until(pilot, lambda: pilot.app.screen.session.source.path == fork.path)


async def test_the_summary_is_edited_and_a_lost_instruction_is_named(agent):
    workday(agent)
    async with watching(agent) as pilot:
        await pilot.press("C")
        await shows(pilot, "Summary: all but 3 rounds")
        await pilot.press("down", "down", "enter")
        await shows(pilot, "re-caches")
        await pilot.press("a", "e")
        pilot.app.screen.editor.load_text("My own words.")
        await pilot.press("escape")
        await shows(pilot, "These instructions of yours would be lost")
        assert "My own words." in texts_of((await write(pilot)).path)[1]


async def test_a_forgotten_instruction_is_restored_and_pinned_from_why(agent):
    workday(agent)
    agent.compact("The builds pass.")
    async with watching(agent) as pilot:
        await pilot.press("slash", *"touch schema", "enter")
        await shows(pilot, "a compaction dropped it")
        await pilot.press("r", "p")
        await until(pilot, lambda: pilot.app.screen.present.plan.pins)
        await pilot.press("a")
        fork = await write(pilot)
        assert texts_of(fork.path)[-1].endswith(RULE)
        assert store.pins_of(fork.identity) == (RULE,)


async def test_a_selection_is_trimmed_and_one_key_starts_the_agent(agent, tmp_path, monkeypatch):
    workday(agent)
    for name, script in {"claude": "", "tmux": f'echo "$PWD $*" > {tmp_path}/started'}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("TMUX", "in")
    async with watching(agent) as pilot:
        await pilot.press("s", "down", "space", "space", "x")
        await shows(pilot, "2 selected")
        await pilot.press("end", "up", "up", "enter")
        await shows(pilot, "2 changes")
        await pilot.press("a")
        fork = await write(pilot)
        assert "".join(texts_of(fork.path)).count("its start and end") == 2
        await pilot.press("r")
        started = (tmp_path / "started").read_text()
        assert started.startswith(fork.folder)
        assert started.endswith(f"{tmp_path}/claude --resume {fork.identity}\n")
