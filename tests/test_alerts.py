from datetime import UTC, datetime

import pytest

from inspector.core.alerts import Alerter
from inspector.core.board.reading import Reader
from inspector.core.model import Source
from inspector.core.settings import AlertSettings, Settings, Size
from tests import writers
from tests.support import LOG

RULE = "Never edit db/schema.sql, because another team owns it."
LATER = datetime(2999, 1, 1, tzinfo=UTC)


def watch(agent, since=LATER, is_working=False, **settings):
    """Each call of what it returns gives the alerts since the last."""
    reader, alerter = (
        Reader(Source(agent.path), Settings()),
        Alerter(AlertSettings(**settings), since),
    )

    def news():
        reader.catch_up()
        reading = reader.read()
        found = alerter.of_snapshot(reader.session, reading.snapshot, is_working)
        return found + alerter.of_review(reading.review, reading.snapshot.context)

    return news


def kinds(alerts):
    return [alert.kind for alert in alerts]


def test_a_large_result_is_said_once_and_an_old_one_never(agent):
    agent.user("Go.")
    agent.bash("make old", LOG * 9)
    news = watch(agent)
    assert news() == []
    agent.bash("make small", LOG)
    agent.bash("make new", "new" + LOG * 9)
    (alert,) = news()
    assert alert.message == "Bash make new took 26k tokens, 13% of the window."
    agent.reply("Done.")
    assert news() == []


def test_what_happened_since_the_start_is_news_at_the_first_look(agent):
    agent.user(RULE)
    agent.bash("make", LOG * 9)
    since = agent.time
    agent.reply("Done.")
    agent.compact("We built it.")
    agent.bash("make again", LOG * 9)
    assert kinds(watch(agent, since)()) == ["lost_instruction", "large_result"]


def test_compaction_is_near_once_before_each_compaction(agent):
    agent.user("Go.")
    news = watch(agent, calls_left=None)
    assert news() == []
    for _ in range(2):
        for size, expected in ((100_000, []), (143_000, ["compaction_near"]), (150_000, [])):
            agent.tokens = size
            agent.reply("On it.")
            assert kinds(news()) == expected
        agent.compact("So far.")
        assert news() == []


def test_fast_growth_is_near_sooner(agent):
    agent.user("Go.")
    news = watch(agent)
    for size in (20_000, 40_000, 60_000):
        agent.tokens = size
        agent.reply("On it.")
        assert news() == []
    agent.tokens = 80_000
    agent.reply("On it.")
    assert [alert.message for alert in news()] == [
        "At 80k; it compacts at 167k, about 5 calls away."
    ]


def test_a_full_session_rings_at_first_sight_only_if_it_is_working(agent):
    agent.user("Go.")
    agent.tokens = 160_000
    agent.reply("On it.")
    idle = watch(agent)
    assert idle() == idle() == []
    assert kinds(watch(agent, is_working=True)()) == ["compaction_near"]


@pytest.mark.parametrize("kind", [None, *writers.WRITERS])
@pytest.mark.parametrize("is_kept", [False, True])
def test_a_compaction_that_drops_an_instruction(kind, is_kept, agent, home, project):
    agent = kind(home, project) if kind else agent
    agent.user("Go.")
    agent.reply("Ready.")
    news = watch(agent)
    assert news() == []
    agent.user(RULE)  # it comes and goes between two looks
    agent.reply("Understood.")
    agent.compact(f"We began. {RULE * is_kept}")
    found = news()
    agent.user("Go on.")
    agent.reply("Going on.")
    found += news()
    assert [alert.message for alert in found] == [f"“{RULE}”"] * (not is_kept)


def test_nothing_is_lost_while_the_summary_is_still_being_written(agent):
    agent.user(RULE)
    agent.reply("Understood.")
    news = watch(agent)
    news()
    agent.compact(f"The user said: {RULE}")
    *before, summary = agent.path.read_bytes().splitlines(keepends=True)
    with agent.path.open("r+b") as file:
        file.truncate(sum(map(len, before)))
        assert news() == []
        file.seek(0, 2)
        file.write(summary)
    assert news() == []


def test_an_old_compaction_is_not_news_after_a_rewind(agent):
    agent.user(RULE)
    agent.reply("Understood.")
    agent.compact("We began.")
    fork = agent.leaf
    agent.user("One way.")
    agent.reply("Done.")
    news = watch(agent)
    assert news() == []
    agent.leaf = fork
    agent.user("Another way.")
    agent.reply("Done too.")
    assert news() == []


def test_a_new_contradiction(agent):
    agent.user("Go.")
    agent.memory({"CLAUDE.md": "Indent with tabs."})
    news = watch(agent)
    assert news() == []
    agent.memory({"AGENTS.md": "Indent with spaces."})
    assert kinds(news()) == ["contradiction"]
    agent.reply("Done.")
    assert news() == watch(agent)() == []


def test_each_alert_can_be_moved_or_switched_off(agent):
    agent.user(RULE)
    agent.reply("Understood.")
    off = dict.fromkeys(("compaction_near", "calls_left", "large_result"))
    quiet = watch(agent, **off, lost_instruction=False, contradiction=False)
    keen = watch(agent, large_result=Size(1_000))
    assert quiet() == keen() == []
    agent.compact("We began.")
    agent.memory({"CLAUDE.md": "Indent with tabs.", "AGENTS.md": "Indent with spaces."})
    agent.tokens = 160_000
    agent.bash("make", LOG)
    assert quiet() == []
    assert kinds(keen()) == ["lost_instruction", "large_result", "compaction_near", "contradiction"]
