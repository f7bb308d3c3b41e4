"""Time each feature through the library, the command line and the app, for every format.

Usage: python -m benchmarks.run [--seed N] [FORMAT...]

It prints Markdown tables, and needs Linux. With CODEBURN set to the command that starts codeburn,
that is timed too, with no network, on the two formats that it reads.
"""

import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks import sessions
from benchmarks.terminal import running
from inspector.core.editing import strategies
from inspector.core.editing.operations import Workbench
from inspector.core.editing.outcome import outcome_of
from inspector.core.editing.plan import Plan
from inspector.core.findings.review import Reviewer
from inspector.core.history.chronicle import Index
from inspector.core.model import Source
from inspector.core.session import Session
from inspector.core.settings import Settings
from tests.isolation import empty_home

type Times = dict[str, float]  # seconds

SIZES = (1, 50)  # megabytes
RUNS, APPENDS, KEYS = 3, 20, 100
INSPECTOR = (sys.executable, "-m", "inspector")
PEER_FORMATS = {"claude-code": "claude", "codex": "codex"}
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("DRAWN")
Empty().run()
"""


def median(action: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def library(agent) -> Times:
    session = Session(Source(agent.path))
    snapshot = session.snapshot()

    def plan() -> None:
        outcome_of(strategies.compact(Plan(), Workbench(snapshot)), snapshot)

    def update() -> None:
        agent.shell("true", "ok")
        session.refresh()
        session.snapshot()

    return {
        "open and size": median(lambda: Session(Source(agent.path)).snapshot()),
        "findings": median(lambda: Reviewer(Settings()).review(snapshot, session.new_workspace())),
        "preview": median(snapshot.context.conversation.next_request),
        "index every call": median(lambda: Index(session.transcript).whole()),
        "plan a compaction": median(plan),
        "take in a round": median(update),
    }


def command_line(agent, home: Path) -> Times:
    def timed(*command: object) -> float:
        def run() -> None:
            shutil.rmtree(home / ".cache", ignore_errors=True)
            subprocess.run(list(map(str, command)), check=True, capture_output=True, cwd=home)

        return median(run)

    commands = {
        "report": ("report",),
        "preview": ("preview",),
        "why": ("why", sessions.INSTRUCTION),
        "timeline": ("timeline",),
        "compact": ("compact", "--dry-run"),
        "report --html": ("report", "--html", "-"),
    }
    times = {f"`{name}`": timed(*INSPECTOR, *words, agent.path) for name, words in commands.items()}
    if (peer := os.environ.get("CODEBURN")) and (provider := PEER_FORMATS.get(agent.key)):
        asked = "context", "--provider", provider, agent.path.stem[-36:]
        offline = "unshare", "--net", "--map-root-user"
        times["`codeburn context`"] = timed(*offline, *shlex.split(peer), *asked)
    return times


def first_frame(command: tuple[object, ...], text: str) -> float:
    start = time.perf_counter()
    with running(*command) as terminal:
        return terminal.seconds_until(text, start)


def app(agent) -> Times:
    """The keys come first, while the history is still being indexed."""
    agent.user("NEWEST")
    command = *INSPECTOR, agent.path
    first = statistics.median(first_frame(command, "NEWEST") for _ in range(RUNS))
    keys, appends = [], []
    with running(*command) as terminal:
        terminal.seconds_until("NEWEST", 0)
        for number in range(KEYS):
            terminal.rest(0.06)
            keys.append(terminal.press(b"k" if number % 40 < 20 else b"j", "▶"))
        terminal.press(b"G", "NEWEST")
        for number in range(APPENDS):
            terminal.rest(0.2)
            agent.user(text := f"PROMPT{number}X")
            appends.append(terminal.seconds_until(text, time.perf_counter()))
    return {
        "app: first screen": first,
        "app: key to paint, p95": statistics.quantiles(keys, n=20)[-1],
        "app: append to screen, p90": statistics.quantiles(appends, n=10)[-1],
    }


def everything(agent, home: Path) -> Times:
    return command_line(agent, home) | library(agent) | app(agent)


def print_table(title: str, columns: dict[str, Times]) -> None:
    print(f"| {title}, in ms | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for row in dict.fromkeys(row for times in columns.values() for row in times):
        cells = (f"{times[row] * 1000:,.0f}" if row in times else "" for times in columns.values())
        print(f"| {row} | {' | '.join(cells)} |")
    print(flush=True)


def main(formats: list[str], seed: int) -> None:
    for megabytes in SIZES:
        columns = {}
        for key in formats:
            with empty_home() as home:
                if key in sessions.FORMATS:
                    columns[key] = everything(sessions.make(key, home, megabytes, seed), home)
                elif megabytes == SIZES[0]:
                    columns["1M tokens"] = everything(sessions.make_wide(home, seed), home)
        print_table(f"From {megabytes} MB", columns)
    empty = statistics.median(
        first_frame((sys.executable, "-c", EMPTY_APP), "DRAWN") for _ in range(RUNS)
    )
    print(f"An empty Textual app draws its first frame in {empty * 1000:.0f} ms.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    known = [*sessions.FORMATS, "wide"]
    parser.add_argument("formats", nargs="*", choices=known, metavar="FORMAT")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    main(arguments.formats or known, arguments.seed)
