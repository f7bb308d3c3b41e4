import asyncio
import random
from contextlib import asynccontextmanager

import pytest
from rich.cells import cell_len

from inspector.app import InspectorApp
from inspector.core.model import Section
from inspector.demo.player import DemoApp
from inspector.demo.story import Story
from tests.support import LOG, findings_of, session_of, snapshot_of, texts_of, workday


def lines(app):
    return [strip.text for strip in app.screen._compositor.render_strips()]


async def until(pilot, condition):
    async with asyncio.timeout(30):
        while not condition():
            await pilot.pause(0.02)


async def shows(pilot, text):
    try:
        await until(pilot, lambda: any(text in line for line in lines(pilot.app)))
    except TimeoutError:
        pytest.fail("\n".join([f"{text!r} is not on the screen:", *lines(pilot.app)]))


@asynccontextmanager
async def watching(agent, size=(120, 36)):
    async with InspectorApp(session_of(agent)).run_test(size=size, notifications=True) as pilot:
        await until(
            pilot,
            lambda: (
                getattr(pilot.app.screen, "view", None)
                and not pilot.app.screen.view.snapshot.is_rough
            ),
        )
        yield pilot


async def test_it_follows_the_end_until_the_user_moves(agent):
    workday(agent, builds=10)
    async with watching(agent) as pilot:
        agent.user("A new prompt")
        await shows(pilot, "▶■ you    A new prompt")
        await shows(pilot, f"{agent.tokens:,} of 200,000")
        await pilot.press("up")
        agent.reply("A new reply")
        await shows(pilot, "1 new · End follows")
        await shows(pilot, "▶■ reply  All done.")
        await pilot.press("end")
        agent.user("Another")
        await shows(pilot, "▶■ you    Another")


async def test_it_survives_truncation_replacement_and_deletion(agent, new_agent):
    workday(agent, builds=2)
    async with watching(agent) as pilot:
        agent.path.write_bytes(b"")
        await shows(pilot, "Nothing here yet.")
        other = new_agent("other")
        other.user("Replaced")
        data = other.path.read_bytes()
        other.path.replace(agent.path)
        await shows(pilot, "Replaced")
        agent.path.unlink()
        await shows(pilot, "not readable")
        agent.path.write_bytes(data)
        await shows(pilot, "● live")


async def test_it_offers_the_session_that_follows_a_clear(agent, new_agent):
    workday(agent, builds=1)
    async with watching(agent) as pilot:
        successor = new_agent("successor")
        successor.user("<command-name>/clear</command-name>")
        successor.user("Fresh start")
        await shows(pilot, "n opens the new session")
        await pilot.press("n")
        await shows(pilot, "Fresh start")


async def test_a_change_in_the_project_marks_the_read(agent, project):
    (project / "a.py").write_text(LOG)
    agent.user("Go.")
    agent.read("a.py", LOG)
    async with watching(agent) as pilot:
        await shows(pilot, "1 call")
        (project / "a.py").write_text(LOG.replace("step 2 ", "STEP TWO "))
        await shows(pilot, "+STEP TWO")
        assert "╱" in pilot.app.screen.bar.render_line(0).text
        await pilot.press("2", "e")
        await shows(pilot, "1 change")


async def test_a_segment_filters_the_list_and_s_sorts_it(agent):
    workday(agent)
    async with watching(agent) as pilot:
        screen = pilot.app.screen
        runs = [cell.right.section for cell in screen.bar.cells(0)]
        await pilot.click(screen.bar, offset=(runs.index(Section.TOOL_RESULTS) + 2, 0))
        await shows(pilot, "results, in request order")
        assert screen.context.items.count == 5
        await pilot.press("escape", "s", "down")
        assert screen.context.item.label == "Bash make build0"


