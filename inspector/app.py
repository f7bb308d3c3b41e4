"""The Textual app: themes, the stack of screens, alerts, help and the command palette."""

from collections.abc import Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from time import monotonic
from typing import Any, ClassVar

from rich.text import Text
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen, Screen
from textual.worker import WorkerFailed

from inspector import crash
from inspector.core.errors import InspectorError
from inspector.core.session import Session
from inspector.core.settings import Settings, settings_path
from inspector.display import clean, clean_line
from inspector.keys import Groups, keymap_of, moved, named
from inspector.preferences import Preferences
from inspector.screens.alerting import Alerted, AlertingScreen
from inspector.screens.planning import OpenSession, PlanningScreen
from inspector.screens.session import SessionScreen
from inspector.theme import DARK, LIGHT
from inspector.widgets.row_list import RowList
from inspector.widgets.timeline_pane import TimelinePane

_BOARD = "board"
_ALERT_SHOWN, _BETWEEN_BELLS = 10.0, 2.0  # seconds; a burst of alerts rings once


class InspectorApp(App[None]):
    TITLE = "Context Inspector"
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = named(
        Binding("o", "pick", "sessions", tooltip="Show the board of all sessions"),
        Binding("t", "toggle_dark", "theme", show=False, tooltip="Switch between light and dark"),
        Binding(
            "ctrl+p",
            "command_palette",
            "commands",
            show=False,
            priority=True,
            tooltip="Search all commands",
        ),
        Binding("question_mark", "help", "help", tooltip="Show the keys"),
        Binding("q", "quit", "quit", tooltip="Quit"),
    )

    def __init__(
        self,
        session: Session | None,
        project: Path | None = None,
        window: int | None = None,
        preferences: Preferences | None = None,
        at: int | None = None,
    ) -> None:
        super().__init__()
        self._first, self._project, self._window = session, project, window
        self._preferences, self._at = preferences or Preferences.for_made_up_sessions(), at
        self._rung = -_BETWEEN_BELLS
        settings = self._preferences.settings
        for palette in (DARK, LIGHT):
            self.register_theme(palette.theme())
        self.theme = LIGHT.name if settings.theme == "light" else DARK.name
        self._moved_keys = self.checked_keys(settings)

    @classmethod
    def key_groups(cls, on_board: bool) -> Groups:
        """The keys that are in use together."""
        own: Groups = {
            "Session": SessionScreen.BINDINGS,
            "The plan": PlanningScreen.BINDINGS,
            "Timeline": TimelinePane.BINDINGS,
        }
        if on_board:
            from inspector.screens.board import BoardScreen

            own = {"The board": BoardScreen.BINDINGS}
        return {**own, "Lists": RowList.BINDINGS, "Anywhere": InspectorApp.BINDINGS}

    @classmethod
    def checked_keys(cls, settings: Settings) -> dict[str, str]:
        try:
            screens = map(cls.key_groups, (False, True))
            return keymap_of(settings.keys, screens) if settings.keys else {}
        except ValueError as error:
            raise InspectorError(f"{settings_path()}: {error}.") from None

    def on_mount(self) -> None:
        self.set_keymap(self._moved_keys)
        if self._first:
            self.push_screen(AlertingScreen(self._first, self._preferences, at=self._at))
            self._first = self._project = self._window = None
        else:
            self.call_next(self.action_pick)

    async def on_open_session(self, event: OpenSession) -> None:
        current = self.screen.session if isinstance(self.screen, SessionScreen) else None
        # --project and --window describe one session, and so its forks and subagents too.
        project, window = (
            (current.project, current.window) if current else (self._project, self._window)
        )
        try:
            session = Session(event.source, project, window, self._preferences.settings)
            screen = AlertingScreen(session, self._preferences, event.subagent)
        except InspectorError as error:
            self.notify(clean(str(error)), severity="error", markup=False)
            return
        self._project = self._window = None
        with self.batch_update():
            while event.subagent is None and len(self.screen_stack) > 1:
                await self.pop_screen()
            await self.push_screen(screen)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "pick" or isinstance(self.screen, SessionScreen)

    async def action_pick(self) -> None:
        """Once it has been opened, the board goes on watching behind any session."""
        if not self.is_screen_installed(_BOARD):
            from inspector.screens.board import BoardScreen

            self.install_screen(BoardScreen(self._preferences.settings), _BOARD)
        board = self.get_screen(_BOARD)
        if board not in self.screen_stack:
            await self.push_screen(board)
        while self.screen is not board:
            await self.pop_screen()

    def on_alerted(self, event: Alerted) -> None:
        screens = (screen for screen in self.screen_stack if isinstance(screen, AlertingScreen))
        if event.name and any(screen.session.source == event.source for screen in screens):
            return  # its own screen says so
        alert = event.alert
        self.notify(
            "\n".join(map(clean_line, filter(None, (event.name, alert.message)))),
            title=alert.title,
            severity="warning",
            timeout=_ALERT_SHOWN,
            markup=False,
        )
        if self._preferences.settings.alerts.bell and monotonic() - self._rung >= _BETWEEN_BELLS:
            self._rung = monotonic()
            self.bell()

    def action_toggle_dark(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def action_help(self) -> None:
        from inspector.screens.help import READING_THE_BOARD, HelpScreen

        if self.is_screen_installed(self.screen):
            self.push_screen(HelpScreen(self.key_groups(True), self._moved_keys, READING_THE_BOARD))
        else:
            self.push_screen(HelpScreen(self.key_groups(False), self._moved_keys))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """What the keys can do now, so that each action is declared once."""
        for node in () if isinstance(screen, ModalScreen) else (screen, self):
            declared = (vars(kind).get("BINDINGS", ()) for kind in type(node).__mro__)
            for binding in Binding.make_bindings(chain.from_iterable(declared)):
                action = binding.action.partition("(")[0]
                if (
                    binding.tooltip
                    and action != "command_palette"
                    and node.check_action(action, ())
                ):
                    run = partial(node.run_action, binding.action)
                    if (keys := moved(binding, self._moved_keys).key) != binding.key:
                        binding = binding.with_key(keys.partition(",")[0])
                    yield SystemCommand(
                        binding.tooltip, f"Key: {self.get_key_display(binding)}", run
                    )

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, and those hold session text."""
        error = self._exception
        self._return_code = crash.STATUS
        cause = error.error if isinstance(error, WorkerFailed) else error
        self.panic(Text(crash.crash_report(cause)))
