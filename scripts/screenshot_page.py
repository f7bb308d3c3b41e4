"""Make screenshots/page.png: the demo's `report --html`, wide and dark beside a phone's light.

Usage: python -m scripts.screenshot_page [FOLDER]. It needs Chromium on the PATH.
"""

import base64
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Literal

from playwright.sync_api import Browser, sync_playwright

from inspector.demo.story import Story
from tests.isolation import empty_home

WIDE, PHONE, HEIGHT = 1040, 390, 1700


def shoot(browser: Browser, page: Path, width: int, scheme: Literal["dark", "light"]) -> str:
    tab = browser.new_page(viewport={"width": width, "height": HEIGHT}, color_scheme=scheme)
    tab.goto(page.as_uri())
    return f'<img src="data:image/png;base64,{base64.b64encode(tab.screenshot()).decode()}">'


def main(folder: Path, home: Path) -> None:
    story, page = Story(home), home / "report.html"
    for _ in story.steps():
        pass
    command = [sys.executable, "-m", "inspector", "report", story.session, "--html", page]
    subprocess.run(command, check=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        shots = shoot(browser, page, WIDE, "dark") + shoot(browser, page, PHONE, "light")
        sheet = browser.new_page(viewport={"width": WIDE + PHONE, "height": HEIGHT})
        sheet.set_content(f'<body style="margin:0;display:flex">{shots}</body>')
        sheet.screenshot(path=folder / "page.png")


if __name__ == "__main__":
    target = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "screenshots"
    with empty_home() as scratch:
        main(target, scratch)
