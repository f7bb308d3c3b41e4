"""The main screen, with alerts for the session that it follows."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from textual import on, work
from textual.message import Message

from inspector.core.alerts import Alert, Alerter
from inspector.core.errors import InspectorError
from inspector.core.findings.review import Review
from inspector.core.model import Source
from inspector.core.session import Session, Snapshot
from inspector.preferences import Preferences
from inspector.screens.session import SessionScreen, Updated


@dataclass
class Alerted(Message):
    alert: Alert
    source: Source
    name: str | None = None  # of the session, if the alert comes from the board


class AlertingScreen(SessionScreen):
    def __init__(
        self,
        session: Session,
        preferences: Preferences,
        subagent: str | None = None,
        at: int | None = None,
    ) -> None:
        super().__init__(session, preferences, subagent, at)
        self._alerter = Alerter(preferences.settings.alerts, datetime.now(UTC))
        self._alerting = asyncio.Lock()

    @on(Updated)
    def _consider(self, event: Updated) -> None:
        if isinstance(event.update, Snapshot | Review):
            self._alert(event.update)

    @work(group="alerts", description="alerts")  # else the whole snapshot is made into one
    async def _alert(self, update: Snapshot | Review) -> None:
        alerts = []
        async with self._alerting:
            if isinstance(update, Review):
                alerts = self._alerter.of_review(update, self.present.snapshot.context)
            else:
                # How full it was when it was opened is on the screen, and needs no bell.
                arguments = self.session, update, False
                with suppress(InspectorError, OSError):  # the monitor reports a file that is gone
                    alerts = await asyncio.to_thread(self._alerter.of_snapshot, *arguments)
        for alert in alerts:
            self.app.post_message(Alerted(alert, self.session.source))
