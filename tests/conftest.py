import os
import socket
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from inspector.core.clients.claude_code.writer import SessionWriter
from tests.isolation import environment_for

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the real home folder or the network."""
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("used the network"))
    with mock.patch.dict(os.environ, environment_for(folder), clear=True):
        yield folder


@pytest.fixture
def project(tmp_path):
    folder = tmp_path.resolve() / "shop"
    folder.mkdir()
    return folder


@pytest.fixture
def new_agent(home, project):
    """Makes sessions of `project`, where Claude Code would keep them."""
    from inspector.core.clients.claude_code.storage import project_store

    store = project_store(str(project))
    store.mkdir(parents=True)

    def make(name="11111111-1111-4111-8111-111111111111", **options):
        return SessionWriter(store / f"{name}.jsonl", project.as_posix(), **options)

    return make


@pytest.fixture
def agent(new_agent):
    return new_agent()
