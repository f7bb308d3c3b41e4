"""The app, with the story playing into the session that it watches."""

import asyncio
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from textual import work

from inspector.app import InspectorApp
from inspector.core.model import Source
from inspector.core.session import Session
from inspector.demo.story import Story
from inspector.screens.session import SessionScreen

_STEP, _CAPTION = 1.2, 7.0  # seconds


@contextmanager
def staged() -> Iterator[Story]:
    with tempfile.TemporaryDirectory(
        prefix="inspector-demo-", ignore_cleanup_errors=True
    ) as folder:
        yield Story(Path(folder).resolve())


class DemoApp(InspectorApp):
    CSS_PATH = "../app.tcss"

    def __init__(self, story: Story, speed: float) -> None:
        super().__init__(Session(Source(story.session)))
        self._story, self._speed = story, speed

    def on_ready(self) -> None:
        self._play()

    @work
    async def _play(self) -> None:
        for caption in self._story.steps():
            pause = (_CAPTION if caption else _STEP) / self._speed
            if caption:
                self.notify(caption, title="Demo", timeout=pause, markup=False)
            await asyncio.sleep(pause)
            while self._has_plan():  # the agent's compaction would take the user's plan away
                await asyncio.sleep(_STEP)

    def _has_plan(self) -> bool:
        screens = (screen for screen in self.screen_stack if isinstance(screen, SessionScreen))
        return any(screen.view.outcome for screen in screens)
