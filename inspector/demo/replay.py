"""The app, replaying the session that it opens."""

from pathlib import Path

from inspector.app import InspectorApp
from inspector.core import discovery
from inspector.core.session import Session
from inspector.launch import prepare_terminal, run_app
from inspector.preferences import Preferences
from inspector.screens.session import SessionScreen


class ReplayApp(InspectorApp):
    CSS_PATH = "../app.tcss"

    def __init__(
        self, session: Session, preferences: Preferences, at: int | None, speed: float
    ) -> None:
        super().__init__(session, session.project, session.window, preferences, at)
        self._speed = speed

    def on_ready(self) -> None:
        if isinstance(screen := self.screen, SessionScreen):
            screen.speed = self._speed
            screen.action_replay()


def replay_session(
    name: str | None,
    project: Path | None,
    window: int | None,
    at: int | None,
    speed: float,
    preferences: Preferences,
) -> None:
    session = Session(discovery.resolve(name, Path.cwd()), project, window)
    prepare_terminal()
    run_app(ReplayApp(session, preferences, at, speed))
