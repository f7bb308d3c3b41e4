"""What a lesson can notice. A goal looks at the state of the app, not at which key led there."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from msgspec import Struct

from inspector.core.editing.plan import Operation
from inspector.core.history.cache import misses_in
from inspector.core.trace.hits import Verdict
from inspector.display import SECTION_NAMES, mark_of
from inspector.learn.lesson_screen import LessonScreen
from inspector.screens.apply import ApplyScreen
from inspector.screens.choice import ChoiceScreen
from inspector.screens.explanation import ExplanationScreen
from inspector.widgets.item_list import ORDERS
from inspector.widgets.request_pane import MODES

Wanted = bool | int | str

_ORDERS = dict(zip(ORDERS, ("request", "size", "section"), strict=True))
_DIALOGS: dict[type, str] = {ChoiceScreen: "menu", ExplanationScreen: "explanation"}
_YES_OR_NO = (True, False)


class Goal(Struct, frozen=True):
    seen: Callable[[LessonScreen], Iterable[Wanted]]
    values: tuple[Wanted, ...] = ()  # none: any part of a text that is seen
    is_number: bool = False

    def holds(self, screen: LessonScreen, wanted: Wanted) -> bool:
        is_exact = self.values or self.is_number
        return any(
            found == wanted if is_exact else str(wanted) in str(found)
            for found in self.seen(screen)
        )


def _section(screen: LessonScreen) -> list[str]:
    section = screen.context.items.section
    return [SECTION_NAMES[section] if section else "all"]


def _finding(screen: LessonScreen) -> list[str]:
    row = screen.findings.row if screen.tabs.active == "findings" else None
    return [f"{mark_of(row.finding)} {row.finding.message}"] if row else []


def _dialog(screen: LessonScreen) -> list[str]:
    top = screen.app.screen
    if isinstance(top, ApplyScreen):
        return ["written" if top.applied else "apply"]
    return ["none" if top is screen else _DIALOGS.get(type(top), "other")]


def _plan(screen: LessonScreen) -> list[str]:
    plan = screen.view.plan
    parts = {"any": plan, "none": not plan, "summary": plan.compaction, "restore": plan.restored}
    return [name for name, part in parts.items() if part]


def _planned(operation: Operation, screen: LessonScreen) -> list[str]:
    done, items = screen.view.plan.operations, screen.view.snapshot.context.items
    return [item.label for item in items if done.get(item.id) is operation]


def _miss(screen: LessonScreen) -> list[str]:
    miss = misses_in(screen.chronicle).get(screen.view.at or 0) if screen.chronicle else None
    return [miss.cause] if miss else []


GOALS: dict[str, Goal] = {
    "tab": Goal(lambda s: [s.tabs.active], ("context", "findings", "request", "timeline", "why")),
    "section": Goal(_section, ("all", *SECTION_NAMES.values())),
    "order": Goal(lambda s: [_ORDERS[s.context.items.order]], tuple(_ORDERS.values())),
    "item": Goal(lambda s: [s.context.item.label] if s.context.item else []),
    "finding": Goal(_finding),
    "dismissed": Goal(lambda s: [finding.message for finding in s.view.review.dismissed]),
    "view": Goal(lambda s: [s.request.modes.active], tuple(MODES)),
    "draft": Goal(lambda s: [s.request.draft.value]),
    "verdict": Goal(
        lambda s: [s.why.answer.verdict.value] if s.why.answer else [],
        tuple(verdict.value for verdict in Verdict),
    ),
    "call": Goal(lambda s: [s.view.at or 0], is_number=True),
    "changes": Goal(lambda s: [len(s.view.plan)], is_number=True),
    "miss": Goal(_miss, ("idle", "history")),
    "replaying": Goal(lambda s: [s.is_replaying], _YES_OR_NO),
    "zoomed": Goal(lambda s: [s.bar.is_zoomed], _YES_OR_NO),
    "dialog": Goal(_dialog, ("none", "menu", "explanation", "apply", "written")),
    "plan": Goal(_plan, ("none", "any", "summary", "restore")),
    "pinned": Goal(lambda s: s.view.plan.pins),
    "fork": Goal(lambda s: [s.is_fork], _YES_OR_NO),
    **{operation.value: Goal(partial(_planned, operation)) for operation in Operation},
}


def is_reached(goals: Mapping[str, Wanted], screen: LessonScreen) -> bool:
    return all(GOALS[name].holds(screen, wanted) for name, wanted in goals.items())
