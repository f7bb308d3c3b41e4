"""The board's rows, and the line that names their columns."""

import time
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import lru_cache

from rich.style import Style
from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from inspector.board_table import Table
from inspector.core.board.arranging import Line
from inspector.core.board.rows import Row
from inspector.core.model import Section, Source
from inspector.small_bar import Span
from inspector.theme import Palette, palette_of
from inspector.widgets.lines import strip_of
from inspector.widgets.row_list import RowList

_table = lru_cache(maxsize=2)(Table)


def text_of(spans: Iterable[Span], palette: Palette) -> Text:
    def style(look: Section | str) -> str:
        if isinstance(look, Section):
            return palette.sections[look]
        return "bold" if look == "bold" else str(getattr(palette, look))

    return Text.assemble(*((span.text, style(span.look)) for span in spans))


class BoardList(RowList):
    @dataclass
    class Scrolled(Message):
        """Other rows may be in view."""

    def __init__(self, alerted: Container[Source]) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._alerted = alerted
        self._is_placed = False  # until the user moves the cursor, it stays at the top

    @property
    def row(self) -> Row | None:
        return self.lines[self.cursor].row if self.lines else None

    def in_view(self) -> list[Row]:
        """The cursor's row first."""
        top, height = self.scroll_offset.y, self.scrollable_content_region.height
        lines = (*self.lines[self.cursor : self.cursor + 1], *self.lines[top : top + height])
        return [line.row for line in lines]

    def show(self, lines: list[Line], from_top: bool = False) -> None:
        """The cursor stays on its session, and that at its height on the screen."""
        self._is_placed &= not from_top
        row, top = self.row, self.scroll_offset.y
        is_in_view = 0 <= self.cursor - top < self.scrollable_content_region.height
        if row and self._is_placed:
            places = {line.row.source: place for place, line in enumerate(lines)}
            place = places.get(row.source, places.get(row.parent or row.source, self.cursor))
            top, self.cursor = top and top + place - self.cursor, place
        elif from_top:
            top = self.cursor = 0
        self.lines = lines
        self.set_count(len(lines))
        self.scroll_to(y=top, animate=False, force=True, immediate=True)
        if is_in_view:  # the wheel may have left it behind
            self.reveal_cursor()

    def move_to(self, row: int) -> None:
        self._is_placed = True
        super().move_to(row)

    def table(self) -> Table:
        return _table(
            self.scrollable_content_region.width - 3, "letters" if self.app.no_color else "solid"
        )

    def row_text(self, row: int, width: int) -> Text:
        line = self.lines[row]
        spans = self.table().spans(line, time.time(), line.row.source in self._alerted)
        return text_of([Span(" "), *spans], palette_of(self))

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.post_message(self.Scrolled())

    def on_resize(self) -> None:
        self.post_message(self.Scrolled())


class ColumnLine(Widget):
    @dataclass
    class Chosen(Message):
        order: str

    def __init__(self, rows: BoardList) -> None:
        super().__init__()
        self._rows, self.order = rows, ""

    def render_line(self, y: int) -> Strip:
        line = Text("  ")
        for column, span in self._rows.table().heading(self.order):
            title = text_of([span], palette_of(self))
            title.stylize(Style.from_meta({"order": column.order}))
            line.append_text(title)
        return strip_of(self, line, self.size.width)

    def on_click(self, event: events.Click) -> None:
        if order := event.style.meta.get("order"):
            self.post_message(self.Chosen(order))
