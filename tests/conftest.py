import os
import socket

import pytest
from hypothesis import HealthCheck, settings

from inspector.core.clients.claude_code.writer import SessionWriter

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
    for name in list(os.environ):
        if name.startswith(("CLAUDE_", "CODEX_", "PI_", "GEMINI_", "OPENCODE_", "XDG_", "GIT_")):
            monkeypatch.delenv(name)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("used the network"))
    return folder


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
