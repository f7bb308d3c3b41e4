"""A column for each call, stacked by section, over a line of marks and one of numbers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from inspector.core.history.timeline import Point
from inspector.core.model import Section
from inspector.core.text import abbreviate
from inspector.core.tokens.ledger import spread
from inspector.display import SECTION_LETTERS, SECTION_NAMES
from inspector.theme import Palette, palette_of
from inspector.widgets.lines import strip_of

type Mark = tuple[int, str, str]  # its rank, its sign and its colour
type Cell = tuple[Section, Section | None, int]  # below, above, and the eighths of the first

RISING = " ▁▂▃▄▅▆▇█"
_MARGIN = 6
_WIDEST_COLUMN = 6


@dataclass
class CallChosen(Message):
    number: int | None  # None: the present
    item: str | None = None  # to be shown as of then


class CallChart(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.at: int | None = None
        self.base: int | None = None
        self._points: Sequence[Point] = ()
        self._marks: Mapping[int, Mark] = {}
        self._columns: list[range] = []  # the calls behind each cell, from 0
        self._cells: list[list[Cell]] = []
        self._top = 0

    def show(self, points: Sequence[Point], marks: Mapping[int, Mark]) -> None:
        self._points, self._marks = points, marks
        self.on_resize()

    def on_resize(self) -> None:
        count, height = len(self._points), max(1, self.size.height - 2)
        width = min(max(1, self.size.width - _MARGIN), count * _WIDEST_COLUMN)
        starts = [x * count // width for x in range(width)]
        self._columns = [
            range(start, max(start + 1, end))
            for start, end in zip(starts, [*starts[1:], count], strict=False)
        ]
        self._top = max((point.tokens for point in self._points), default=0)
        self._cells = [
            self._stack(self._points[self._tallest(column)], height) for column in self._columns
        ]
        self.refresh()

    def _tallest(self, column: range) -> int:
        return max(column, key=lambda place: self._points[place].tokens)

    def _stack(self, point: Point, height: int) -> list[Cell]:
        """From the bottom. A cell has two colours, which go to the two that fill most of it."""
        sections = point.sections or {Section.UNLOGGED: point.tokens}
        filled = max(1, round(point.tokens * height * 8 / max(1, self._top)))
        shares = spread(filled, [sections.get(section, 0) for section in SECTION_NAMES])
        owners = [name for name, n in zip(SECTION_NAMES, shares, strict=True) for _ in range(n)]
        cells: list[Cell] = []
        for inside in (owners[start : start + 8] for start in range(0, filled, 8)):
            largest = [section for section, _ in Counter(inside).most_common(2)]
            if len(inside) < 8:
                cells.append((largest[0], None, len(inside)))
            else:
                low, high = min(largest, key=inside.index), max(largest, key=inside.index)
                cells.append((low, high, inside.index(high) or 8))
        return cells

    def render_line(self, y: int) -> Strip:
        palette, (width, height) = palette_of(self), self.size
        if y >= height - 2:
            line = self._mark_line(palette) if y == height - 2 else self._number_line(palette)
            return strip_of(self, Text.assemble(" " * _MARGIN, line), width)
        scale = abbreviate(self._top) if y == 0 and self._top else "0" * (y == height - 3)
        segments = [Segment(f"{scale:>{_MARGIN - 1}} ", Style(color=palette.muted))]
        for column, cells in zip(self._columns, self._cells, strict=True):
            cell = cells[height - 3 - y] if height - 3 - y < len(cells) else None
            segments.append(self._segment(cell, (self.at or 0) - 1 in column, palette))
        strip = Strip(segments).apply_style(self.rich_style).simplify()
        return strip.adjust_cell_length(width, self.rich_style)

    def _segment(self, cell: Cell | None, is_chosen: bool, palette: Palette) -> Segment:
        low, high, eighths = cell or (None, None, 0)
        if self.app.no_color:
            section = low if eighths >= 4 else high
            return Segment(SECTION_LETTERS[section] if section else " ", Style(reverse=is_chosen))
        empty = palette.faint if is_chosen else palette.background
        ink, paper = (palette.sections[section] if section else empty for section in (low, high))
        return Segment(" " if low == high else RISING[eighths], Style(color=ink, bgcolor=paper))

    def _mark_line(self, palette: Palette) -> Text:
        line, before = Text(), None
        for column in self._columns:
            marks = [self._marks[at + 1] for at in column if at + 1 in self._marks]
            _, sign, colour = min(marks) if marks and column != before else (0, "─", "faint")
            line.append(sign, getattr(palette, colour))
            before = column
        if ending := self._marks.get(len(self._points) + 1):  # after the last call
            line = line[: max(0, self.size.width - _MARGIN - 1)]
            line.append(ending[1], getattr(palette, ending[2]))
        return line

    def _number_line(self, palette: Palette) -> Text:
        count, width = len(self._points), max(len(self._columns), 12)
        line = Text(f"1{f'{count:,}':>{width - 1}}" if count else "", palette.muted)
        for number, name, colour in (
            (self.base, "base", palette.keyword),
            (self.at, "call", palette.accent),
        ):
            places = [x for x, column in enumerate(self._columns) if (number or 0) - 1 in column]
            if places:
                x, words = places[len(places) // 2], f"{name} {number:,}"
                fits = x + len(words) + 3 <= width or x <= len(words) + 1
                text = f"▲ {words} " if fits else f" {words} ▲"
                start = x if fits else x - len(text) + 1
                line = Text.assemble(
                    line[:start], (text, f"bold {colour}"), line[start + len(text) :]
                )
        return line

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and 0 <= offset.x - _MARGIN < len(self._columns):
            self.post_message(CallChosen(self._tallest(self._columns[offset.x - _MARGIN]) + 1))
