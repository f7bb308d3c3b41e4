"""The keys, taken from the bindings themselves, and how to read the screen."""

from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen

from inspector.documents import Block
from inspector.widgets.text_view import TextView

_READING = """\
The bar is the model's window. Click a segment or its name to filter the list.
╱ is stale, ╳ leaves with the plan, · is free and ░ is the reserve, where the client compacts.
A size with ~ is an estimate. The others come from the provider's own figures.
Unlogged tokens were counted by the provider but are not in the file.
Signal is the share of the context that no finding calls stale or wasted.
Under the timeline, ▼ is a compaction, ↩ a rewind, ✕ a cache miss, ↓ a fall in input, ! a finding.
Nothing here writes to a session. Applying a plan makes a new one."""


class HelpScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q", "dismiss")]

    def __init__(self, groups: Mapping[str, Iterable[BindingType]]) -> None:
        super().__init__()
        self._groups = groups

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield TextView()

    def on_mount(self) -> None:
        text = self.query_one(TextView)
        text.border_title, text.border_subtitle = "Help", "Esc closes"
        text.show(self._blocks())

    def _blocks(self) -> Iterator[Block]:
        for title, bindings in self._groups.items():
            yield Block(title, "heading")
            for binding in (entry for entry in bindings if isinstance(entry, Binding)):
                keys = (
                    self.app.get_key_display(binding.with_key(key))
                    for key in binding.key.split(",")
                )
                yield Block(f"  {' '.join(keys):<9}{binding.tooltip or binding.description}")
            yield Block("")
        yield Block("Reading the screen", "heading")
        yield Block(_READING)
