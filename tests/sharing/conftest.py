import pytest
from click.testing import CliRunner

from inspector.cli import cli


@pytest.fixture
def report():
    def invoke(agent, *options):
        arguments = ["report", str(agent.path), *map(str, options)]
        return CliRunner().invoke(cli, arguments, catch_exceptions=False)

    return invoke


@pytest.fixture
def exports(report):
    """Both forms, as one text."""
    return lambda agent: report(agent, "--markdown").stdout + report(agent, "--html", "-").stdout
