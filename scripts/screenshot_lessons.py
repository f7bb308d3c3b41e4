"""Make the course's screenshots by taking its lessons. It needs the DejaVu and Noto CJK fonts.

Usage: python -m scripts.screenshot_lessons [FOLDER]
"""

import asyncio
import re
import sys
from html import unescape
from pathlib import Path

from rich.cells import cell_len
from textual.pilot import Pilot

from inspector.learn.app import Course, CourseApp
from inspector.learn.autopilot import Autopilot
from inspector.learn.lesson import the_course
from inspector.learn.progress import Progress
from inspector.learn.scratch import scratch_home
from scripts.screenshots import FULL, SMALL, to_png

MEDIUM = 110, 32
# Each has its language, its size, its row of the menu, and the step that it shows.
SHOTS = {
    "lesson": ("en", FULL, 2, 5),
    "lesson-small": ("en", SMALL, 3, 5),
    "lesson-zh": ("zh", SMALL, 5, 6),
    "sandbox": ("en", MEDIUM, 6, 0),
    "sandbox-zh": ("zh", SMALL, 6, 0),
}

_TEXT = re.compile(r'<text (class="[^"]*") x="([\d.]+)" (y="[\d.]+")[^>]*>([^<]*)</text>')
_CELL = 12.2  # pixels, in Rich's SVG


def on_the_grid(text: re.Match[str]) -> str:
    """Rich's SVG takes a Chinese character for one cell, so each is put in its place."""
    style, x, y, characters = text[1], float(text[2]), text[3], unescape(text[4])
    if cell_len(characters) == len(characters):
        return text[0]
    return "".join(
        f'<text {style} x="{x + _CELL * cell_len(characters[:at]):.1f}" {y}'
        f"{' style=' + repr('font-family: Noto Sans CJK SC; font-size: 22px') if wide else ''}>"
        f"&#{ord(character)};</text>"
        for at, character in enumerate(characters)
        for wide in [cell_len(character) > 1]
    )


async def save(pilot: Pilot[None], path: Path) -> None:
    await pilot.pause(0.5)
    path.write_bytes(to_png(_TEXT.sub(on_the_grid, pilot.app.export_screenshot())))


async def shoot(path: Path, scratch: Path, language: str, size: tuple, row: int, step: int) -> None:
    app = CourseApp(
        Course(the_course(), Progress(scratch / "none"), language, row, pace=0.01), scratch
    )
    async with app.run_test(size=size) as pilot:
        while step and not app.tutor:
            await pilot.pause(0.05)
        for _ in range(step - 1):
            await Autopilot(app, app.tutor, pace=0, patience=30).do_step()
        await save(pilot, path)


if __name__ == "__main__":
    target = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "screenshots"
    target.mkdir(exist_ok=True)
    with scratch_home() as folder:
        for name, shot in SHOTS.items():
            asyncio.run(shoot(target / f"{name}.png", folder, *shot))
