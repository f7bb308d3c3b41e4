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
from collections.abc import Callable
from pathlib import Path

from textual import events

from benchmarks.sessions import make
from inspector.app import InspectorApp
from inspector.core.clients.claude_code.writer import SessionWriter
from inspector.core.editing.compaction import compact
from inspector.core.editing.outcome import outcome_of
from inspector.core.editing.plan import Plan
from inspector.core.findings import find
from inspector.core.model import Source
from inspector.core.session import Session

INPUTS = {"1 MB": (1, 167_000), "100 MB": (100, 167_000), "1M tokens": (1, 1_200_000)}
RUNS = 5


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


def command_line(agent: SessionWriter) -> dict[str, float]:
    def timed(*arguments: str) -> float:
        command = [sys.executable, "-m", "inspector", *arguments, str(agent.path)]
        return median(lambda: subprocess.run(command, check=True, capture_output=True))

    return {name: timed(name) for name in ("report", "preview", "compact")}


async def app(agent: SessionWriter) -> dict[str, float]:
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
        times = {"first screen, after imports": await until(lambda: True, start)}
        screen, moves, appends = inspector.screen, [], []
        await until(lambda: screen.headline.spending, start)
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
        "append to screen": statistics.median(appends),
        "key to screen": statistics.median(moves),
    }


def main(seed: int) -> None:
    rows: dict[str, list[str]] = {}
    for megabytes, context in INPUTS.values():
        with tempfile.TemporaryDirectory() as home:
            os.environ.pop("CLAUDE_CONFIG_DIR", None)
            os.environ["HOME"] = home
            agent = make(Path(home, "session.jsonl"), megabytes, context, seed)
            found = {
                "Library": library(agent),
                "Command": command_line(agent),
                "App": asyncio.run(app(agent)),
            }
        for interface, times in found.items():
            for name, seconds in times.items():
                rows.setdefault(f"{interface}: {name}", []).append(f"{seconds * 1000:,.0f}")
    print(f"| Median, in ms | {' | '.join(INPUTS)} |\n| --- |{' ---: |' * len(INPUTS)}")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1)
