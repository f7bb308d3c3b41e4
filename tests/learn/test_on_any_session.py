from inspector.core.model import Section
from inspector.screens.explanation import explanation_of
from tests.support import workday
from tests.test_app import shows, until, watching


def test_every_section_has_two_sentences_in_each_language():
    for section in Section:
        assert explanation_of(section, "en").count(". ") == 1
        assert explanation_of(section, "zh").count("。") == 2


async def test_a_question_mark_explains_the_section_and_a_second_shows_the_keys(agent, monkeypatch):
    for name in ("LC_ALL", "LC_MESSAGES", "LANGUAGE", "LANG"):
        monkeypatch.setenv(name, "en_US.UTF-8")
    workday(agent)
    async with watching(agent) as pilot:
        section = pilot.app.screen.context.item.section
        await pilot.press("question_mark")
        await shows(pilot, explanation_of(section, "en")[:30])
        await pilot.press("question_mark")
        await shows(pilot, "Zoom the bar")


async def test_a_replay_starts_at_the_first_call_and_ends_at_the_present(agent):
    workday(agent)
    async with watching(agent) as pilot:
        screen = pilot.app.screen
        screen.speed = 0.25
        await pilot.press("R")
        await until(pilot, lambda: screen.view.at == 1)
        await pilot.press(*["plus"] * 5)
        await until(pilot, lambda: not screen.is_replaying and screen.view.at is None)
        assert screen.speed == 10
