"""The bar's key, with each section's size."""

from collections.abc import Iterator

from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from inspector.core.model import Section
from inspector.core.text import abbreviate
from inspector.display import SECTION_LETTERS, SECTION_NAMES
from inspector.theme import palette_of
from inspector.view import View
from inspector.widgets.budget_bar import PATTERNS, SectionChosen
from inspector.widgets.lines import strip_of


def swatch(widget: Widget, section: Section) -> tuple[str, str]:
    symbol = SECTION_LETTERS[section] if widget.app.no_color else "■"
    return symbol, palette_of(widget).sections[section]


class Legend(Widget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self._view = view
        self._chosen: Section | None = None

    def show(self, view: View, chosen: Section | None) -> None:
        self._view, self._chosen = view, chosen
        self.refresh(layout=len(self._lines(self.size.width)) != self.size.height)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def render_line(self, y: int) -> Strip:
        lines = self._lines(self.size.width)
        return strip_of(self, lines[y] if y < len(lines) else Text(), self.size.width)

    def _lines(self, width: int) -> list[Text]:
        lines: list[Text] = []
        for entry in self._entries():
            if lines and lines[-1].cell_len + 2 + entry.cell_len <= width:
                lines[-1].append("  ").append_text(entry)
            else:
                lines.append(entry)
        return lines

    def _entries(self) -> Iterator[Text]:
        palette, view = palette_of(self), self._view
        budget, limits = view.snapshot.budget, view.snapshot.context.limits
        for section, name in SECTION_NAMES.items():
            if size := budget.sections[section]:
                look = "bold underline" if section is self._chosen else palette.muted
                entry = Text.assemble(
                    swatch(self, section), " ", (name, look), f" {abbreviate(size)}"
                )
                entry.stylize(Style.from_meta({"section": section.value}))
                yield entry
        sizes = dict.fromkeys(PATTERNS, 0)
        for (_, state), size in view.marked_tokens.items():
            sizes[state] += size
        sizes["free"], sizes["reserve"] = limits.room(budget.total)
        for state, size in sizes.items():
            if size > 0:
                yield Text.assemble(
                    (f"{PATTERNS[state]} {state} ", palette.muted), abbreviate(size)
                )

    def on_click(self, event: events.Click) -> None:
        if name := event.style.meta.get("section"):
            self.post_message(SectionChosen(Section(name)))
