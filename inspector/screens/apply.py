"""Agreeing to a plan, and what to do with the fork."""

import asyncio
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Footer

from inspector.core.editing.fork import Fork, write_fork
from inspector.core.editing.outcome import Outcome
from inspector.core.errors import InspectorError
from inspector.core.text import one_line, plural
from inspector.display import clean
from inspector.documents import Block
from inspector.widgets.plan_line import cache_cost
from inspector.widgets.text_view import TextView

_LISTED = 8


class ApplyScreen(ModalScreen[Path | None]):
    """Its result is a fork that the user wants to open."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "write", "write the fork"),
        Binding("c", "copy", "copy the command"),
        Binding("o", "open", "open the fork"),
        Binding("escape", "dismiss", "close"),
    ]

    def __init__(
        self,
        outcome: Outcome,
        price: tuple[float, int] | None,
        current: Callable[[], Outcome],
        project: Path | None,
    ) -> None:
        super().__init__()
        self._blocks = list(_proposal(outcome, price))
        self._current, self._project = current, project
        self._is_writing = False
        self.fork: Fork | None = None
        self.text = TextView()

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield self.text
            yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.text.border_title = "Apply the plan"
        self.text.show(self._blocks)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("copy", "open"):
            return self.fork is not None
        return not self._is_writing and (action != "write" or self.fork is None)

    def action_write(self) -> None:
        self._is_writing = True
        self.text.show([Block("Writing…", "muted")])
        self._write()

    @work
    async def _write(self) -> None:
        try:
            self.fork = await asyncio.to_thread(lambda: write_fork(self._current(), self._project))
        except InspectorError as error:
            self.text.show([Block(str(error), "danger")])
        else:
            self.text.border_title = "The fork is written"
            self.add_class("-written")
            self.text.show(_instructions(self.fork))
        self._is_writing = False
        self.refresh_bindings()

    def action_copy(self) -> None:
        if self.fork:
            self.app.copy_to_clipboard(clean(self.fork.resume))
            self.notify("Copied, if your terminal allows it.")

    def action_open(self) -> None:
        self.dismiss(self.fork.path if self.fork else None)


def _proposal(outcome: Outcome, price: tuple[float, int] | None) -> Iterator[Block]:
    before, after = outcome.before.budget.total, outcome.after.budget.total
    yield Block(f"{before:,} → {after:,} tokens", "heading")
    yield Block(", ".join(cache_cost(outcome, price)).capitalize() + ".", "muted")
    yield Block("This writes a new session. The original stays as it is.\n")
    sizes = outcome.before.size_by_id
    leaving = [item for item in outcome.before.context.items if item.id in outcome.removed]
    yield Block(f"{plural(len(leaving), 'item')} to go, the largest first", "heading")
    for item in sorted(leaving, key=lambda item: -sizes[item.id])[:_LISTED]:
        yield Block(f"{sizes[item.id]:>8,}  {item.kind:<9}{one_line(item.label, 48)}")
    if outcome.plan.compaction:
        yield Block("\nThe summary that takes their place", "heading")
        yield Block(outcome.plan.compaction.summary, "prose")


def _instructions(fork: Fork) -> Iterator[Block]:
    yield Block("A running agent keeps its context in memory. Quit it, and resume the fork:\n")
    yield Block(fork.resume, "good")
    yield Block(f"\n{fork.path}", "muted")