async def test_a_plan_is_previewed_undone_and_applied(agent):
    workday(agent)
    async with watching(agent) as pilot:
        screen = pilot.app.screen
        await pilot.press("s", "down", "e", "down", "e")
        await shows(pilot, "2 changes")
        await pilot.press("u")
        await shows(pilot, "1 change ")
        assert "╳" in screen.bar.render_line(0).text
        assert "╳" not in screen.bar.render_line(1).text
        await pilot.press("3", "v", "v", "v")
        await until(
            pilot,
            lambda: any(
                "+[Evicted" in b.text or "+   [Evicted" in b.text
                for b in screen.request.text.blocks
            ),
        )
        await pilot.press("a")
        agent.user("Typed while the dialog was open")
        await until(pilot, lambda: screen.view.snapshot.context.items[-1].label.startswith("Typed"))
        await pilot.press("enter")
        await shows(pilot, "The fork is written")
        fork = pilot.app.screen.applied.fork.path
        assert texts_of(fork)[-1] == "Typed while the dialog was open"
        await pilot.press("o")
        await shows(pilot, f"{snapshot_of(fork).budget.total:,} of")


async def test_the_draft_goes_into_the_request(agent):
    workday(agent, builds=1)
    async with watching(agent) as pilot:
        await pilot.press("3", "m", *"cease", "enter", "v")
        await shows(pilot, '"text": "cease"')
        assert pilot.app.screen.view.outcome is None


async def test_session_text_is_only_text_and_wide_characters_line_up(agent):
    agent.user("中文🙂" * 40)
    agent.reply("[/x] [@click=app.quit]\x1b]0;t\x07")
    async with watching(agent, size=(80, 24)) as pilot:
        await shows(pilot, "[/x] [@click=app.quit]␛]0;t␇")
        await pilot.press("e", "up")
        await shows(pilot, "Cannot evict")
        assert {cell_len(line) for line in lines(pilot.app)} == {80}


async def test_without_colour_letters_tell_the_sections_apart(agent, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    workday(agent)
    async with watching(agent) as pilot:
        await shows(pilot, "OOOO")
        await shows(pilot, "O results")


async def test_the_picker_opens_a_session(agent):
    workday(agent, builds=1)
    async with InspectorApp(None).run_test() as pilot:
        await shows(pilot, "Fix the build")
        await pilot.press("enter")
        await shows(pilot, "All done.")


async def test_a_crash_prints_no_session_text(agent, capsys):
    agent.user("private words")

    def fail():
        text = texts_of(agent)[0]
        raise KeyError(text)

    with pytest.raises(KeyError):
        async with watching(agent) as pilot:
            pilot.app.call_later(fail)
            await pilot.pause()
    printed = "".join(capsys.readouterr())
    assert "inspector crashed: KeyError" in printed
    assert "private words" not in printed


@pytest.mark.parametrize("seed", range(2))
async def test_random_keys_and_sizes_while_the_demo_plays(tmp_path, seed):
    chance = random.Random(seed)
    keys = [
        *"ecuasfvz123ot?",
        "up",
        "down",
        "home",
        "end",
        "pageup",
        "enter",
        "escape",
        "escape",
        "tab",
    ]
    async with DemoApp(Story(tmp_path.resolve()), speed=30).run_test() as pilot:
        for _ in range(70):
            await pilot.press(chance.choice(keys))
            if chance.random() < 0.2:
                await pilot.resize_terminal(chance.randint(1, 140), chance.randint(1, 45))
        assert pilot.app.is_running


async def test_the_demo_tells_its_story(tmp_path):
    story = Story(tmp_path.resolve())
    steps = story.steps()
    next(caption for caption in steps if caption and "colleague" in caption)
    conflicts = " ".join(finding.message for finding in findings_of(story.session, "contradiction"))
    assert "Biome" in conflicts
    assert "npm install" in conflicts
    assert "src/cart.ts changed on disk" in findings_of(story.session, "stale")[0].message
    assert "Never edit" in str(texts_of(story.session))
    async with watching(story.session) as pilot:
        screen = pilot.app.screen
        items = screen.view.snapshot.context.items
        screen.context.items.select(next(i.id for i in items if i.label.startswith("Agent Survey")))
        await pilot.press("enter")
        await shows(pilot, "subagent: Agent Survey")
        await pilot.press("escape")
        list(steps)
        await shows(pilot, "window from evidence")
    assert "Never edit" not in str(texts_of(story.session))
