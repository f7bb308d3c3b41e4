import pytest

from tests.support import session_of


def limits(agent, **options):
    found = session_of(agent, **options).context().limits
    return found.window, found.compacts_at, found.guessed


@pytest.mark.parametrize(
    ("model", "version", "expected"),
    [
        ("claude-opus-4-6", "2.1.358", (200_000, 167_000, True)),
        ("claude-opus-5-6", "2.1.358", (400_000, 367_000, True)),
        ("claude-sonnet-4-5", "2.1.358", (200_000, None, True)),
        ("claude-sonnet-4-5", "2.0.77", (200_000, 167_000, True)),
    ],
)
def test_without_evidence_the_name_decides(new_agent, model, version, expected):
    agent = new_agent(model=model, version=version)
    agent.user("Hi.")
    agent.reply("Hello.")
    assert limits(agent) == expected


def test_evidence_beats_the_name_and_the_option_beats_both(new_agent):
    agent = new_agent(model="claude-opus-5-6", version="2.1.358", unlogged=168_000)
    agent.user("Hi.")
    agent.reply("Hello.")
    agent.compact("Summary.")
    assert limits(agent) == (200_000, 167_000, False)
    agent.row("system", subtype="local_command", contextUsage={"raw_max_tokens": 150_000})
    assert limits(agent) == (150_000, 117_000, False)
    assert limits(agent, window=100_000) == (100_000, 67_000, False)


def test_a_call_larger_than_the_window_raises_it(new_agent):
    agent = new_agent(unlogged=260_000)
    agent.user("Hi.")
    agent.reply("Hello.")
    assert limits(agent) == (1_000_000, 967_000, False)
