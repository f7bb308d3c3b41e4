"""A row of tabs on one line."""

from dataclasses import dataclass

from rich.style import Style
from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from inspector.theme import palette_of
from inspector.widgets.lines import strip_of


class TabLine(Widget):
    @dataclass
    class Chosen(Message):
        tab: str

    def __init__(self, titles: dict[str, str], id: str | None = None) -> None:
        super().__init__(id=id)
        self.titles = titles
        self.active = next(iter(titles))

    def render_line(self, y: int) -> Strip:
        palette, line = palette_of(self), Text()
        for tab, title in self.titles.items():
            look = f"bold reverse {palette.accent}" if tab == self.active else palette.muted
            line.append(f" {title} ", Style.parse(look) + Style.from_meta({"tab": tab})).append(" ")
        return strip_of(self, line, self.size.width)

    def on_click(self, event: events.Click) -> None:
        if tab := event.style.meta.get("tab"):
            self.post_message(self.Chosen(tab))
