"""The window as a stacked bar. With a plan, the upper row is now and the lower is after it."""

from collections.abc import Mapping
from dataclasses import dataclass

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.color import Color
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from inspector.core.model import Section
from inspector.display import EIGHTHS, SECTION_LETTERS, SECTION_NAMES
from inspector.theme import Palette, palette_of
from inspector.view import View
from inspector.widgets.bar_cells import Cell, Run, cells_of

PATTERNS = {"stale": "╱", "leaving": "╳", "free": "·", "reserve": "░"}
COMPACTION_MARK = "▏"

_CAPTIONS = ("now   ", "after ")


@dataclass
class SectionChosen(Message):
    section: Section | None


class BudgetBar(Widget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self.view = view
        self.chosen: Section | None = None
        self.is_zoomed = False

    def cells(self, row: int) -> list[Cell]:
        view, width = self.view, self.size.width
        sections, marked = view.snapshot.budget.sections, view.marked_tokens
        if view.outcome:
            width -= len(_CAPTIONS[0])
            if row:
                sections = view.outcome.after.budget.sections
                marked = {key: size for key, size in marked.items() if key[1] == "stale"}
        return cells_of(self._runs(sections, marked), width)

    def _runs(
        self, sections: Mapping[Section, int], marked: Mapping[tuple[Section, str], int]
    ) -> list[Run]:
        runs = []
        for section in SECTION_NAMES:
            parts = [
                Run(marked.get((section, state), 0), section, state)
                for state in ("stale", "leaving")
            ]
            runs += [Run(sections[section] - sum(part.tokens for part in parts), section), *parts]
        limits, used = self.view.snapshot.context.limits, sum(sections.values())
        if self.is_zoomed or not limits.window:
            return [*runs, Run(self.view.snapshot.budget.total - used, state="free")]
        free, reserve = limits.room(used)
        return [*runs, Run(free, state="free"), Run(reserve, state="reserve")]

    def render_line(self, y: int) -> Strip:
        palette, segments = palette_of(self), []
        if self.view.outcome:
            segments.append(Segment(_CAPTIONS[min(y, 1)], Style(color=palette.muted)))
        is_marked = False
        for cell in self.cells(y):
            if cell.left.state == "reserve" and not is_marked:
                is_marked = True
                style = Style(color=palette.warning, bgcolor=palette.track)
                segments.append(Segment("|" if self.app.no_color else COMPACTION_MARK, style))
            else:
                segments.append(self._segment(cell, palette))
        return (
            Strip(segments)
            .apply_style(self.rich_style)
            .simplify()
            .adjust_cell_length(self.size.width, self.rich_style)
        )

    def _segment(self, cell: Cell, palette: Palette) -> Segment:
        run = cell.left
        if self.app.no_color:
            run = min(cell.left, cell.right, key=lambda part: part.tokens)
            letter = SECTION_LETTERS[run.section] if run.section else " "
            return Segment(PATTERNS.get(run.state, letter), Style(reverse=run.section is not None))
        left, right = self._colour(cell.left, palette), self._colour(cell.right, palette)
        if left != right:
            return Segment(EIGHTHS[cell.eighths], Style(color=left, bgcolor=right))
        ink = (
            palette.sections[run.section]
            if run.state == "leaving" and run.section
            else palette.background
        )
        return Segment(
            PATTERNS.get(run.state, " "),
            Style(color=ink if run.section else palette.faint, bgcolor=left),
        )

    def _colour(self, run: Run, palette: Palette) -> str:
        if run.section is None:
            return palette.track
        fade = {"stale": 0.25, "leaving": 0.7}.get(run.state, 0.0)
        if self.chosen not in (None, run.section):
            fade = max(fade + 0.1, 0.7)
        return (
            Color.parse(palette.sections[run.section])
            .blend(Color.parse(palette.background), fade)
            .hex
        )

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            cells = self.cells(offset.y)
            place = offset.x - (self.size.width - len(cells))
            if 0 <= place < len(cells):
                run = min(cells[place].left, cells[place].right, key=lambda part: part.tokens)
                self.post_message(SectionChosen(run.section))
