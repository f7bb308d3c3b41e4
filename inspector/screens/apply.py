"""Agreeing to a plan, and what to do with the fork or the live edit."""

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

from inspector.core.editing.applying import Applied, apply, live_editor, undo
from inspector.core.editing.fork import Fork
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

_FORKS = "This writes a new session. The original stays as it is."
_APPENDS = "This is added to the log, and the agent's next request obeys it. It can be undone."


class ApplyScreen(ModalScreen[Source | Plan | None]):
    """Its result is a session to open afresh, or else the plan as it stands."""

    AUTO_FOCUS = "TextView"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "write", "write the fork"),
        Binding("enter", "append", "apply"),
        Binding("enter", "done", "done"),
        Binding("u", "undo", "undo"),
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
        self._is_live = live_editor(outcome.before.context) is not None
        self.applied: Applied | None = None
        self.text, self.editor = TextView(), TextArea()

    @property
    def _fork(self) -> Fork | None:
        return self.applied.fork if self.applied else None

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
        blocks.append(Block(_APPENDS if self._is_live else _FORKS, "muted"))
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
        can_resume = bool(self._fork and self._fork.steps)
        is_appended = self._is_live and self.applied is not None and not self._is_busy
        return {
            "write": is_proposing and not self._is_live,
            "append": is_proposing and self._is_live,
            "done": is_appended,
            "undo": is_appended,
            "edit": has_summary,
            "summarise": has_summary and self._summarizer is not None,
            "run": can_resume,
            "copy": can_resume,
            "open": self._fork is not None,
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
        elif self._is_live and self.applied:
            self.action_done()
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

    action_append = action_write

    @work
    async def _write(self) -> None:
        try:
            self.applied = await asyncio.to_thread(apply, self._session, self._outcome)
        except InspectorError as error:
            self._propose(Block(str(error), "danger"), GAP)
        else:
            self.text.border_title = "The fork is written" if self._fork else "The plan is applied"
            self.add_class("-written")
            self._show(*_instructions(self.applied))

    def action_undo(self) -> None:
        self._show(Block("Undoing…", "muted"), is_busy=True)
        self._undo()

    @work
    async def _undo(self) -> None:
        assert self.applied
        try:
            await asyncio.to_thread(undo, self._session)
        except InspectorError as error:
            self._show(Block(str(error), "danger"), GAP, *_instructions(self.applied))
        else:
            self.app.notify("The edit is undone. Its plan is still here.")
            self.dismiss(self._outcome.plan)

    def action_done(self) -> None:
        """The plan is spent, and so are the steps that led to it."""
        self.dismiss(self._session.source)

    def action_copy(self) -> None:
        if self._fork:
            command = clean(self._fork.resume)
            self.app.copy_to_clipboard(command)
            self.app.notify(
                command, title="Copied, if your terminal allows it", timeout=30, markup=False
            )
            self.action_open()

    def action_run(self) -> None:
        assert self._fork
        try:
            resume(self._fork, self.app.suspend)
        except (InspectorError, SuspendNotSupported) as error:
            self.notify(clean(str(error)), severity="error", markup=False)
        else:
            self.action_open()

    def action_open(self) -> None:
        self.dismiss(Source(self._fork.path) if self._fork else None)


def _instructions(applied: Applied) -> Iterator[Block]:
    if applied.fork is None:
        before, after = applied.outcome.before.budget.total, applied.outcome.after.budget.total
        yield Block(f"{before:,} → {after:,} tokens. The agent's next request obeys.", "good")
        yield Block("Once this is closed, `inspector undo` takes it back.", "muted")
    elif applied.fork.resume:
        yield Block("A running agent keeps its context in memory. Quit it, and resume the fork:\n")
        yield Block(f"{applied.fork.resume}\n", "good")
    if applied.fork:
        yield Block(str(applied.fork.path), "muted")
    if applied.warning:
        yield Block(applied.warning, "warning")
