"""A question, its verdict, and every copy of the text."""

from collections.abc import Callable
from concurrent.futures import CancelledError

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Input
from textual.worker import get_current_worker

from inspector.core.errors import InspectorError
from inspector.core.history.chronicle import Index
from inspector.core.session import Session
from inspector.core.trace.hits import Hit, Verdict
from inspector.core.trace.why import Answer, why
from inspector.documents import Block, answers
from inspector.theme import palette_of
from inspector.view import View
from inspector.widgets.call_chart import CallChosen
from inspector.widgets.lines import label
from inspector.widgets.row_list import RowList
from inspector.widgets.text_view import TextView

_INVITATION = (
    "Type what the model seems to have forgotten, as well as you remember it, and press Enter.\n\n"
    "The search covers the history before compactions, abandoned branches, subagents, side files, "
    "queued prompts and the project's memory files."
)


class HitList(RowList):
    hits: tuple[Hit, ...] = ()

    def row_text(self, row: int, width: int) -> Text:
        palette, hit = palette_of(self), self.hits[row]
        colour = getattr(palette, answers.look_of(hit.fate))
        left = Text(f"{answers.title_of(hit.fate):<13}", colour)
        calls = f"calls {hit.entered}–{hit.left - 1 if hit.left else ''}" if hit.entered else ""
        right = Text(f" {'' if hit.match.is_exact else 'near '}{calls} ", palette.muted)
        text = label(f"{hit.where}: {hit.match.passage}", width - left.cell_len - right.cell_len)
        text.stylize(palette.muted, len(hit.where))
        return Text.assemble(left, text, right)


class WhyPane(Vertical):
    def __init__(self, session: Session, view: Callable[[], View]) -> None:
        super().__init__(id="why")
        self.question = Input(placeholder="What did the model forget?", compact=True)
        self.text, self.hits = TextView(), HitList()
        self.answer: Answer | None = None
        self._session, self._view = session, view

    @property
    def hit(self) -> Hit | None:
        return self.hits.hits[self.hits.cursor] if self.hits.display and self.hits.count else None

    def compose(self) -> ComposeResult:
        self.hits.display = False
        yield from (self.question, self.text, self.hits)

    def on_mount(self) -> None:
        self.text.show([Block(_INVITATION, "muted")])

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._say("Searching…")
        self._ask(event.value, self._view())

    def give_up(self) -> None:
        if self.workers.cancel_group(self, "why"):
            self._say("The search was cancelled.")

    def _say(self, message: str, look: str = "muted") -> None:
        self.answer, self.hits.display = None, False
        self.text.show([Block(message, look)])

    @work(thread=True, exclusive=True, group="why", description="why")
    def _ask(self, question: str, view: View) -> None:
        worker = get_current_worker()

        def report(show: Callable[..., None], *arguments: object) -> None:
            if worker.is_cancelled:
                raise CancelledError
            self.app.call_from_thread(show, *arguments)

        try:
            try:
                # An index of its own: the monitor's may not have reached what is on the screen.
                index = Index(self._session.transcript)
                while not (chronicle := index.advance(0.2)):
                    report(self._say, "Reading the session… Esc cancels.")
                answer = why(
                    question,
                    self._session,
                    chronicle.through(view.at) if view.at else chronicle,
                    view.snapshot.context,
                    lambda: (view.snapshot, view.review),
                    bool(view.at),
                    lambda share: report(self._say, f"Searching… {share:.0%}. Esc cancels."),
                )
                report(self._show_answer, answer, view.at)
            except InspectorError as error:
                report(self._say, str(error), "danger")
        except CancelledError:
            pass

    def _show_answer(self, answer: Answer, at: int | None) -> None:
        self.answer, self.hits.hits = answer, answer.hits
        self.text.border_title = f"As of call {at}" if at else "Verdict"
        self.text.show(answers.about_answer(answer))
        self.hits.display = answer.verdict is not Verdict.NOT_FOUND
        self.hits.border_title = f"Copies: {len(answer.hits):,}"
        self.hits.border_subtitle = "Enter shows it in its context"
        self.hits.set_count(len(answer.hits))
        self.hits.move_to(0)
        if self.question.has_focus:
            (self.hits if self.hits.display else self.text).focus()
        self.refresh_bindings()

    def on_row_list_opened(self) -> None:
        hit = self.hits.hits[self.hits.cursor]
        if hit.item and (hit.left is None or hit.entered != hit.left):
            self.post_message(CallChosen(hit.left and hit.left - 1, hit.item.id))
        else:
            self.notify("No call was sent this copy.")
