"""Time the board on many sessions with five growing, and the status line against `report`.

Usage, from the top of the checkout: python -m benchmarks.board [SESSIONS]
"""

import asyncio
import gc
import json
import multiprocessing
import os
import random
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from benchmarks import crowd, sessions
from inspector.app import InspectorApp
from inspector.core.board.cache import cache_folder
from tests import writers
from tests.isolation import empty_home
from tests.support import git

GROWING, BETWEEN_CALLS = 5, 1.0  # each makes a call a second


def in_a_repository(folder: Path, chance: random.Random):
    """Its git status has to be held against git's own."""
    folder.mkdir()
    for number in range(200):
        (folder / f"{number}.txt").write_text(str(number))
    for arguments in (("init", "-b", "main"), ("add", "."), ("commit", "-m", "Begin")):
        git(folder, *arguments)
    agent = crowd.claude(folder, chance, "Task")
    agent.git_status("main", git(folder, "log", "--oneline"))
    return agent


def grow(home: Path, go, stop, written) -> None:
    """In a process of its own, so that its time is not the board's."""
    chance = random.Random(2)
    agents = [in_a_repository(home / f"busy-{n}", chance) for n in range(GROWING - 2)]
    agents += [
        crowd.other(kind, home, home / "busy", chance, "Task")
        for kind in (writers.Codex, writers.Pi)
    ]
    for agent in agents:
        crowd.work(agent, chance, 30)
    written.put(None)
    go.wait()
    while not stop.is_set():
        for agent in agents:
            crowd.work(agent, chance, 1)
            written.put((agent.path, time.time()))
            time.sleep(BETWEEN_CALLS / GROWING)


async def until(condition: Callable[[], object], step: float = 0.01) -> float:
    while not condition():
        await asyncio.sleep(step)
    return time.perf_counter()


async def key_delays(app: InspectorApp, presses: int = 60) -> str:
    """From posting the key to the list's being drawn with the cursor moved."""
    from textual.events import Key

    rows, delays, cpu = app.screen.rows, [], time.thread_time()
    for number in range(presses):
        cursor, began = rows.cursor, time.perf_counter()
        app.post_message(Key("up" if number % 20 >= 10 else "down", None))
        await until(lambda: rows.cursor != cursor, 0.001)  # noqa: B023
        drawn = asyncio.Event()
        rows.call_after_refresh(drawn.set)
        await drawn.wait()
        delays.append(time.perf_counter() - began)
        await asyncio.sleep(0.05)
    median, each = statistics.median(delays), (time.thread_time() - cpu) / presses
    return f"median {median * 1e3:.0f} ms, worst {max(delays) * 1e3:.0f} ({each * 1e3:.0f} of CPU)"


async def cpu_share(seconds: float) -> str:
    began = sum(os.times()[:4])  # git's too
    await asyncio.sleep(seconds)
    return f"{(sum(os.times()[:4]) - began) / seconds:.2%} of a core"


def inotify_instances() -> int:
    count = 0
    for descriptor in Path("/proc/self/fd").glob("*"):
        with suppress(OSError):
            count += "inotify" in str(descriptor.readlink())
    return count


async def board(go, stop, written, is_cold: bool) -> None:
    began, cpu = time.perf_counter(), time.process_time()

    def note(name: str, at: float) -> None:
        print(f"{name}: {at - began:.2f} s ({time.process_time() - cpu:.2f} s of CPU)")

    app = InspectorApp(None)
    async with app.run_test(size=(132, 40)):
        note("first frame", await until(lambda: hasattr(app.screen, "board")))
        screen = app.screen
        note("rows listed", await until(lambda: screen.rows.lines))
        in_view = screen.rows.in_view
        note("visible rows filled", await until(lambda: all(row.figures for row in in_view())))
        print("a key while filling:", await key_delays(app))
        rows = screen.board.rows
        note("all rows filled", await until(lambda: all(row.figures for row in rows()), 0.25))
        if is_cold:
            print("rows:", len(rows()), "· inotify instances:", inotify_instances())
            return
        await asyncio.sleep(2)
        share, recent = await cpu_share(60), sum(row.is_recent(time.time()) for row in rows())
        print(f"nothing changing, {recent} sessions open:", share)
        go.set()
        print("five growing:", await cpu_share(15))
        print("a key while five grow:", await key_delays(app))
        lags = []
        for _ in range(15):
            while not written.empty():
                written.get()
            path, when = await asyncio.to_thread(written.get)

            def is_shown(path: Path = path, when: float = when) -> bool:
                return any(r.source.path == path and r.figures.checked > when for r in in_view())

            await until(is_shown)
            lags.append(time.time() - when)
        print(f"record to screen: median {statistics.median(lags):.2f} s, worst {max(lags):.2f} s")
        stop.set()
        status = Path("/proc/self/status")
        if status.exists():
            print(*(line for line in status.read_text().splitlines() if line.startswith("VmHWM")))


def timed(*arguments: object, given: str = "") -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    began, cpu = time.perf_counter(), sum(os.times()[2:4])
    command = [sys.executable, "-m", "inspector", *map(str, arguments)]
    subprocess.run(command, input=given.encode(), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began, sum(os.times()[2:4]) - cpu


def status_line(home: Path, megabytes: float) -> None:
    agent = sessions.make("claude-code", home, megabytes)
    given = json.dumps({"transcript_path": str(agent.path)})
    times: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for number in range(7):
        agent.bash(f"make {number}", "Done.")
        times["report"].append(timed("report", agent.path))
        times["just grown"].append(timed("statusline", given=given))
        while any(cache_folder().glob("*.claim")):
            time.sleep(0.05)
        times["unchanged"].append(timed("statusline", given=given))
        times["tmux, by folder"].append(timed("statusline", "--tmux", "--folder", agent.folder))
    for name, found in times.items():
        wall, cpu = map(statistics.median, zip(*found, strict=True))
        print(f"{megabytes} MB, {name}: {wall:.2f} s ({cpu:.2f} s of CPU)")


def main(home: Path, count: int) -> None:
    crowd.fill(home, count - GROWING)
    megabytes = sum(path.stat().st_size for path in home.rglob("*") if path.is_file()) / 1e6
    print(f"{count:,} sessions, {megabytes:.0f} MB")
    go, stop, written = multiprocessing.Event(), multiprocessing.Event(), multiprocessing.Queue()
    multiprocessing.Process(target=grow, args=(home, go, stop, written), daemon=True).start()
    written.get()
    gc.freeze()  # as the launcher does
    sys.setswitchinterval(0.001)
    for is_cold in (True, False):
        print("\nWith no cache" if is_cold else "\nWith the cache")
        asyncio.run(board(go, stop, written, is_cold))
    print()
    for options in (["--limit", "20"], []):
        print(
            "sessions {}: {:.1f} s ({:.1f} s of CPU)".format(options, *timed("sessions", *options))
        )
    for megabytes in (1, 100):
        status_line(home, megabytes)


if __name__ == "__main__":
    with empty_home() as scratch:
        main(scratch, int(sys.argv[1]) if sys.argv[1:] else 2_000)
