"""Two curves as areas, one over the other, to an eighth of a cell."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual.color import Color
from textual.strip import Strip
from textual.widget import Widget

from inspector.theme import palette_of
from inspector.widgets.call_chart import RISING
from inspector.widgets.lines import apart, strip_of

_MARGIN = 7
_HEADROOM = 1.25  # times the limit; what lies above is cut off
_PLAIN = {"both": "█", "saved": "░", "over": "░", "extra": "▒"}  # without colour


def columns_of(values: Sequence[float], width: int) -> list[float]:
    """Where a column stands for several calls, it shows the largest."""
    starts = [x * len(values) // width for x in range(width + 1)]
    return [max(values[starts[x] : max(starts[x] + 1, starts[x + 1])]) for x in range(width)]


class CurveChart(Widget):
    def __init__(self, scale: Callable[[float], str]) -> None:
        super().__init__()
        self._scale = scale
        self.show("", (), ())

    def show(
        self, title: str, baseline: Sequence[float], managed: Sequence[float], limit: int = 0
    ) -> None:
        self._title, self.baseline, self.managed, self._limit = title, baseline, managed, limit
        self.on_resize()

    def on_resize(self) -> None:
        width = max(1, self.size.width - _MARGIN)
        curves = (columns_of(c, width) if c else [] for c in (self.baseline, self.managed))
        self._columns = list(zip(*curves, strict=True))
        highest = max(map(max, self._columns), default=0)
        self._top = min(highest, self._limit * _HEADROOM) if self._limit else highest
        self.refresh()

    def render_line(self, y: int) -> Strip:
        palette, (width, height) = palette_of(self), self.size
        rows, line = height - 2, Text(" " * _MARGIN)
        if y == 0:
            line.append(self._title, "bold")
        elif self._top and y == height - 1:
            ends = Text("1", palette.muted), Text(f"{len(self.managed):,}", palette.muted)
            line.append_text(apart(*ends, width - _MARGIN))
        elif self._top:
            row = rows - y  # from the bottom
            limit = self._limit * rows / self._top
            has_limit = 0 < limit <= rows and row == min(rows - 1, int(limit))
            value = self._limit if has_limit else self._top if row == rows - 1 else None
            mark = self._scale(value) if value else "0" * (row == 0)
            line = Text.assemble(
                (f"{mark:>{_MARGIN - 1}} ", palette.warning if has_limit else palette.muted)
            )
            for column in self._columns:
                line.append(*self._cell(column, row, rows, has_limit))
        return strip_of(self, line, width)

    def _cell(
        self, column: tuple[float, float], row: int, rows: int, has_limit: bool
    ) -> tuple[str, str]:
        baseline, managed = column
        low, high = (
            max(0, min(8, max(1, round(value * rows * 8 / self._top)) - row * 8))
            for value in sorted(column)
        )
        between = "extra" if managed > baseline else "saved"
        if between == "saved" and 0 < self._limit < baseline:
            between = "over"
        if self.app.no_color:
            part = "both" if low >= 4 else between if high >= 4 else ""
            return _PLAIN.get(part, "╌" if has_limit else " "), ""
        palette, colours = palette_of(self), colours_of(self)
        front = colours["both"] if not 0 < self._limit < managed else palette.danger
        if low:
            back = colours[between] if high - low > (8 - low) / 2 else palette.background
            return (" ", f"on {front}") if low == 8 else (RISING[low], f"{front} on {back}")
        if high in (0, 8):
            back = colours[between] if high else palette.background
            return "╌" if has_limit else " ", f"{palette.warning} on {back}"
        return RISING[high], colours[between]


def colours_of(widget: Widget) -> dict[str, str]:
    palette = palette_of(widget)
    over = Color.parse(palette.danger).blend(Color.parse(palette.background), 0.7).hex
    return {"both": palette.good, "saved": palette.faint, "over": over, "extra": palette.warning}
