"""The items beside the text of the one under the cursor."""

from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content
from textual.message import Message

from inspector.core.errors import InspectorError
from inspector.core.model import Item, Source
from inspector.core.text import plural
from inspector.display import SECTION_NAMES, clean_line
from inspector.documents import context as documents
from inspector.view import View
from inspector.widgets.item_list import UNLOGGED, ItemList
from inspector.widgets.text_view import TextView


class ContextPane(Container):
    @dataclass
    class SubagentChosen(Message):
        source: Source
        name: str

    def __init__(self, view: View) -> None:
        super().__init__(id="context")
        self.items = ItemList(view)
        self.detail = TextView()
        self._titles = "", ""
        self._shown: str | None = None
        self._subagent: Source | None = None

    def compose(self) -> ComposeResult:
        yield self.items
        yield self.detail

    @property
    def item(self) -> Item | None:
        place = self.items.place
        return None if place in (None, UNLOGGED) else self.items.item_at(place or 0)

    def show(self, view: View) -> None:
        self.items.show(view)
        self.on_row_list_moved()

    def on_row_list_moved(self) -> None:
        items, item, place = self.items, self.item, self.items.place
        subject = SECTION_NAMES[items.section] if items.section else "all"
        waiting = f"{items.unseen:,} new · End follows" if items.unseen else ""
        titles = f"{subject}, {items.order}", waiting or plural(items.count, "item")
        if titles != self._titles:  # setting one redraws the whole list
            items.border_title, items.border_subtitle = self._titles = titles
        view, position = items.view, "same" if item and item.id == self._shown else "top"
        if item and place is not None:
            if position == "top":
                self._subagent = self._find_subagent(item)
            size, measured = view.snapshot.budget.sizes[place], view.snapshot.budget.measured[place]
            blocks = documents.about_item(view, item, size, measured, self._subagent is not None)
        else:
            blocks = [] if place is None else documents.about_unlogged(view)
        self._shown = item.id if item else None
        self.detail.border_title = Content(
            clean_line(item.label) if item else "Unlogged" * bool(blocks)
        )
        self.detail.border_subtitle = self._shown or ""
        self.detail.show(blocks, position)

    def on_row_list_opened(self) -> None:
        if (item := self.item) and (source := self._find_subagent(item)):
            self.post_message(self.SubagentChosen(source, item.label))
        else:
            self.detail.focus()

    def _find_subagent(self, item: Item) -> Source | None:
        conversation = self.items.view.snapshot.context.conversation
        try:
            return conversation.subagent(item.call_id) if item.call_id else None
        except InspectorError:  # the file is gone, which the headline says
            return None
