from contextlib import asynccontextmanager
from datetime import UTC, datetime

import pytest
from rich.cells import cell_len

from inspector.app import InspectorApp
from inspector.board_table import Table
from inspector.core.board import live
from inspector.core.board.arranging import Line
from inspector.core.settings import AlertSettings, Settings
from inspector.preferences import Preferences
from tests.support import LOG, session_of, workday
from tests.test_app import lines, shows, until
from tests.test_board import now, subagent_of, surveyed


@asynccontextmanager
async def running(monkeypatch, session=None, size=(132, 36), **settings):
    monkeypatch.setattr(live, "TICK", 0.02)
    app = InspectorApp(session, preferences=Preferences(Settings(**settings)))
    app.rung = []
    app.bell = lambda: app.rung.append(True)
    async with app.run_test(size=size, notifications=True) as pilot:
        yield pilot


def shown(pilot):
    return [line.row.title for line in pilot.app.screen.rows.lines]


def toasts(pilot):
    return [note.title for note in pilot.app._notifications]


@pytest.fixture
def three(new_agent):
    agents = []
    for day, name in enumerate(("Oldest", "Middle", "Newest"), 1):
        agents.append(agent := new_agent(name.lower()))
        agent.time = datetime(2020, 1, day, tzinfo=UTC)
        agent.user(f"{name} [b]task")
        agent.bash("make", LOG * (4 - day))
        agent.reply(f"{name} is done.")
    return agents


async def test_filter_sort_open_and_return(three, monkeypatch):
    async with running(monkeypatch) as pilot:
        await shows(pilot, "3 sessions")
        await until(pilot, lambda: all(line.row.figures for line in pilot.app.screen.rows.lines))
        assert shown(pilot) == ["Newest [b]task", "Middle [b]task", "Oldest [b]task"]
        await pilot.press("s", "s")
        await shows(pilot, "the fullest first")
        assert shown(pilot)[0] == "Oldest [b]task"
        await pilot.press("slash", *"[/q")
        await shows(pilot, "No session matches.")
        await pilot.press("escape", "slash", *"mid", "enter", "enter")
        await shows(pilot, "Middle is done.")
        await pilot.press("o")
        await shows(pilot, "that match “mid”")
        await pilot.press("escape")
        await until(pilot, lambda: len(shown(pilot)) == 3)
        await pilot.press("escape")
        await shows(pilot, "Middle is done.")


async def test_the_cursor_keeps_its_session_when_another_starts_work(three, monkeypatch):
    async with running(monkeypatch) as pilot:
        await until(pilot, lambda: "Middle" in "".join(lines(pilot.app)) and "" not in shown(pilot))
        await pilot.press("down")
        now(three[0]).user("Again.")
        await shows(pilot, "● working")
        assert shown(pilot)[0] == "Oldest [b]task"
        assert pilot.app.screen.rows.row.title == "Middle [b]task"
        await pilot.press("w")
        assert shown(pilot) == ["Oldest [b]task"]


async def test_a_subagent_opens_and_folds(agent, monkeypatch):
    workday(agent, builds=1)
    subagent_of(agent, "a1", "Count the callers").reply("There are four.")
    async with running(monkeypatch, size=(80, 24)) as pilot:
        await shows(pilot, "└ Count the callers")
        await pilot.press("down", "enter")
        await shows(pilot, "subagent: Count the callers")
        await pilot.press("o", "space")
        await shows(pilot, " +1 ")
        assert len(shown(pilot)) == 1


async def test_the_board_rings_and_goes_on_watching_behind_a_session(three, monkeypatch):
    async with running(monkeypatch) as pilot:
        await shows(pilot, "3 sessions")
        board = pilot.app.screen.board
        await until(pilot, lambda: all(row.details for row in board.rows()))
        await shows(pilot, "▶  ")
        await until(pilot, lambda: shown(pilot)[0] == "Newest [b]task")
        await pilot.press("enter")
        await shows(pilot, "Newest is done.")
        await until(pilot, lambda: not pilot.app.screen.view.snapshot.is_rough)
        for agent in three[1:]:
            now(agent).bash("make [/all] \x1b[31m", LOG * 9)
        await shows(pilot, "shop · Middle [b]task")
        await shows(pilot, "Bash make [/all] ␛[31m took")
        await until(pilot, lambda: all(row.grew for row in board.rows() if "Old" not in row.title))
        await until(pilot, lambda: len(toasts(pilot)) >= 2)
        await pilot.pause(0.2)
        assert toasts(pilot) == ["A large result"] * 2  # the open one's is not said twice
        assert pilot.app.rung
        await pilot.press("o")
        await shows(pilot, "▲ Middle")
        assert not any("▲ Newest" in line for line in lines(pilot.app))


async def test_an_open_session_alerts_and_the_bell_can_be_off(agent, monkeypatch):
    workday(agent, builds=1)
    async with running(monkeypatch, session_of(agent), alerts=AlertSettings(bell=False)) as pilot:
        await until(pilot, lambda: pilot.app.screen.headline.chronicle)
        agent.compact("We built it.")
        await shows(pilot, "A compaction dropped an instruction")
        assert not pilot.app.rung


async def test_theme_and_keys_come_from_the_settings(agent, monkeypatch):
    workday(agent, builds=1)
    keys = {"tab_findings": ("F",), "help": ("f1", "!"), "pick": ("Ctrl+B",)}
    async with running(monkeypatch, session_of(agent), theme="light", keys=keys) as pilot:
        assert not pilot.app.current_theme.dark
        await pilot.press("2")
        assert pilot.app.screen.tabs.active == "context"
        await pilot.press("F")
        assert pilot.app.screen.tabs.active == "findings"
        await pilot.press("!", "!")  # the first explains the finding
        await shows(pilot, "F        Show the findings")
        await pilot.press("escape", "ctrl+b", "f1")
        await shows(pilot, "Show only those at work")


@pytest.mark.parametrize("width", [60, 73, 92, 119, 120, 140, 250])
def test_every_row_is_as_wide_as_the_table(agent, width):
    now(agent).user("把增值税率移到按国家划分的表中 🙂" * 8)
    subagent_of(agent, "a1", "x")
    table = Table(width, "solid")
    for row in surveyed():
        spans = table.spans(Line(row, hidden=12), agent.time.timestamp(), has_alert=True)
        assert sum(cell_len(span.text) for span in spans) == width
