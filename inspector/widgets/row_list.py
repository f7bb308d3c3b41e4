"""A list with a cursor, drawn with the line API: its cost does not depend on its length."""

from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from inspector.keys import named
from inspector.theme import palette_of
from inspector.widgets.lines import strip_of


class RowList(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = named(
        Binding("up,k", "move(-1)", "Previous row", show=False),
        Binding("down,j", "move(1)", "Next row", show=False),
        Binding("pageup", "page(-1)", "Page up", show=False),
        Binding("pagedown", "page(1)", "Page down", show=False),
        Binding("home,g", "first", "First row", show=False),
        Binding("end,G", "last", "Last row, and follow", show=False),
        Binding("enter", "open", "Go to what the row names, or open a subagent", show=False),
    )

    @dataclass
    class Moved(Message):
        pass

    @dataclass
    class Opened(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.cursor = 0
        self.count = 0
        self.empty_text = ""

    def row_text(self, row: int, width: int) -> Text:
        raise NotImplementedError

    def set_count(self, count: int) -> None:
        self.count, self.cursor = count, max(0, min(self.cursor, count - 1))
        self.virtual_size = Size(0, count)
        self.refresh()

    def move_to(self, row: int) -> None:
        before, self.cursor = self.cursor, max(0, min(row, self.count - 1))
        self.reveal_cursor()
        self.refresh_line(before)
        self.refresh_line(self.cursor)
        self.post_message(self.Moved())

    def reveal_cursor(self) -> None:
        if height := self.scrollable_content_region.height:
            top = min(max(round(self.scroll_y), self.cursor - height + 1), self.cursor)
            self.scroll_to(y=top, animate=False, force=True, immediate=True)

    def render_line(self, y: int) -> Strip:
        row, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        palette = palette_of(self)
        if row >= self.count:
            return strip_of(
                self, Text(f" {self.empty_text}" if not row else "", palette.muted), width
            )
        line = Text.assemble(
            ("▶" if row == self.cursor else " ", palette.accent), self.row_text(row, width - 1)
        )
        if row == self.cursor:
            line.style = "reverse" if self.app.no_color else f"on {palette.cursor}"
        return strip_of(self, line, width)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and offset.y + self.scroll_offset.y < self.count:
            self.move_to(offset.y + self.scroll_offset.y)
            if event.chain == 2:
                self.action_open()

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_page(self, step: int) -> None:
        self.move_to(self.cursor + step * max(1, self.scrollable_content_region.height - 1))

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(self.count - 1)

    def action_open(self) -> None:
        if self.count:
            self.post_message(self.Opened())
