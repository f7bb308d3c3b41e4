"""Choosing among the sessions on this machine."""

import asyncio
from datetime import UTC, datetime
from itertools import islice
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer

from inspector.core.clients.base import Overview
from inspector.core.discovery import overviews
from inspector.core.text import duration, plural
from inspector.display import folder_name
from inspector.screens.planning import OpenSession
from inspector.theme import palette_of
from inspector.widgets.lines import label
from inspector.widgets.row_list import RowList

_BATCH = 20


class SessionList(RowList):
    sessions: tuple[Overview, ...] = ()

    def row_text(self, row: int, width: int) -> Text:
        palette, session = palette_of(self), self.sessions[row]
        age = f"{duration(datetime.now(UTC) - session.updated)} ago" if session.updated else ""
        room = min(30, width // 4)
        folder = folder_name(session.folder)
        return Text.assemble(
            (f"{age:>15}  {session.client_name:<12}", palette.muted),
            label(
                folder if len(folder) <= room else f"…{folder[1 - room :]}", room, palette.accent
            ),
            ("  fork " if session.is_unused_fork else "  ", palette.keyword),
            label(session.title or "(no prompt yet)", width - room - 32),
        )


class PickerScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "back", "back")]

    def __init__(self) -> None:
        super().__init__()
        self.rows = SessionList()

    def compose(self) -> ComposeResult:
        yield self.rows
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.rows.border_title, self.rows.empty_text = "Sessions, newest first", "Looking…"
        self._load()

    @work
    async def _load(self) -> None:
        rows, found = self.rows, await asyncio.to_thread(overviews)
        while batch := await asyncio.to_thread(tuple, islice(found, _BATCH)):
            rows.sessions += batch
            rows.set_count(len(rows.sessions))
            rows.border_subtitle = f"{plural(rows.count, 'session')} · Enter opens"
        rows.empty_text = "There are no sessions on this machine."
        rows.refresh()

    def on_row_list_opened(self) -> None:
        self.post_message(OpenSession(self.rows.sessions[self.rows.cursor].source))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "back" or len(self.app.screen_stack) > 2

    def action_back(self) -> None:
        self.app.pop_screen()
