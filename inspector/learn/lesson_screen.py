"""The real session screen, as a lesson uses it: it starts no agent."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from inspector.core.editing.plan import Plan
from inspector.core.model import Source
from inspector.core.session import Session
from inspector.preferences import Preferences
from inspector.screens.apply import ApplyScreen
from inspector.screens.planning import OpenSession
from inspector.screens.session import SessionScreen, Updated


class PractiseApplyScreen(ApplyScreen):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("run", "copy") and super().check_action(action, parameters)


class LessonScreen(SessionScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "app.pick", "lessons")]

    def __init__(self, source: Source, is_fork: bool = False) -> None:
        super().__init__(Session(source), Preferences())
        self.is_fork = is_fork

    def on_updated(self, event: Updated) -> None:
        event.stop()  # an alert would give away what the lesson has the learner find

    async def action_tab(self, tab: str) -> None:
        self.set_class(tab != "context", "-away-from-context")
        await super().action_tab(tab)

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
