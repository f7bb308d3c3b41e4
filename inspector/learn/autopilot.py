"""Does a step by pressing the keys that its task names: for a stuck learner, and to check."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from textual.pilot import Pilot
from textual.widgets import Input

from inspector.core.errors import InspectorError
from inspector.learn.markup import Move, moves_in
from inspector.learn.tutor import Tutor
from inspector.learn.wording import pick
from inspector.widgets.row_list import RowList

if TYPE_CHECKING:
    from inspector.learn.app import CourseApp

GROUP = "autopilot"  # of the worker that runs it

_MOST_PRESSES = 60
_GLANCE = 0.02  # seconds


class Autopilot:
    def __init__(self, app: CourseApp, tutor: Tutor, pace: float, patience: float) -> None:
        """Both in seconds: between two keys, and for the app to get where a key leads."""
        self._app, self._tutor, self._pace, self._patience = app, tutor, pace, patience

    async def do_step(self) -> None:
        """Raises InspectorError, with what went wrong."""
        tutor = self._tutor
        step, place = tutor.step, tutor.place
        await self._wait(lambda: tutor.is_ready, "the scene never reached the screen")
        if step.choice:
            moves = [Move(step.right_letter)]
        elif step.task and not tutor.was_done_before:
            moves = moves_in(pick(step.task, self._app.language))
        else:
            moves = [Move("n")]
        for move in moves:
            await self._make(move, place)
        await self._wait(lambda: tutor.place > place, "its keys do not reach its goal")

    async def wait_for_figures(self) -> None:
        tutor = self._tutor
        with suppress(InspectorError):
            await self._wait(lambda: not tutor.missing_figures, "")
        if tutor.missing_figures:
            raise InspectorError(f"the screen has nothing for {{{tutor.missing_figures[0]}}}")

    async def _make(self, move: Move, place: int) -> None:
        for count in range(_MOST_PRESSES):
            is_over = self._tutor.place > place or self._app.tutor is not self._tutor
            if is_over or (move.row and move.row in self._row()):
                return
            if count and not (move.row or move.is_repeated):
                return
            before = self._cursor()
            await self._press(move.key)
            if move.row and self._cursor() == before and move.row not in self._row():
                raise InspectorError(f"{move.key} does not lead to a row with “{move.row}”")

    def _cursor(self) -> tuple[int, str]:
        return getattr(self._app.focused, "cursor", 0), self._row()

    def _row(self) -> str:
        rows = self._app.focused
        if not (isinstance(rows, RowList) and rows.count):
            return ""
        return " ".join(rows.row_text(rows.cursor, 300).plain.split())

    async def _press(self, key: str) -> None:
        await asyncio.sleep(0 if isinstance(self._app.focused, Input) else self._pace)
        await Pilot(self._app).press(key)
        await self._wait(self._is_idle, f"the app stayed busy after {key}")
        self._app.look()

    def _is_idle(self) -> bool:
        lasting = (GROUP, "replay")
        return all(worker.is_finished or worker.group in lasting for worker in self._app.workers)

    async def _wait(self, condition: Callable[[], bool], failure: str) -> None:
        try:
            async with asyncio.timeout(self._patience):
                while not condition():
                    await asyncio.sleep(_GLANCE)
        except TimeoutError:
            raise InspectorError(failure) from None
