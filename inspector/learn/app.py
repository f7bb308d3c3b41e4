"""The app, with a course around it. It has to run inside `scratch_home`."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from msgspec import Struct
from textual import events, work
from textual.binding import Binding, BindingType
from textual.command import CommandPalette
from textual.widgets import Input

from inspector.app import InspectorApp
from inspector.core.errors import InspectorError
from inspector.core.model import Source
from inspector.display import clean
from inspector.learn import autopilot
from inspector.learn.coach import Coach
from inspector.learn.lesson import LETTERS, Lesson
from inspector.learn.lesson_screen import LessonScreen
from inspector.learn.menu import LessonChosen, MenuScreen
from inspector.learn.progress import Progress
from inspector.learn.sandbox import OwnSession, SandboxScreen
from inspector.learn.scene import Performance
from inspector.learn.scratch import new_home
from inspector.learn.tutor import Tutor
from inspector.learn.wording import LANGUAGES
from inspector.screens.planning import OpenSession

_LOOK = 0.1  # seconds between two looks at what the learner has done


class Course(Struct, frozen=True):
    lessons: Sequence[Lesson]
    progress: Progress
    language: str = "en"
    start: int | None = None  # a row of the menu to open at once
    sessions: Sequence[OwnSession] = ()  # the learner's own, for the sandbox
    starts_on_session: bool = False  # the sandbox opens on the first of them
    pace: float = 0.4  # seconds between the events of a step, and the keys of "show me"


class CourseApp(InspectorApp):
    CSS_PATH = ["../app.tcss", "learn.tcss"]  # type: ignore[assignment]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "next", show=False, priority=True),
        Binding("ctrl+n", "show_me", show=False, priority=True, tooltip="Do this step for me"),
        Binding("L", "language", show=False, priority=True, tooltip="English or 中文"),
        *(Binding(key, f"answer('{key}')", show=False, priority=True) for key in LETTERS),
        Binding("o", "pick", show=False, tooltip="Go back to the lessons"),
    ]

    def __init__(self, course: Course, scratch: Path) -> None:
        super().__init__(None)
        self.course, self.language, self._scratch = course, course.language, scratch
        self.menu = MenuScreen(course.lessons, course.progress)
        self.tutor: Tutor | None = None
        self._is_staging = False

    @property
    def lesson_screen(self) -> LessonScreen | None:
        return next((s for s in self.screen_stack if isinstance(s, LessonScreen)), None)

    async def on_mount(self, event: events.Mount) -> None:  # type: ignore[override]
        event.prevent_default()
        await self.push_screen(self.menu)
        self.menu.speak(self.language)
        if self.course.start is not None:
            self.menu.list.move_to(self.course.start)
            self.menu.list.action_open()
        self.set_interval(_LOOK, self.look)
        self.set_interval(self.course.pace, lambda: self.tutor.play_on() if self.tutor else None)

    def on_lesson_chosen(self, event: LessonChosen) -> None:
        if self._is_staging or self.screen is not self.menu:
            return
        if event.lesson:
            self._is_staging = True
            self._begin(event.lesson)
        else:
            course = self.course
            self.push_screen(
                SandboxScreen(course.sessions, course.starts_on_session, self.language)
            )

    @work
    async def _begin(self, lesson: Lesson) -> None:
        def staged() -> Performance:
            performance = Performance(new_home(self._scratch), lesson.files)
            for event in lesson.scene:
                performance.play(event)
            return performance

        performance = await asyncio.to_thread(staged)
        await self.push_screen(LessonScreen(Source(performance.session)))
        self.tutor, self._is_staging = Tutor(lesson, performance), False
        self.look()

    async def on_open_session(self, event: OpenSession) -> None:
        event.prevent_default()
        with self.batch_update():
            self._pop_to_menu()
            await self.push_screen(LessonScreen(event.source, is_fork=True))
            self.look()

    def look(self) -> None:
        tutor, screen = self.tutor, self.lesson_screen
        if not (tutor and screen and screen.is_mounted):
            return
        if not tutor.is_finished:
            tutor.look(screen)
        if tutor.is_finished:
            self._finish(tutor.lesson)
            return
        screen.language = self.language
        # A dialog gets a coach of its own, so that the task stays in sight.
        top = self.screen
        if top.is_mounted and not (top.query(Coach) or isinstance(top, CommandPalette)):
            top.mount(Coach(tutor, self.language))
        for coach in (coach for shown in self.screen_stack for coach in shown.query(Coach)):
            coach.follow(self.language)

    def _finish(self, lesson: Lesson) -> None:
        try:
            self.course.progress.add(lesson)
        except InspectorError as error:
            self.notify(clean(str(error)), severity="warning", markup=False)
        self.menu.list.action_move(1)
        self.call_next(self.action_pick)

    def _pop_to_menu(self) -> None:
        while self.screen is not self.menu:
            self.pop_screen()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        tutor, is_typing = self.tutor, isinstance(self.focused, Input)
        return {
            "next": bool(tutor and tutor.waits_for_next) and not is_typing,
            "answer": bool(tutor and tutor.step.choice) and not is_typing,
            "show_me": tutor is not None,
            "pick": self.menu in self.screen_stack[:-1],
        }.get(action, super().check_action(action, parameters))

    async def action_pick(self) -> None:
        self.tutor = None
        self._pop_to_menu()
        self.menu.speak(self.language)

    def action_next(self) -> None:
        if self.tutor:
            self.tutor.advance(is_earned=False)
            self.look()

    def action_answer(self, letter: str) -> None:
        if self.tutor:
            self.tutor.answer(letter)
            self.look()

    def action_language(self) -> None:
        languages = list(LANGUAGES)
        self.language = languages[(languages.index(self.language) + 1) % len(languages)]
        for screen in self.screen_stack:
            if isinstance(screen, MenuScreen | SandboxScreen):
                screen.speak(self.language)
        self.look()

    @work(exclusive=True, group=autopilot.GROUP)
    async def action_show_me(self) -> None:
        """Where the learner has strayed too far for the task's keys, it only moves on."""
        if tutor := self.tutor:
            place = tutor.place
            with suppress(InspectorError):
                await autopilot.Autopilot(self, tutor, self.course.pace, patience=5).do_step()
            if tutor is self.tutor and tutor.place == place:
                self.action_next()
