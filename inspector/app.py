"""The Textual app: themes, the stack of screens, help and the command palette."""

from collections.abc import Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

from rich.text import Text
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen, Screen
from textual.worker import WorkerFailed

from inspector import crash
from inspector.core.errors import InspectorError
from inspector.core.session import Session
from inspector.display import clean
from inspector.keys import named
from inspector.preferences import Preferences
from inspector.screens.planning import OpenSession, PlanningScreen
from inspector.screens.session import SessionScreen
from inspector.theme import DARK, LIGHT
from inspector.widgets.row_list import RowList
from inspector.widgets.timeline_pane import TimelinePane


class InspectorApp(App[None]):
    TITLE = "Context Inspector"
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = named(
        Binding("o", "pick", "sessions", tooltip="Open another session"),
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
        self._preferences, self._at = preferences or Preferences(), at
        for palette in (DARK, LIGHT):
            self.register_theme(palette.theme())
        self.theme = DARK.name

    def on_mount(self) -> None:
        if self._first:
            self.push_screen(SessionScreen(self._first, self._preferences, at=self._at))
            self._first = self._project = self._window = None
        else:
            self.action_pick()

    async def on_open_session(self, event: OpenSession) -> None:
        current = self.screen.session if isinstance(self.screen, SessionScreen) else None
        # --project and --window describe one session, and so its forks and subagents too.
        project, window = (
            (current.project, current.window) if current else (self._project, self._window)
        )
        try:
            screen = SessionScreen(
                Session(event.source, project, window), self._preferences, event.subagent
            )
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

    def action_pick(self) -> None:
        from inspector.screens.picker import PickerScreen

        self.push_screen(PickerScreen())

    def action_toggle_dark(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def action_help(self) -> None:
        from inspector.screens.help import HelpScreen

        groups = {
            "Session": SessionScreen.BINDINGS,
            "The plan": PlanningScreen.BINDINGS,
            "Timeline": TimelinePane.BINDINGS,
            "Lists": RowList.BINDINGS,
            "Anywhere": self.BINDINGS,
        }
        self.push_screen(HelpScreen(groups))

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
                    yield SystemCommand(
                        binding.tooltip, f"Key: {self.get_key_display(binding)}", run
                    )

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, and those hold session text."""
        error = self._exception
        self._return_code = crash.STATUS
        cause = error.error if isinstance(error, WorkerFailed) else error
        self.panic(Text(crash.crash_report(cause)))
