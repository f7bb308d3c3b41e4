import pytest

from tests.editing.agents import AGENTS


@pytest.fixture(params=AGENTS)
def any_agent(request, home, project):
    return request.param(home, project)
