"""Does a step by pressing the keys that its task names: for a stuck learner, and to check."""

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

_MOST_ROWS, _MOST_REPEATS = 500, 20
_WIDE = 300  # cells, so that no row is cut short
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
        def is_over() -> bool:
            return self._tutor.place > place or self._app.tutor is not self._tutor

        if move.row:
            await self._wait(lambda: is_over() or self._rows_with(move), f"no row has “{move.row}”")
        for _ in range(_MOST_ROWS if move.row else _MOST_REPEATS if move.is_repeated else 1):
            if is_over() or self._cursor() in self._rows_with(move):
                return
            before = self._cursor()
            await self._press(move.key)
            if move.row and self._cursor() == before:
                raise InspectorError(f"{move.key} does not lead to the row with “{move.row}”")

    def _cursor(self) -> int | None:
        rows = self._app.focused
        return rows.cursor if isinstance(rows, RowList) else None

    def _rows_with(self, move: Move) -> list[int]:
        rows = self._app.focused
        if not (move.row and isinstance(rows, RowList)):
            return []
        texts = (" ".join(rows.row_text(row, _WIDE).plain.split()) for row in range(rows.count))
        return [row for row, text in enumerate(texts) if move.row in text]

    async def _press(self, key: str) -> None:
        is_brisk = key in ("up", "down") or isinstance(self._app.focused, Input)
        await asyncio.sleep(0 if is_brisk else self._pace)
        await Pilot(self._app).press(key)
        await self._wait(self._is_idle, f"the app stayed busy after {key}")
        self._app.look()

    def _is_idle(self) -> bool:
        lasting = (GROUP, "replay")
        return all(worker.is_finished or worker.group in lasting for worker in self._app.workers)

    async def _wait(self, condition: Callable[[], object], failure: str) -> None:
        try:
            async with asyncio.timeout(self._patience):
                while not condition():
                    await asyncio.sleep(_GLANCE)
        except TimeoutError:
            raise InspectorError(failure) from None
