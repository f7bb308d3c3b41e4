"""Where a learner is in a lesson, and when to move on."""

from collections import deque

from inspector.learn import figures
from inspector.learn.goals import is_reached
from inspector.learn.lesson import LETTERS, Lesson, Step
from inspector.learn.lesson_screen import LessonScreen
from inspector.learn.markup import Sort, pieces_of
from inspector.learn.scene import Event, Performance


class Tutor:
    def __init__(self, lesson: Lesson, performance: Performance) -> None:
        self.lesson, self._performance = lesson, performance
        self._begin(0, is_earned=False)

    @property
    def step(self) -> Step:
        return self.lesson.step[min(self.place, len(self.lesson.step) - 1)]

    @property
    def is_finished(self) -> bool:
        return self.place >= len(self.lesson.step)

    @property
    def waits_for_next(self) -> bool:
        return bool(self.was_done_before) or not (self.step.task or self.step.choice)

    @property
    def missing_figures(self) -> list[str]:
        return sorted(self._quoted - self.figures.keys())

    def advance(self, is_earned: bool) -> None:
        """`is_earned`: by doing the task or giving the right answer."""
        while self._to_play:  # later steps build on it
            self.play_on()
        self._begin(self.place + 1, is_earned)

    def _begin(self, place: int, is_earned: bool) -> None:
        self.place: int = place
        self.is_earned, self.is_ready = is_earned, False
        self.was_done_before: bool | None = None
        self.tried: set[str] = set()
        self.figures: dict[str, str] = {}
        self._to_play: deque[Event] = deque(() if self.is_finished else self.step.play)
        texts = (text for by_language in self.step.sentences() for text in by_language.values())
        pieces = (piece for text in texts for piece in pieces_of(text))
        self._quoted = {piece.text for piece in pieces if piece.sort is Sort.FIGURE}

    def answer(self, letter: str) -> None:
        if letter == self.step.right_letter:
            self.advance(is_earned=True)
        elif LETTERS.index(letter) < len(self.step.choice):
            self.tried.add(letter)

    def play_on(self) -> None:
        if self._to_play:
            self._performance.play(self._to_play.popleft())

    def look(self, screen: LessonScreen) -> None:
        """A figure is read once, so that a sentence stays true of what it was said about."""
        self.is_ready = not self._to_play and self._has_caught_up(screen)
        for figure in self.missing_figures if self.is_ready else ():
            if (value := figures.read(figure, screen)) is not None:
                self.figures[figure] = value
        is_done = bool(self.step.until) and is_reached(self.step.until, screen)
        # A task that was done before it was set must not whisk its text away unread.
        self.was_done_before = is_done and self.was_done_before is not False
        if is_done and self.is_ready and not self.was_done_before:
            self.advance(is_earned=True)
            if not self.is_finished:
                self.look(screen)

    def _has_caught_up(self, screen: LessonScreen) -> bool:
        snapshot, chronicle = screen.present.snapshot, screen.chronicle
        if snapshot.is_rough or chronicle is None:
            return False
        played, updated = self._performance, snapshot.context.updated
        has_all = len(chronicle.steps) == played.agent.calls and updated == played.written_at
        return has_all or screen.is_fork
