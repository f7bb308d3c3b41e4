"""Takes a lesson without a terminal, to tell its author whether it can be done."""

import tempfile
from pathlib import Path

from inspector.core.errors import InspectorError
from inspector.learn.app import Course, CourseApp
from inspector.learn.autopilot import Autopilot
from inspector.learn.lesson import Lesson
from inspector.learn.progress import Progress
from inspector.learn.wording import LANGUAGES

SMALLEST_SCREEN = 80, 24


def languages_of(lesson: Lesson) -> list[str]:
    used = {language for step in lesson.step for text in step.sentences() for language in text}
    return [language for language in LANGUAGES if language in used]


async def rehearse(lesson: Lesson, language: str, scratch: Path, patience: float = 10) -> None:
    """Raises InspectorError, with the step that cannot be done. `patience` is in seconds."""
    progress = Progress(Path(tempfile.mkdtemp(dir=scratch), "progress"))
    app = CourseApp(Course([lesson], progress, language, start=0, pace=0.01), scratch)
    failure = None
    async with app.run_test(size=SMALLEST_SCREEN) as pilot:
        while (tutor := app.tutor) is None and app.is_running:
            await pilot.pause(0.02)
        while tutor and not (tutor.is_finished or failure):
            autopilot, number = Autopilot(app, tutor, 0, patience), tutor.place + 1
            try:
                await autopilot.wait_for_figures()
                await autopilot.do_step()
            except InspectorError as error:
                failure = f"{lesson.path}: step {number} ({language}): {error}."
    if failure:
        raise InspectorError(failure)
