"""The part of the main screen that goes to past calls, and replays them."""

import asyncio
import time

from textual import work

from inspector.core.errors import InspectorError
from inspector.core.findings.review import Reviewer
from inspector.core.history.chronicle import Chronicle
from inspector.core.history.past import Past
from inspector.core.session import Session
from inspector.preferences import Preferences
from inspector.screens.planning import PlanningScreen
from inspector.view import View
from inspector.widgets.call_chart import CallChosen
from inspector.widgets.headline import Headline

SPEEDS = (0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0)  # calls a second

_FRAME = 0.04  # seconds


class TravellingScreen(PlanningScreen):
    headline: Headline

    def __init__(self, session: Session, preferences: Preferences, at: int | None) -> None:
        super().__init__(session, preferences)
        self.chronicle: Chronicle | None = None
        self.speed = 2.0
        self._at = at  # the call that the user has gone to, which may not be on screen yet
        self._wanted_item: str | None = None
        self._newest_replay = object()
        self._past, self._travelling = Past(session), asyncio.Lock()
        self._past_reviewer = Reviewer(preferences.settings)

    def _show(self, view: View) -> None:
        raise NotImplementedError

    async def _select(self, item: str) -> None:
        raise NotImplementedError

    @property
    def is_replaying(self) -> bool:
        return self.headline.speed is not None

    def action_step(self, calls: int) -> None:
        """The present is one step after the last call."""
        if count := len(self.chronicle.steps) if self.chronicle else 0:
            number = max(1, (self._at or count + 1) + calls)
            self.go_to(number if number <= count else None)

    def on_call_chosen(self, event: CallChosen) -> None:
        self.go_to(event.number, event.item)

    def go_to(self, number: int | None, item: str | None = None) -> None:
        self._set_replaying(False)
        self._at, self._wanted_item = number, item
        self._catch_up()

    def _catch_up(self) -> None:
        self._show(self.view if self._at else self.present)
        self._travel()

    @work(group="past")
    async def _travel(self) -> None:
        await self._arrive()
        self.refresh_bindings()

    async def _arrive(self) -> None:
        """Keys come faster than calls are read, so each turn reads whichever is wanted by then."""
        async with self._travelling:
            if self._at and self.chronicle and self._at != self.view.at:
                try:
                    view = await asyncio.to_thread(self._view_at, self.chronicle, self._at)
                except InspectorError as error:
                    self.warn(str(error))
                    self._at = None
                self._show(view if self._at else self.present)
            if (item := self._wanted_item) and self._at == self.view.at:
                self._wanted_item = None
                await self._select(item)

    def _view_at(self, chronicle: Chronicle, number: int) -> View:
        snapshot = self._past.snapshot(chronicle, number)
        return View(snapshot, self._past_reviewer.review(snapshot, None), at=number)

    def action_replay(self) -> None:
        if self.is_replaying:
            self.go_to(self.view.at)
        else:
            self._set_replaying(True)
            self._replay()

    def action_speed(self, change: int) -> None:
        further = [speed for speed in SPEEDS[::change] if (speed - self.speed) * change > 0]
        self.speed = self.headline.speed = next(iter(further), self.speed)
        self.headline.refresh()

    def _set_replaying(self, is_replaying: bool) -> None:
        if is_replaying != self.is_replaying:
            self.headline.speed = self.speed if is_replaying else None
            self.headline.refresh()
            self.refresh_bindings()

    @work(group="replay")
    async def _replay(self) -> None:
        """The clock says which call is due, so those that cannot be read in time are passed."""
        # It is never cancelled: a thread may still be reading the past.
        self._newest_replay = run = object()

        def is_wanted() -> bool:
            return self.is_replaying and self._newest_replay is run

        while self.chronicle is None and is_wanted():
            await asyncio.sleep(_FRAME)
        place, clock = float(self._at or 1), None
        while is_wanted() and self.chronicle and int(place) <= len(self.chronicle.steps):
            if self.view.at != int(place):
                is_leaving_present, self._at = not self.view.at, int(place)
                await self._arrive()
                if not self._at:  # it could not be read
                    break
                if is_leaving_present:
                    self.refresh_bindings()
            clock = clock or time.monotonic()
            await asyncio.sleep(_FRAME)
            before, clock = clock, time.monotonic()
            place += (clock - before) * self.speed * self.is_active  # it waits under a dialog
        if is_wanted():
            if self.chronicle and not self.chronicle.steps:
                self.warn("There is no call to replay yet.")
            self.go_to(None)
