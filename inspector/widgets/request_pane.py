"""The next request: readable, raw, or as a change from another."""

import asyncio

from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Input

from inspector.core.model import Item, Kind, Section
from inspector.core.wire.request import difference
from inspector.documents import Block
from inspector.documents import context as documents
from inspector.view import View
from inspector.widgets.tab_line import TabLine
from inspector.widgets.text_view import TextView

MODES = {
    "readable": "Readable",
    "raw": "JSON",
    "last": "Since last request",
    "plan": "Changes by plan",
}

_TYPING_PAUSE = 0.05


class RequestPane(Vertical):
    def __init__(self, view: View) -> None:
        super().__init__(id="request")
        self.modes = TabLine(MODES)
        self.text = TextView()
        self.draft = Input(
            placeholder="Press m to type the message that you would send next", compact=True
        )
        self._view = view

    def compose(self) -> ComposeResult:
        yield self.modes
        yield self.text
        yield self.draft

    def show(self, view: View) -> None:
        self._view = view
        self._rebuild(to_end=self.text.scroll_y >= self.text.max_scroll_y)

    def next_mode(self) -> None:
        modes = list(MODES)
        self.choose(modes[(modes.index(self.modes.active) + 1) % len(modes)])

    def choose(self, mode: str) -> None:
        self.modes.active = mode
        self.modes.refresh()
        self._rebuild(to_end=True)

    def on_tab_line_chosen(self, event: TabLine.Chosen) -> None:
        event.stop()
        self.choose(event.tab)

    def on_input_changed(self) -> None:
        self._rebuild(to_end=True)

    def on_input_submitted(self) -> None:
        self.text.focus()

    @work(exclusive=True)
    async def _rebuild(self, to_end: bool) -> None:
        await asyncio.sleep(_TYPING_PAUSE)
        view, mode, draft = self._view, self.modes.active, self.draft.value or None
        draft = None if view.at else draft
        title, blocks = await asyncio.to_thread(_describe, view, mode, draft)
        self.text.border_title = title
        self.text.show(blocks, "end" if to_end else "same")


def _describe(view: View, mode: str, draft: str | None) -> tuple[str, list[Block]]:
    snapshot = view.outcome.after if view.outcome else view.snapshot
    unedited = view.snapshot.context.conversation
    request = snapshot.context.conversation.next_request(draft)
    name = "Next request, after the plan" if view.outcome else "Next request"
    name = f"The request of call {view.at}" if view.at else name
    title = f"{name}: {snapshot.budget.total:,} tokens"
    if draft:
        size = snapshot.estimate(Item("draft", Kind.PROMPT, Section.USER, "", draft))
        title += f" + about {size:,}"
    if mode in ("readable", "raw"):
        body = list(documents.readable(request) if mode == "readable" else documents.raw(request))
    elif mode == "plan" and not view.outcome:
        body = [Block("There is no plan yet. Press e on an item, or c to compact.\n", "muted")]
    elif other := unedited.last_request() if mode == "last" else unedited.next_request(draft):
        body = [Block(f"{difference(other, request) or 'They are the same.'}\n", "diff")]
    elif view.at:
        body = [Block("To compare two calls, press b on one in the timeline.\n", "muted")]
    else:
        body = [Block("No request has been made in this context yet.\n", "muted")]
    return title, [*body, *documents.caveats(request)]
