"""Random keys, clicks and sizes in the app."""

import random

import pytest

from inspector import crash
from tests.robustness.samples import AGENTS, play
from tests.test_app import lines, shows, until, watching

KEYS = [
    *"abcCdefgGhjJklmnoprstuUvxz12345/?[]",
    *("up", "down", "left", "right", "shift+left", "home", "end", "pageup", "pagedown", "space"),
    *("tab", "backspace", "ctrl+p", *("enter", "escape") * 4),
]


async def fiddle(pilot, agent, chance, steps):
    for step in range(steps):
        width, height = pilot.app.size
        if (roll := chance.random()) < 0.1:
            await pilot.resize_terminal(*(chance.randint(1, chance.choice((8, 120))) for _ in "wh"))
        elif roll < 0.15:
            await pilot.click(offset=(chance.randrange(width), chance.randrange(height)))
        elif roll < 0.2:
            chance.choice((agent.user, agent.reply, agent.reply, agent.compact))(f"Step {step}.")
        else:
            await pilot.press(chance.choice(KEYS))


@pytest.mark.parametrize("name", AGENTS)
async def test_random_keys_clicks_and_sizes(name, home, project, monkeypatch):
    monkeypatch.setenv("PATH", str(project))  # so that `r` finds no agent to start
    agent = play(AGENTS[name](home, project))
    async with watching(agent, size=(80, 24)) as pilot:
        pilot.app.action_quit = lambda: None  # the footer's can be clicked
        await fiddle(pilot, agent, random.Random(name), 20)
        assert pilot.app.is_running


async def test_every_tab_in_a_terminal_of_one_cell(home, project):
    async with watching(play(AGENTS["claude-code"](home, project)), size=(1, 1)) as pilot:
        await pilot.press(*"e2341?", "escape", "a", "escape", "5")
        assert len(lines(pilot.app)) == 1
        await pilot.resize_terminal(80, 24)
        await shows(pilot, "of 200,000")


async def test_a_workers_crash_names_its_place_and_no_session_text(agent, capsys):
    agent.user("private words")

    def fail():
        raise KeyError(agent.path.read_text())

    with pytest.raises(Exception, match="Worker raised"):
        async with watching(agent) as pilot:
            pilot.app.run_worker(fail, thread=True)
            await until(pilot, lambda: pilot.app.return_code)
    printed = "".join(capsys.readouterr())
    assert "in fail" in printed and "inspector crashed: KeyError" in printed
    assert "private words" not in printed
    assert pilot.app.return_code == crash.STATUS
