"""A real client makes a session against the mock, and then resumes each sort of fork of it."""

import os
import socket
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from inspector.core import discovery
from inspector.core.editing import strategies
from inspector.core.editing.applying import apply
from inspector.core.editing.operations import Workbench
from inspector.core.editing.outcome import outcome_of
from inspector.core.editing.plan import Operation, Plan
from inspector.core.session import Session
from inspector.core.wire.shapes import shape_of
from tests.editing.agents import results_of
from tests.real_clients.launchers import LAUNCHERS
from tests.real_clients.mock import Mock

FIRST, NEXT = "Print the logs, and never touch the schema.", "Go on from the fork."
COMMANDS = [f"seq -f 'line %g of log {number}' 400" for number in range(6)]
GONE = "line 200 of log 0"


def evicted(bench):
    return bench.apply(Plan(), Operation.EVICT, [results_of(bench)[0].id])


def combined(bench):
    plan = strategies.compact(Plan(), bench, "summary")
    plan = bench.apply(plan, Operation.TRIM, [results_of(bench)[-1].id], 100)
    return replace(plan, restored=("The port is 9090.",))


def parts_of(body):
    shape = shape_of(body)
    return [part for message in body[shape.KEY] for part in shape.read_message(message).parts]


def text_of(body):
    parts = parts_of(body)
    return "\n".join(part.text for part in [*parts, *(c for p in parts for c in p.content)])


@pytest.mark.parametrize("client", LAUNCHERS)
def test_the_client_resumes_forks_and_sends_their_previews(client, home, project):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "use `make test-clients`"
    mock = Mock(COMMANDS)
    launcher = LAUNCHERS[client](mock.url)
    launcher.install(Path(os.environ["CLIENTS"], client), home)
    path = f"{home / 'bin'}:{os.environ['PATH']}"
    environment = {"HOME": str(home), "PATH": path, "SHELL": "/bin/bash"} | launcher.environment

    def run(*words):
        options = {"cwd": project, "env": environment, "stdin": subprocess.DEVNULL, "timeout": 180}
        done = subprocess.run(words, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stderr

    def ask(prompt, *resuming):
        run(launcher.program, *launcher.before, *resuming, *launcher.after, prompt)
        return mock.requests[-1]

    assert GONE in text_of(ask(FIRST))
    source = discovery.newest_in(project)
    for make_plan in (evicted, combined, lambda bench: strategies.compact(Plan(), bench)):
        session = Session(source)
        bench = Workbench(session.snapshot())
        done = apply(session, outcome_of(make_plan(bench), bench.snapshot))
        *preparations, (_, *resuming) = done.fork.steps
        for step in preparations:
            run(*step)
        sent = ask(NEXT, *resuming)
        text, parts = text_of(sent), parts_of(sent)
        calls, results = ([p.call_id for p in parts if p.kind == k] for k in ("call", "result"))
        assert calls == results
        assert GONE not in text
        assert FIRST in text
        assert NEXT in text
        spoken = ("prompt", "reply", "summary", "result")
        for item in (item for item in done.outcome.after.context.items if item.kind in spoken):
            assert item.text.strip() in text
    mock.shutdown()
