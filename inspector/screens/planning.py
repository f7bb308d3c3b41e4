"""The half of the main screen that builds a plan."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar

from msgspec.structs import replace
from textual import work
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.screen import Screen

from inspector.core import store
from inspector.core.editing import anchors, clearing, strategies
from inspector.core.editing.operations import Workbench, pin_for
from inspector.core.editing.outcome import cache_price, outcome_of
from inspector.core.editing.plan import Operation, Plan
from inspector.core.errors import InspectorError
from inspector.core.model import Source
from inspector.core.session import Session
from inspector.display import clean
from inspector.keys import named
from inspector.preferences import Preferences
from inspector.screens import menus
from inspector.screens.choice import Choice, ChoiceScreen
from inspector.view import View
from inspector.widgets.context_pane import ContextPane
from inspector.widgets.findings_pane import FindingsPane
from inspector.widgets.plan_line import PlanLine
from inspector.widgets.tab_line import TabLine
from inspector.widgets.why_pane import WhyPane

_FOCUS = Choice("Copy a /compact line", "for the running agent", "focus")


@dataclass
class OpenSession(Message):
    source: Source
    subagent: str | None = None


class PlanningScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = named(
        Binding("e", "evict", "evict", tooltip="Evict this item, or keep it after all"),
        Binding("x", "reduce", "more", tooltip="Trim, extract, refresh, settle or clear up"),
        Binding("r", "restore", "restore", tooltip="Restore this text to the context"),
        Binding("p", "pin", "pin", tooltip="Pin this, so that no compaction loses it, or unpin it"),
        Binding("space", "select", "select", show=False, tooltip="Select this item too"),
        Binding("c", "compact", "compact", tooltip="Halve the context by the least harmful steps"),
        Binding("C", "strategies", "strategies", show=False, tooltip="Choose a way to compact"),
        Binding("u", "undo", "undo", tooltip="Undo the last change to the plan"),
        Binding("U", "redo", "redo", tooltip="Redo the change that was undone"),
        Binding("a", "apply", "apply", tooltip="Apply the plan: write a fork to resume"),
    )

    view: View  # what is on the screen
    present: View
    tabs: TabLine
    context: ContextPane
    findings: FindingsPane
    why: WhyPane

    def __init__(self, session: Session, preferences: Preferences) -> None:
        super().__init__()
        self.session, self.preferences, self.plan_line = session, preferences, PlanLine()
        try:
            pins = store.pins_of(session.transcript.identity)
        except InspectorError:  # the findings say what is wrong with the store
            pins = ()
        self._plans, self._undone = [Plan(pins=pins)], list[Plan]()
        self._planning = asyncio.Lock()

    def show_present(self, present: View) -> None:
        raise NotImplementedError

    @property
    def plan(self) -> Plan:
        return self._plans[-1]

    def warn(self, message: str) -> None:
        self.notify(clean(message), severity="warning", markup=False)

    @cached_property
    def _is_editable(self) -> bool:
        try:
            return bool(self.present.snapshot.context.conversation.editor())
        except InspectorError:
            return False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        tab, can_edit = self.tabs.active, not self.view.at and self._is_editable
        has_hit = tab == "why" and self.why.hit is not None
        return {
            "evict": tab in ("context", "findings") and can_edit,
            "reduce": tab in ("context", "findings") and can_edit,
            "select": tab == "context" and can_edit,
            "restore": has_hit and self._is_editable,
            "pin": has_hit or (tab == "context" and not self.view.at),
            "compact": can_edit and tab != "why",
            "strategies": can_edit,
            "undo": len(self._plans) > 1,
            "redo": bool(self._undone),
            "apply": self.view.outcome is not None,
        }.get(action, True)

    def _chosen_items(self) -> list[str]:
        item = self.context.item
        return list(self.context.items.selected) or ([item.id] if item else [])

    def action_select(self) -> None:
        self.context.items.toggle_selected()

    def action_evict(self) -> None:
        items, row = self._chosen_items(), self.findings.row
        if self.tabs.active == "findings":
            if row and row.finding.kind in clearing.CLEARABLE:
                self._change(lambda plan, bench: clearing.clear_up(plan, bench, [row.finding]))
            elif row:
                self.action_reduce()
        elif not items:
            self.warn("Only what is in the file can be evicted.")
        elif all(item in self.plan.stubs for item in items):
            self._change(lambda plan, _: plan.keeping(*items))
        elif self.view.removed.issuperset(items):
            self.warn("The plan already removes this.")
        else:
            self._change(lambda plan, bench: menus.to_each(plan, bench, Operation.EVICT, items))

    def action_reduce(self) -> None:
        if self.tabs.active == "findings":
            finding = self.findings.row.finding if self.findings.row else None
            menu = partial(menus.for_finding, finding=finding, review=self.present.review)
            self._offer("Act on findings", menu)
        elif items := self._chosen_items():
            item = self.context.item
            title = item.label if item and items == [item.id] else f"{len(items):,} selected"
            self._offer(title, partial(menus.for_items, items=items))

    def action_restore(self) -> None:
        if hit := self.why.hit:
            self._change(lambda plan, _: clearing.restore_hit(plan, hit))

    def action_pin(self) -> None:
        hit = self.why.hit if self.tabs.active == "why" else None
        items = set(self._chosen_items())

        def toggled(plan: Plan, bench: Workbench) -> Plan:
            if hit:
                return clearing.with_pins(plan, bench, [clearing.worth_keeping(hit)])
            chosen = [item for item in bench.items.values() if item.id in items]
            if chosen and all(map(plan.is_pinned, chosen)):
                others = (pin for pin in plan.pins if not any(pin in i.text for i in chosen))
                return replace(plan, pins=tuple(others))
            return clearing.with_pins(plan, bench, [pin_for(item) for item in chosen])

        self._change(toggled)

    def action_compact(self) -> None:
        self._change(strategies.compact)

    def action_strategies(self) -> None:
        self._offer("Compact", lambda plan, bench: [*menus.for_context(plan, bench), _FOCUS])

    def action_undo(self) -> None:
        before = self.plan
        self._undone.append(self._plans.pop())
        self._adopted(before)

    def action_redo(self) -> None:
        before = self.plan
        self._plans.append(self._undone.pop())
        self._adopted(before)

    def _bench(self) -> Workbench:
        return Workbench(self.present.snapshot, self.session.new_workspace())

    @work(group="change")
    async def _change(self, change: Callable[[Plan, Workbench], Plan]) -> None:
        async with self._planning:
            self.plan_line.display = self.plan_line.is_busy = True
            self.plan_line.refresh()
            try:
                self._adopt(await asyncio.to_thread(change, self.plan, self._bench()))
            except InspectorError as error:
                self.warn(str(error))
            self.plan_line.is_busy = False
            self.show_present(self.present)

    @work(group="change")
    async def _offer(self, title: str, menu: Callable[[Plan, Workbench], list[Choice]]) -> None:
        async with self._planning:
            choices = await asyncio.to_thread(menu, self.plan, self._bench())
        self.app.push_screen(ChoiceScreen(title, choices), self._take_choice)

    def _take_choice(self, chosen: object) -> None:
        if isinstance(chosen, Plan):
            self._adopt(chosen)
        elif chosen is _FOCUS.value:
            line = clean(anchors.focus_line(self.present.snapshot.context, self.plan.pins))
            self.app.copy_to_clipboard(line)
            self.notify(
                "Copied, if your terminal allows it. `inspector compact --focus` prints it."
            )

    def _adopt(self, plan: Plan) -> None:
        self.context.items.selected.clear()
        if (before := self.plan) != plan:
            self._plans.append(plan)
            self._undone.clear()
            self._adopted(before)

    def _adopted(self, before: Plan) -> None:
        if before.pins != self.plan.pins:
            try:
                store.set_pins(self.session.transcript.identity, self.plan.pins)
            except InspectorError as error:
                self.warn(f"The pins hold only until you quit. {error}")
        self.work_out_plan()

    @work(exclusive=True, group="plan")
    async def work_out_plan(self) -> None:
        snapshot = self.present.snapshot
        plan = self.plan.within(snapshot.context)
        if plan != self.plan:
            self.warn("The session moved on, so part of the plan no longer applies.")
            self._plans[-1] = plan
        outcome = await asyncio.to_thread(outcome_of, plan, snapshot) if plan else None
        self.plan_line.price = await asyncio.to_thread(cache_price, outcome) if outcome else None
        self.show_present(replace(self.present, outcome=outcome, plan=plan))
        self.refresh_bindings()

    def action_apply(self) -> None:
        from inspector.screens.apply import ApplyScreen

        def done(result: Source | Plan | None) -> None:
            if isinstance(result, Source):
                self.post_message(OpenSession(result))
            elif result is not None:  # with the summary as it was edited
                self._adopt(result)

        if outcome := self.view.outcome:
            dialog = ApplyScreen(self.session, outcome, self.plan_line.price, self.preferences)
            self.app.push_screen(dialog, done)
