"""Starting the app on a session, the board or the demo."""

import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from inspector.core import discovery
from inspector.core.errors import InspectorError
from inspector.core.session import Session
from inspector.preferences import Preferences

if TYPE_CHECKING:
    from inspector.app import InspectorApp


def open_session(
    name: str | None,
    project: Path | None,
    window: int | None,
    at: int | None,
    preferences: Preferences,
) -> None:
    source = discovery.resolve(name, Path.cwd()) if name else discovery.newest_in(Path.cwd())
    session = Session(source, project, window, preferences.settings) if source else None
    if session is None and not any(discovery.overviews()):
        play_demo(1.0)
        return
    prepare_terminal()
    from inspector.app import InspectorApp

    run_app(InspectorApp(session, project, window, preferences, at))


def open_board(preferences: Preferences) -> None:
    prepare_terminal("sessions")
    from inspector.app import InspectorApp

    run_app(InspectorApp(None, preferences=preferences))


def play_demo(speed: float) -> None:
    prepare_terminal()
    from inspector.demo.player import DemoApp, staged

    with staged() as story:
        run_app(DemoApp(story, speed))


def prepare_terminal(instead: str = "report") -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InspectorError(f"The app needs a terminal; `inspector {instead}` prints to a pipe.")
    # Textual reads this when it is imported. At its 60, a key waits up to 17 ms for a frame.
    os.environ.setdefault("TEXTUAL_FPS", "200")


def run_app(app: InspectorApp) -> None:
    gc.freeze()  # what is loaded by now stays, so the collector need not look at it
    gc.enable()
    sys.setswitchinterval(0.001)  # so that a busy background thread does not delay a frame
    app.run()
    if app.return_code:
        sys.exit(app.return_code)
