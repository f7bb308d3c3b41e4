"""Make screenshots/ by playing the demo into the real app. It needs the DejaVu fonts.

Usage: python -m scripts.screenshots [FOLDER]
"""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import resvg_py
from textual.pilot import Pilot

from inspector.app import InspectorApp
from inspector.core.model import Source
from inspector.core.session import Session
from inspector.demo.story import Story
from tests.isolation import empty_home

FULL, SMALL = (132, 40), (80, 24)


def to_png(svg: str) -> bytes:
    # The fonts that Textual names come from the web.
    svg = svg.replace("Fira Code", "DejaVu Sans Mono").replace("arial", "DejaVu Sans")
    svg = svg.replace("⎯", "─")  # DejaVu lacks Vitest's rule
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, zoom=1))


async def shoot(pilot: Pilot[None], path: Path, *keys: str, item: str = "") -> None:
    if item:
        screen = pilot.app.screen
        found = [entry for entry in screen.view.snapshot.context.items if entry.label == item]
        screen.context.items.select(found[-1].id)
    await pilot.press(*keys)
    await pilot.app.workers.wait_for_complete()
    await pilot.pause(0.3)
    path.write_bytes(to_png(pilot.app.export_screenshot()))


@asynccontextmanager
async def watching(story: Story, size: tuple[int, int]) -> AsyncIterator[Pilot[None]]:
    async with InspectorApp(Session(Source(story.session))).run_test(size=size) as pilot:
        while not pilot.app.screen.headline.chronicle:
            await pilot.pause(0.05)
        yield pilot


async def main(folder: Path, home: Path) -> None:
    story = Story(home)
    for caption in (steps := story.steps()):
        if caption and "colleague" in caption:
            break
    for size in (FULL, SMALL):
        async with watching(story, size) as pilot:
            if size == SMALL:
                await shoot(pilot, folder / "small.png", item="Read src/cart.ts")
                continue
            await shoot(pilot, folder / "context.png", item="Read src/cart.ts")
            await shoot(pilot, folder / "findings.png", "2", "t")
            await pilot.press("t", "1")
            await shoot(pilot, folder / "plan.png", "e", item="Bash npm install --verbose")
            await shoot(pilot, folder / "request.png", "3", "m", *"Fix the invoices next")
    for _ in steps:
        pass
    for size, suffix in ((FULL, ""), (SMALL, "-small")):
        async with watching(story, size) as pilot:
            await shoot(pilot, folder / f"timeline{suffix}.png", "4")
            question = "don't touch the db schema"
            await shoot(pilot, folder / f"why{suffix}.png", "slash", *question, "enter")


if __name__ == "__main__":
    target = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "screenshots"
    target.mkdir(exist_ok=True)
    with empty_home() as scratch:
        asyncio.run(main(target, scratch))
