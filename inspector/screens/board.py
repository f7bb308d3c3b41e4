"""Every session on this machine, live."""

import time
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.screen import Screen
from textual.timer import Timer
from textual.widgets import Footer, Input

from inspector.board_table import project_name
from inspector.core.alerts import Alert
from inspector.core.board import ORDERS
from inspector.core.board.arranging import arranged
from inspector.core.board.live import Board
from inspector.core.board.rows import Row
from inspector.core.model import Source
from inspector.core.settings import Settings
from inspector.core.text import one_line
from inspector.display import clean_line
from inspector.keys import named
from inspector.screens.alerting import Alerted
from inspector.screens.planning import OpenSession
from inspector.widgets.board_list import BoardList, ColumnLine
from inspector.widgets.board_summary import BoardDetail, BoardHeadline

_SOON, _IN_A_WHILE = 0.25, 2.0  # seconds between redraws, for a row in view and for any other
_AGEING = 20.0
_ALERTS_KEPT = 2  # for each session


class _Changed(Message, bubble=False):
    pass


@dataclass
class _Found(Message, bubble=False):
    row: Row
    alert: Alert


class BoardScreen(Screen[None]):
    AUTO_FOCUS = "BoardList"
    BINDINGS: ClassVar[list[BindingType]] = named(
        Binding(
            "slash,f",
            "search",
            "filter",
            key_display="/",
            tooltip="Filter by project, prompt, agent or id",
        ),
        Binding("s", "sort", "sort", tooltip="Sort by the next column"),
        Binding("w", "only_working", "working", tooltip="Show only those at work, or all"),
        Binding("space", "fold", "subagents", tooltip="Show all its subagents, or none"),
        Binding("escape", "back", "back", tooltip="Drop the filter, or go back to the session"),
    )

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.board = Board(settings, self._note_change, self._note_alert)
        self._alerts: dict[Source, tuple[Alert, ...]] = {}  # until the session is opened
        self._unfolded: dict[Source, bool] = {}
        self._only_working = False
        self._noted: set[bool] = set()  # of each change not yet drawn, whether it is in view
        self._redraw: Timer | None = None
        self._opened: Source | None = None
        self._drawn, self._titles = 0.0, ("", "")
        self.rows = BoardList(self._alerts)
        self.columns = ColumnLine(self.rows)
        self.headline, self.detail = BoardHeadline(), BoardDetail()
        self.table = Vertical(self.columns, self.rows, id="table")
        self.filter = Input(placeholder="Words of a project, a prompt or an agent", compact=True)
        self.columns.order = next(iter(ORDERS))

    def compose(self) -> ComposeResult:
        self.filter.display = False
        yield from (self.headline, self.filter, self.table, self.detail)
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.rows.empty_text = "Looking…"
        self.call_after_refresh(self.board.start)
        self.set_interval(_AGEING, self._show)

    def on_unmount(self) -> None:
        self.board.stop()

    def on_screen_suspend(self) -> None:
        self.board.set_shown(False)

    def on_screen_resume(self) -> None:
        self.board.set_shown(True)
        if self._opened:  # a finding may have been dismissed there
            self._alerts.pop(self._opened, None)
            self.board.check_again(self._opened, at_once=True)
            self._opened = None
        self._show()

    def _note_change(self, is_in_view: bool) -> None:
        """From the board's threads. A burst of changes is one message."""
        if not self._noted & {True, is_in_view}:
            self._noted.add(is_in_view)
            self.post_message(_Changed())

    def _note_alert(self, row: Row, alert: Alert) -> None:
        self.post_message(_Found(row, alert))

    @on(_Changed)
    def _show_soon(self) -> None:
        if self._redraw:
            self._redraw.stop()
        pause = _SOON if True in self._noted else _IN_A_WHILE
        self._redraw = self.set_timer(max(0.01, self._drawn + pause - time.monotonic()), self._show)

    @on(_Found)
    def _take_alert(self, event: _Found) -> None:
        row = event.row
        self._alerts[row.source] = (*self._alerts.get(row.source, ()), event.alert)[-_ALERTS_KEPT:]
        name = f"{project_name(row)} · {one_line(row.title, 40)}"
        self.app.post_message(Alerted(event.alert, row.source, name))
        self._show()

    def _show(self, from_top: bool = False) -> None:
        self._noted.clear()
        if not (self.board.is_listed and self.is_current):
            return
        self._drawn = time.monotonic()
        rows, order, wanted = self.board.rows(), self.columns.order, self.filter.value.strip()
        lines = arranged(rows, time.time(), order, wanted, self._only_working, self._unfolded)
        self.rows.empty_text = (
            "No session matches." if rows else "No sessions yet. They appear here as they begin."
        )
        self.rows.show(lines, from_top)
        self.headline.show(rows)
        which = "Working sessions" if self._only_working else "All sessions"
        which += f" that match “{clean_line(wanted)}”" if wanted else ""
        count = sum(line.row.parent is None for line in lines)
        title, subtitle = f"{which} · {ORDERS[order]}", f"{count:,} shown · Enter opens"
        if (title, subtitle) != self._titles:
            self._titles = title, subtitle
            self.table.border_title, self.table.border_subtitle = Text(title), subtitle
        self.columns.refresh()
        self._look()

    @on(BoardList.Scrolled)
    def _look(self) -> None:
        row = self.rows.row
        self.board.look_at(seen.source for seen in self.rows.in_view())
        self.detail.show(row, self._alerts.get(row.source, ()) if row else ())

    def on_row_list_moved(self) -> None:
        self._look()
        if row := self.rows.row:
            self.board.check_again(row.source)

    def on_row_list_opened(self) -> None:
        if row := self.rows.row:
            self._opened = row.source
            name = (one_line(row.title, 40) or row.listing.id) if row.parent else None
            self.post_message(OpenSession(row.source, name))

    def on_column_line_chosen(self, event: ColumnLine.Chosen) -> None:
        self.columns.order = event.order
        self._show(from_top=True)

    def on_input_changed(self) -> None:
        self._show(from_top=True)

    def on_input_submitted(self) -> None:
        self.filter.display = bool(self.filter.value.strip())
        self.rows.focus()

    def key_down(self) -> None:
        if self.filter.has_focus:
            self.on_input_submitted()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_filtered = self.filter.display or self._only_working
        return action != "back" or is_filtered or len(self.app.screen_stack) > 2

    def action_search(self) -> None:
        self.filter.display = True
        self.filter.focus()
        self.refresh_bindings()

    def action_sort(self) -> None:
        orders = list(ORDERS)
        self.columns.order = orders[(orders.index(self.columns.order) + 1) % len(orders)]
        self._show(from_top=True)

    def action_only_working(self) -> None:
        self._only_working = not self._only_working
        self._show(from_top=True)
        self.refresh_bindings()

    def action_fold(self) -> None:
        if row := self.rows.row:
            parent = row.parent or row.source
            line = next(line for line in self.rows.lines if line.row.source == parent)
            self._unfolded[parent] = line.hidden > 0
            self.rows.move_to(self.rows.cursor)
            self._show()

    def action_back(self) -> None:
        if self.filter.display or self._only_working:
            self.filter.value, self.filter.display, self._only_working = "", False, False
            self.rows.focus()
            self._show()
            self.refresh_bindings()
        else:
            self.app.pop_screen()
