"""Long text, wrapped, and highlighted only where it is looked at."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from rich.cells import chop_cells
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from inspector.display import clean
from inspector.documents import Block
from inspector.highlight import highlight
from inspector.theme import Palette, palette_of
from inspector.widgets.lines import strip_of

_CHUNK = 100  # lines that are highlighted together


def wrap(line: str, width: int) -> Iterator[tuple[int, int]]:
    """The start and end of each row. It breaks after a space where there is one near the edge."""
    start, is_plain = 0, line.isascii()
    while True:
        # A wide character takes two cells and a combining one none.
        fitting = (
            width
            if is_plain
            else len((chop_cells(line[start : start + 2 * width], width) or [""])[0])
        )
        end = start + max(1, fitting)
        if end >= len(line):
            yield start, len(line)
            return
        end = line.rfind(" ", (start + end) // 2, end) + 1 or end
        yield start, end
        start = end


class TextView(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("k", "scroll_up", show=False),
        Binding("j", "scroll_down", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self._lines: list[list[str]] = []
        self._rows: list[tuple[int, int, int, int]] = []  # block, line, start, end
        self._width = 0
        self._at_end = False
        self._highlighted: dict[tuple[int, int, Palette], list[Text]] = {}

    def show(self, blocks: Iterable[Block], position: str = "top") -> None:
        """`position` is "top", "end" or "same"."""
        blocks = list(blocks)
        if blocks != self.blocks:
            self.blocks, self._highlighted = blocks, {}
            self._lines = [clean(block.text).split("\n") for block in blocks]
            self._lay_out()
        self._at_end = position == "end"
        if position != "same":
            self.scroll_to(
                y=len(self._rows) if self._at_end else 0, animate=False, force=True, immediate=True
            )

    def on_resize(self) -> None:
        if self._text_width() != self._width:
            self._lay_out()
            if self._at_end:
                self.scroll_end(animate=False)

    def _text_width(self) -> int:
        return self.scrollable_content_region.width

    def _lay_out(self) -> None:
        width = self._width = self._text_width()
        self._rows = [
            (block, number, *span)
            for block, lines in enumerate(self._lines if width > 1 else ())
            for number, line in enumerate(lines)
            for span in wrap(line, width)
        ]
        self.virtual_size = Size(0, len(self._rows))
        self.refresh()

    def render_line(self, y: int) -> Strip:
        row = y + self.scroll_offset.y
        if row >= len(self._rows):
            return Strip.blank(self._text_width(), self.visual_style.rich_style)
        block, number, start, end = self._rows[row]
        chunk, place = divmod(number, _CHUNK)
        key = block, chunk, palette_of(self)
        if key not in self._highlighted:
            lines = self._lines[block][chunk * _CHUNK : (chunk + 1) * _CHUNK]
            self._highlighted[key] = highlight(lines, self.blocks[block], key[2])
        line = self._highlighted[key][place]
        return strip_of(
            self, line if end - start == len(line) else line[start:end], self._text_width()
        )
