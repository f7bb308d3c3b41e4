"""The sandbox's settings, in two columns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from msgspec import Struct
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from inspector.learn.prose import Prose
from inspector.learn.wording import say
from inspector.theme import palette_of
from inspector.widgets.lines import label

_NAME_WIDTH = 13


class Knob(Struct):
    name: str
    values: Sequence[Any]
    value: Any
    show: Callable[[Any], str] = str
    is_locked: bool = False

    def turn(self, step: int) -> None:
        place = self.values.index(self.value) + step
        if 0 <= place < len(self.values) and not self.is_locked:
            self.value = self.values[place]


class KnobBoard(Prose, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k,shift+tab", "move(-1)"),
        Binding("down,j,tab", "move(1)"),
        Binding("left,h", "turn(-1)"),
        Binding("right,l", "turn(1)"),
    ]

    @dataclass
    class Turned(Message):
        knob: Knob

    def __init__(self, knobs: Sequence[Knob]) -> None:
        super().__init__()
        self.knobs, self.cursor, self.language = knobs, 0, "en"

    def lines(self, width: int) -> Iterator[Text]:
        rows, left = len(self.knobs) // 2, width * 11 // 20
        for row in range(rows):
            yield Text.assemble(self._cell(row, left), self._cell(row + rows, width - left))

    def _cell(self, place: int, width: int) -> Text:
        palette, knob, is_chosen = palette_of(self), self.knobs[place], place == self.cursor
        value = say("as_recorded", self.language) if knob.is_locked else knob.show(knob.value)
        shown = Text(value)
        room = min(max(shown.cell_len, 11), width - _NAME_WIDTH - 7)

        def arrow(sign: str, step: int) -> Text:
            is_open = knob.value != knob.values[-1 if step > 0 else 0] and not knob.is_locked
            colour = palette.accent if is_open and is_chosen else palette.faint
            return Text.assemble((sign, Style(color=colour, meta={"knob": place, "step": step})))

        cell = Text.assemble(
            ("▶ " if is_chosen else "  ", palette.accent),
            label(say(f"knob_{knob.name}", self.language), _NAME_WIDTH, palette.muted),
            arrow("‹ ", -1),
            label(value, room, palette.muted if knob.is_locked else "bold"),
            arrow(" ›", 1),
        )
        cell.truncate(width, pad=True)
        cell.stylize_before(
            Style(bgcolor=palette.cursor if is_chosen else None, meta={"knob": place})
        )
        return cell

    def action_move(self, step: int) -> None:
        self.cursor = (self.cursor + step) % len(self.knobs)
        self.refresh()

    def action_turn(self, step: int) -> None:
        knob = self.knobs[self.cursor]
        before = knob.value
        knob.turn(step)
        if knob.value != before:
            self.post_message(self.Turned(knob))

    def on_click(self, event: events.Click) -> None:
        if "knob" in (meta := event.style.meta):
            self.cursor = meta["knob"]
            self.action_turn(meta.get("step", 0))
            self.refresh()
