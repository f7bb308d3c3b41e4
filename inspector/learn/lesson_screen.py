"""The real session screen, as a lesson uses it: it starts no agent."""

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import Binding, BindingType

from inspector.core.editing.plan import Plan
from inspector.core.model import Source
from inspector.core.session import Session
from inspector.documents import GAP, Block
from inspector.preferences import Preferences
from inspector.screens.apply import ApplyScreen
from inspector.screens.planning import OpenSession
from inspector.screens.session import SessionScreen, Updated
from inspector.view import View
from inspector.widgets.text_view import TextView


class PractiseApplyScreen(ApplyScreen):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("run", "copy") and super().check_action(action, parameters)


class TightTextView(TextView):
    """On a small screen the coach has taken the room for blank lines."""

    def show(self, blocks: Iterable[Block], position: str = "top") -> None:
        is_short = self.screen.has_class("-short")
        super().show((block for block in blocks if not (is_short and block == GAP)), position)


class LessonScreen(SessionScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "app.pick", "lessons")]

    def __init__(self, source: Source, is_fork: bool = False) -> None:
        super().__init__(Session(source), Preferences())
        self.is_fork = is_fork
        for pane in (self.context, self.findings, self.timeline):
            pane.detail = TightTextView()

    def on_updated(self, event: Updated) -> None:
        event.stop()  # an alert would give away what the lesson has the learner find

    def _show(self, view: View) -> None:
        self.set_class(self.tabs.active != "context" or view.outcome is not None, "-crowded")
        super()._show(view)

    def action_apply(self) -> None:
        def done(result: Source | Plan | None) -> None:
            if isinstance(result, Source):
                self.post_message(OpenSession(result))
            elif result is not None:
                self._adopt(result)

        if outcome := self.view.outcome:
            price = self.plan_line.price
            dialog = PractiseApplyScreen(self.session, outcome, price, self.preferences)
            self.app.push_screen(dialog, done)
