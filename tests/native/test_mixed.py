"""Everything that an agent and its inspector can do, in any order."""

import random
from contextlib import suppress

import pytest

from inspector import InspectorError, Tool
from inspector.core.editing import applying, strategies
from inspector.core.editing.operations import Workbench
from inspector.core.editing.outcome import outcome_of
from inspector.core.editing.plan import Operation, Plan
from tests.native.conftest import GOAL, Agent, bash, output, read_file
from tests.support import chronicle_of, request_of, session_of

OPTIONS = {"window": 16_000, "tools": [bash, Tool.from_function(read_file, deferred=True)]}
CALLS = [
    ("bash", {"command": "make"}),
    ("bash", {"command": "ls"}),
    ("read_file", {"path": "a.py"}),
    ("recall", {"query": "step 7"}),
    ("refresh_environment", {}),
]


def steer(agent, chance):
    session = session_of(agent)
    bench = Workbench(session.snapshot())
    with suppress(InspectorError):  # it says why it cannot be done
        if (way := chance.choice(["undo", "evict", "fit", "summary", "tiered"])) == "undo":
            applying.undo(session)
            return
        if way == "evict":
            others = [key for key, item in bench.items.items() if GOAL not in item.text]
            plan = bench.apply(Plan(), Operation.EVICT, [chance.choice(others)])
        else:
            plan = strategies.compact(Plan(), bench, way)
        applying.apply(session, outcome_of(plan, bench.snapshot))


@pytest.mark.parametrize("seed", range(2))
def test_each_request_is_valid_fits_and_is_what_the_inspector_shows(start, project, api, seed):
    agent, chance, rounds = start(api, **OPTIONS), random.Random(seed), 40

    def interrupt(n):
        match chance.randrange(14):
            case 0 | 1 | 2:
                steer(agent, chance)
            case 3:
                agent.log.add_user(f"Also look at ticket {n}.")
            case 4:
                text = output(f"doc{n}", chance.randrange(300))
                agent.log.add_document(text, f"doc{n}", priority=chance.randrange(3))
            case 5:
                agent.log.set_mode(f"mode{n}", system=f"Be brief, {n}.")

    for n in range(rounds):
        body = agent.request()
        assert GOAL in str(body) and request_of(agent) == body
        interrupt(n)
        calls = chance.sample(CALLS, chance.randrange(4))
        said = output(f"musing{n}", chance.randrange(1, 60))
        reply = agent.log.add_reply(agent.provider.respond(body, said, calls, "Hm."))
        for call in reply.calls:
            interrupt(n)
            if chance.randrange(8):  # otherwise it never gets a result
                agent.log.add_result(call, output(n, chance.randrange(400)))
        if reply.is_final:
            agent.log.add_user("Go on.")
        if not chance.randrange(10):
            agent.log = Agent(api, project, path=agent.path, **OPTIONS).log
    assert len(chronicle_of(agent).steps) == rounds
