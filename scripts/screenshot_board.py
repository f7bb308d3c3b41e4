"""Make the board's screenshots, from made-up sessions. It needs the DejaVu fonts.

Usage, from the top of the checkout: python -m scripts.screenshot_board [FOLDER]
"""

import asyncio
import random
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

from benchmarks import crowd
from inspector.app import InspectorApp
from inspector.core.clients.claude_code.writer import SessionWriter
from scripts.screenshots import FULL, SMALL, shoot
from tests import writers
from tests.isolation import empty_home


def stage(home: Path) -> SessionWriter:
    """Returns a session that is about to come near its compaction."""
    chance, prompts = random.Random(7), iter(crowd.PROMPTS[1:])
    crowd.fill(home, 64, seed=5, projects=len(crowd.PROJECTS), largest=260)
    busy = crowd.claude(home / "billing-api", chance, next(prompts), 300)
    while busy.tokens < 130_000:
        crowd.work(busy, chance, 1, 200)
    for task in ("Profile the CSV reader", "List what holds rows in memory"):
        crowd.work(helper := crowd.subagent(busy, chance, task), chance, 9, 200)
    helper.reply("Two caches do.")
    for kind, project, rounds in ((writers.Codex, "tidepool", 60), (writers.Pi, "docs-site", 22)):
        crowd.work(
            crowd.other(kind, home, home / project, chance, next(prompts)), chance, rounds, 220
        )
    waiting = crowd.other(writers.Gemini, home, home / "infra", chance, next(prompts), 200)
    crowd.work(waiting, chance, 50, 900)
    waiting.reply("Shall I go on?")
    busy.time = datetime.fromtimestamp(time.time() - 60, UTC)
    return busy


async def main(folder: Path, home: Path) -> None:
    busy = stage(home)
    for size, name in ((FULL, "board.png"), (SMALL, "board-small.png")):
        async with InspectorApp(None).run_test(size=size, notifications=size == FULL) as pilot:
            await pilot.pause()
            board = pilot.app.screen.board
            while not board.rows() or not all(row.figures for row in board.rows()):
                await pilot.pause(0.1)
            while busy.tokens < 146_000:
                crowd.work(busy, random.Random(busy.tokens), 1, 200)
            await pilot.pause(2.5)
            await shoot(pilot, folder / name)


if __name__ == "__main__":
    target = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "screenshots"
    with empty_home() as scratch:
        asyncio.run(main(target, scratch))
