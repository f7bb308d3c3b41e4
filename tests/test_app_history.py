from tests.support import LOG, workday
from tests.test_app import lines, shows, until, watching


def forgetful(agent):
    workday(agent, builds=2)
    agent.compact("Two builds passed.")
    agent.user("Carry on.")
    agent.reply("Carrying on.")


async def test_why_answers_and_leads_to_the_call_that_last_had_it(agent):
    forgetful(agent)
    async with watching(agent) as pilot:
        await pilot.press("slash", *"don't edit the schema", "enter")
        await shows(pilot, "Compacted. It was in your prompt")
        await shows(pilot, "entered at call 1, left at call 6, by an automatic compaction")
        await pilot.press("enter")
        await shows(pilot, "call 5 of 6")
        await shows(pilot, "▶■ you    Fix the build")


async def test_stepping_back_changes_every_pane_and_the_present_goes_on(agent):
    forgetful(agent)
    async with watching(agent) as pilot:
        await shows(pilot, "6 calls")
        await pilot.press("left_square_bracket", "left_square_bracket")
        await shows(pilot, "call 5 of 6")
        await shows(pilot, "Bash make build1")
        assert "evict" not in lines(pilot.app)[-1]
        agent.reply("Meanwhile.")
        await shows(pilot, "call 5 of 7")
        await pilot.press("3")
        await shows(pilot, "The request of call 5")
        await pilot.press("escape")
        await shows(pilot, "Meanwhile.")


async def test_the_timeline_shows_what_was_lost_and_compares_calls(agent):
    forgetful(agent)
    async with watching(agent) as pilot:
        await pilot.press("4")
        await shows(pilot, "compaction, lost 1 instruction")
        await shows(pilot, "lost       Fix the build, and never touch the schema.")
        await pilot.click("CallChart", offset=(7, 1))
        await shows(pilot, "call 1 of 6")
        await pilot.press("b", "right")
        await shows(pilot, "Call 1 against call 2")


async def test_a_group_opens_and_a_finding_is_dismissed_and_brought_back(agent):
    agent.user("Go.")
    for number in range(2):
        agent.bash(f"make {number}", f"{number}\n{LOG * 4}")
    async with watching(agent) as pilot:
        await pilot.press("2")
        await shows(pilot, "2 results are oversized")
        await pilot.press("enter", "down", "d")
        await shows(pilot, "dismissed Bash make")
        await pilot.press("end", "d")
        await until(pilot, lambda: not pilot.app.screen.view.review.dismissed)
