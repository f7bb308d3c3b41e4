"""A short menu."""

from collections.abc import Sequence
from typing import ClassVar

from msgspec import Struct
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import ModalScreen

from inspector.display import clean_line
from inspector.theme import palette_of
from inspector.widgets.lines import label
from inspector.widgets.row_list import RowList


class Choice(Struct, frozen=True):
    title: str
    effect: str  # or why it cannot be chosen
    value: object = None  # None: it cannot


class ChoiceList(RowList):
    choices: Sequence[Choice] = ()

    def row_text(self, row: int, width: int) -> Text:
        palette, choice = palette_of(self), self.choices[row]
        column = min(width * 3 // 5, max(len(other.title) for other in self.choices) + 2)
        is_open = choice.value is not None
        return Text.assemble(
            label(choice.title, column - 1, "bold" if is_open else palette.muted),
            label(f" {choice.effect}", width - column, palette.good if is_open else palette.muted),
        )


class ChoiceScreen(ModalScreen[object]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "dismiss")]

    def __init__(self, title: str, choices: Sequence[Choice]) -> None:
        super().__init__()
        self.list = ChoiceList()
        self.list.choices = choices
        self.list.border_title = Content(clean_line(title))
        self.list.border_subtitle = "Enter chooses · Esc closes"
        self.list.styles.height = len(choices) + 2

    def compose(self) -> ComposeResult:
        yield self.list

    def on_mount(self) -> None:
        choices = self.list.choices
        self.list.set_count(len(choices))
        self.list.move_to(next((at for at, c in enumerate(choices) if c.value is not None), 0))

    def on_row_list_opened(self) -> None:
        if (value := self.list.choices[self.list.cursor].value) is not None:
            self.dismiss(value)
