"""Time each feature through the library, the command line and the app. Prints a Markdown table.

Usage: python -m benchmarks.run [SEED]
"""

import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path

from textual import events

from benchmarks.sessions import make, make_other
from inspector.app import InspectorApp
from inspector.core.clients.claude_code.writer import SessionWriter
from inspector.core.editing.compaction import compact
from inspector.core.editing.outcome import outcome_of
from inspector.core.editing.plan import Plan
from inspector.core.findings import find
from inspector.core.model import Source
from inspector.core.session import Session
from tests.writers import WRITERS, Writer

INPUTS = {"1 MB": (1, 167_000), "100 MB": (100, 167_000), "1M tokens": (1, 1_200_000)}
RUNS = 5
AGENT_VARIABLES = ("CLAUDE_", "CODEX_", "PI_", "GEMINI_", "OPENCODE_", "XDG_")


def median(action: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def library(agent: SessionWriter) -> dict[str, float]:
    session = Session(Source(agent.path))
    snapshot = session.snapshot()
    context = snapshot.context

    def update() -> None:
        agent.bash("true", "ok")
        session.refresh()
        session.snapshot()

    return {
        "open and size": median(lambda: Session(Source(agent.path)).snapshot()),
        "findings": median(lambda: find(context, session.new_workspace())),
        "preview": median(context.conversation.next_request),
        "plan a compaction": median(lambda: outcome_of(compact(Plan(), snapshot), snapshot)),
        "take in a round": median(update),
    }


def command_line(agent: SessionWriter | Writer, *names: str) -> dict[str, float]:
    def timed(*arguments: str) -> float:
        command = [sys.executable, "-m", "inspector", *arguments, str(agent.path)]
        return median(lambda: subprocess.run(command, check=True, capture_output=True))

    return {f"`inspector {name}`": timed(name) for name in names}


async def app(agent: SessionWriter | Writer) -> dict[str, float]:
    async def until(condition: Callable[[], object], start: float) -> float:
        while not condition():
            await asyncio.sleep(0.001)
        painted = asyncio.Event()
        inspector.screen.call_after_refresh(painted.set)
        await painted.wait()
        return time.perf_counter() - start

    start = time.perf_counter()
    inspector = InspectorApp(Session(Source(agent.path)))
    async with inspector.run_test(size=(160, 45)):
        times = {"app: first screen, after imports": await until(lambda: True, start)}
        screen, moves, appends = inspector.screen, [], []
        await until(lambda: screen.headline.chronicle, start)
        for number in range(20):
            agent.user(text := f"Prompt {number}")
            appends.append(
                await until(lambda text=text: screen.context.item.text == text, time.perf_counter())
            )
            await asyncio.sleep(0.15)
        for _ in range(40):
            row, start = screen.context.items.cursor, time.perf_counter()
            inspector.post_message(events.Key("up", None))
            moves.append(await until(lambda row=row: screen.context.items.cursor != row, start))
    return times | {
        "app: append to screen": statistics.median(appends),
        "app: key to screen": statistics.median(moves),
    }


def other_agent(agent: Writer) -> dict[str, float]:
    session = Session(Source(agent.path))
    session.snapshot()

    def update() -> None:
        agent.shell("true", "ok")
        session.refresh()
        session.snapshot()

    return {
        "open and size": median(lambda: Session(Source(agent.path)).snapshot()),
        "take in a round": median(update),
        **command_line(agent, "report"),
        **asyncio.run(app(agent)),
    }


@contextmanager
def scratch_home() -> Iterator[Path]:
    for name in [name for name in os.environ if name.startswith(AGENT_VARIABLES)]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as home:
        os.environ["HOME"] = home
        yield Path(home)


def print_table(columns: dict[str, dict[str, float]]) -> None:
    print(f"| Median, in ms | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for row in next(iter(columns.values())):
        cells = (f"{times[row] * 1000:,.0f}" for times in columns.values())
        print(f"| {row} | {' | '.join(cells)} |")
    print()


def main(seed: int) -> None:
    columns = {}
    for name, (megabytes, context) in INPUTS.items():
        with scratch_home() as home:
            agent = make(home / "session.jsonl", megabytes, context, seed)
            commands = command_line(agent, "report", "preview", "compact")
            columns[name] = library(agent) | commands | asyncio.run(app(agent))
    print_table(columns)
    columns = {}
    for kind, megabytes in product(WRITERS, (1, 50)):
        with scratch_home() as home:
            columns[f"{kind.key} {megabytes} MB"] = other_agent(
                make_other(kind, home, megabytes, seed)
            )
    print_table(columns)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1)
