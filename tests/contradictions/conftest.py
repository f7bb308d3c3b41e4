import pytest

from tests.support import findings_of


@pytest.fixture
def hear(agent):
    """Plays turns, each a role and its texts, and returns the contradictions."""

    def play(*turns):
        if agent.leaf is None and turns[0][0] != "summary":
            agent.user("Hello.")
        roles = {
            "user": agent.user,
            "agent": agent.reply,
            "summary": agent.compact,
            "read": agent.read,
            "edit": agent.edit,
            "run": lambda command, output="": agent.bash(command, output),
        }
        for role, *texts in turns:
            if role in roles:
                roles[role](*texts)
            else:
                agent.memory({role: texts[0]})
        return findings_of(agent, "contradiction")

    return play
