"""The keys, taken from the bindings themselves, and how to read the screen."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen

from inspector.documents import Block
from inspector.keys import Groups, bindings_in, moved
from inspector.widgets.text_view import TextView

_READING = """\
The bar is the model's window. Click a segment or its name to filter the list.
╱ is stale, ╳ leaves with the plan, · is free and ░ is the reserve, where the client compacts.
A size with ~ is an estimate. The others come from the provider's own figures.
Unlogged tokens were counted by the provider but are not in the file.
Signal is the share of the context that no finding calls stale or wasted.
Under the timeline, ▼ is a compaction, ↩ a rewind, ✕ a cache miss, ↓ a fall in input, ! a finding.
Nothing here writes to a session. Applying a plan makes a new one."""
READING_THE_BOARD = """\
● is working: its last record is a prompt, a tool call or a result, less than ten minutes old.
The bar is the model's window: the sections, what is free, and the reserve where it compacts.
/call is the mean growth of recent calls, and left is how many of those fit before a compaction.
The last column counts the findings; ! means that one is serious.
▲ marks a session with an alert, until you open it. +3 counts subagents that are folded away.
Click a column's name to sort by it."""


class HelpScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q", "dismiss")]

    def __init__(
        self, groups: Groups, keymap: Mapping[str, str] | None = None, reading: str = _READING
    ) -> None:
        super().__init__()
        self._groups, self._keymap, self._reading = groups, keymap or {}, reading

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
            for binding in (moved(entry, self._keymap) for entry in bindings_in(bindings)):
                keys = (
                    self.app.get_key_display(binding.with_key(key))
                    for key in binding.key.split(",")
                )
                yield Block(f"  {' '.join(keys):<8} {binding.tooltip or binding.description}")
            yield Block("")
        yield Block("Reading the screen", "heading")
        yield Block(self._reading)
