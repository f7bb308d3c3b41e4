"""Agreeing to a plan, and what to do with the fork."""

import asyncio
import threading
import time
from collections.abc import Iterator
from typing import ClassVar

from textual import work
from textual.app import ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Footer, TextArea

from inspector.core.editing.applying import Applied, apply
from inspector.core.editing.model_summary import with_model_summary
from inspector.core.editing.operations import Workbench
from inspector.core.editing.outcome import Outcome, cache_price, outcome_of
from inspector.core.editing.plan import Plan
from inspector.core.editing.resuming import resume
from inspector.core.editing.summary import CAP
from inspector.core.errors import InspectorError
from inspector.core.model import Source
from inspector.core.session import Session
from inspector.display import clean
from inspector.documents import GAP, Block
from inspector.documents.plans import Price, about_outcome
from inspector.preferences import Preferences
from inspector.widgets.text_view import TextView


class ApplyScreen(ModalScreen[Source | Plan | None]):
    """Its result is a fork to follow, or else the plan as it stands."""

    AUTO_FOCUS = "TextView"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "write", "write the fork"),
        Binding("e", "edit", "edit the summary"),
        Binding("m", "summarise", "ask the model"),
        Binding("r", "run", "run it"),
        Binding("c", "copy", "copy it"),
        Binding("o", "open", "open the fork"),
        Binding("escape", "back", "close"),
    ]

    def __init__(
        self, session: Session, outcome: Outcome, price: Price, preferences: Preferences
    ) -> None:
        super().__init__()
        self._session, self._outcome, self._price = session, outcome, price
        self._summarizer = preferences.summarizer
        self._cancelled: threading.Event | None = None  # while the model is at work
        self._is_busy = False
        self.applied: Applied | None = None
        self.text, self.editor = TextView(), TextArea()

    def compose(self) -> ComposeResult:
        self.editor.display = False
        with Vertical(classes="dialog"):
            yield from (self.text, self.editor)
            yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.text.border_title = "Apply the plan"
        self.editor.border_title, self.editor.border_subtitle = "The summary", "Esc is done"
        self._propose()

    def on_unmount(self) -> None:
        if self._cancelled:
            self._cancelled.set()

    def _propose(self, *notes: Block) -> None:
        blocks = [*notes, *about_outcome(self._outcome, self._price), GAP]
        blocks.append(Block("This writes a new session. The original stays as it is.", "muted"))
        if compaction := self._outcome.plan.compaction:
            blocks += [GAP, Block("The summary", "heading"), Block(compaction.summary, "prose")]
        self._show(*blocks)

    def _show(self, *blocks: Block, is_busy: bool = False) -> None:
        self._is_busy = is_busy
        self.text.show(blocks)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_proposing = not (self._is_busy or self.applied or self.editor.display)
        has_summary = is_proposing and self._outcome.plan.compaction is not None
        can_resume = bool(self.applied and self.applied.fork.steps)
        return {
            "write": is_proposing,
            "edit": has_summary,
            "summarise": has_summary and self._summarizer is not None,
            "run": can_resume,
            "copy": can_resume,
            "open": self.applied is not None,
            "back": not self._is_busy or self._cancelled is not None,
        }.get(action, True)

    def action_back(self) -> None:
        if self._cancelled:
            self._cancelled.set()
        elif self.editor.display:
            self.editor.display, self.text.display = False, True
            self.text.focus()
            self._show(Block("Counting…", "muted"), is_busy=True)
            self._take_summary(self.editor.text)
        else:
            self.dismiss(self._outcome.plan)

    def action_edit(self) -> None:
        if compaction := self._outcome.plan.compaction:
            self.editor.load_text(clean(compaction.summary))
            self.editor.display, self.text.display = True, False
            self.editor.focus()
            self.refresh_bindings()

    @work
    async def _take_summary(self, summary: str) -> None:
        try:
            await self._revise(self._outcome.plan.with_summary(summary))
        except InspectorError as error:
            self._propose(Block(str(error), "danger"), GAP)

    async def _revise(self, plan: Plan, *notes: Block) -> None:
        self._outcome = await asyncio.to_thread(outcome_of, plan, self._outcome.before)
        self._price = await asyncio.to_thread(cache_price, self._outcome)
        self._propose(*notes)

    @work
    async def action_summarise(self) -> None:
        assert self._summarizer
        plan, bench, start = self._outcome.plan, Workbench(self._outcome.before), time.monotonic()
        self._cancelled = cancelled = threading.Event()
        asking = asyncio.ensure_future(
            asyncio.to_thread(
                with_model_summary, plan, bench, self._summarizer, CAP, cancelled=cancelled
            )
        )
        while not asking.done():
            waited = f"Waiting for the model, {time.monotonic() - start:.0f} s. Esc cancels."
            self._show(Block(waited, "muted"), is_busy=True)
            await asyncio.wait([asking], timeout=1)
        self._cancelled = None
        try:
            done = asking.result()
            added = (
                Block(f"The model left out, and now added: {t}", "warning") for t in done.added
            )
            await self._revise(done.plan, *added)
        except InspectorError as error:
            self._propose(Block(str(error), "danger"), GAP)

    def action_write(self) -> None:
        self._show(Block("Writing…", "muted"), is_busy=True)
        self._write()

    @work
    async def _write(self) -> None:
        try:
            self.applied = await asyncio.to_thread(apply, self._session, self._outcome)
        except InspectorError as error:
            self._propose(Block(str(error), "danger"), GAP)
        else:
            self.text.border_title = "The fork is written"
            self.add_class("-written")
            self._show(*_instructions(self.applied))

    def action_copy(self) -> None:
        if self.applied:
            command = clean(self.applied.fork.resume)
            self.app.copy_to_clipboard(command)
            self.app.notify(
                command, title="Copied, if your terminal allows it", timeout=30, markup=False
            )
            self.action_open()

    def action_run(self) -> None:
        assert self.applied
        try:
            resume(self.applied.fork, self.app.suspend)
        except (InspectorError, SuspendNotSupported) as error:
            self.notify(clean(str(error)), severity="error", markup=False)
        else:
            self.action_open()

    def action_open(self) -> None:
        self.dismiss(Source(self.applied.fork.path) if self.applied else None)


def _instructions(applied: Applied) -> Iterator[Block]:
    if applied.fork.resume:
        yield Block("A running agent keeps its context in memory. Quit it, and resume the fork:\n")
        yield Block(f"{applied.fork.resume}\n", "good")
    yield Block(str(applied.fork.path), "muted")
    if applied.warning:
        yield Block(applied.warning, "warning")
