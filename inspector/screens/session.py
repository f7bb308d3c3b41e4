"""The main screen. It wires the monitor and the plan to the panes, which own their own state."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Footer

from inspector.core.clients.base import Overview
from inspector.core.editing import compaction, eviction
from inspector.core.editing.outcome import Outcome, cache_price, outcome_of
from inspector.core.editing.plan import Plan
from inspector.core.errors import InspectorError
from inspector.core.model import Section, Source
from inspector.core.monitor import Monitor, Review, Trouble, Update
from inspector.core.session import Session, Snapshot
from inspector.core.tokens.spending import Spending
from inspector.display import SECTION_NAMES, clean
from inspector.view import View
from inspector.widgets.budget_bar import BudgetBar, SectionChosen
from inspector.widgets.context_pane import ContextPane
from inspector.widgets.findings_pane import FindingsPane
from inspector.widgets.headline import Headline
from inspector.widgets.item_list import ORDERS
from inspector.widgets.legend import Legend
from inspector.widgets.plan_line import PlanLine
from inspector.widgets.request_pane import RequestPane
from inspector.widgets.tab_line import TabLine


@dataclass
class OpenSession(Message):
    source: Source
    subagent: str | None = None


@dataclass
class _Updated(Message):
    update: Update


class SessionScreen(Screen[None]):
    AUTO_FOCUS = "ItemList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "evict", "evict", tooltip="Evict this item, or keep it after all"),
        Binding("c", "compact", "compact", tooltip="Compact all but the last three rounds"),
        Binding("u", "undo", "undo", tooltip="Undo the last change to the plan"),
        Binding("a", "apply", "apply", tooltip="Apply the plan: write a fork to resume"),
        Binding("s", "sort", "sort", tooltip="Sort in request order, by size or by section"),
        Binding("f", "filter", "filter", tooltip="Show only the next section"),
        Binding("v", "mode", "view", tooltip="View the request readable, as JSON or as a diff"),
        Binding("m", "draft", "message", tooltip="Type a draft message into the request"),
        Binding("z", "zoom", "zoom", show=False, tooltip="Zoom the bar to what is in use"),
        Binding("1", "tab('context')", "context", show=False, tooltip="Show the context's items"),
        Binding("2", "tab('findings')", "findings", show=False, tooltip="Show the findings"),
        Binding("3", "tab('request')", "request", show=False, tooltip="Preview the next request"),
        Binding("n", "successor", "new session", tooltip="Open the new session, as after /clear"),
        Binding(
            "escape", "back", "back", show=False, tooltip="Drop the filter, or leave a subagent"
        ),
    ]

    def __init__(self, session: Session, subagent: str | None = None) -> None:
        super().__init__()
        self.session = session
        self.view = View(session.snapshot(rough=True))
        self._is_subagent = subagent is not None
        self._plans = [Plan()]
        self._successor: Source | None = None
        self._monitor = Monitor(session, lambda update: self.post_message(_Updated(update)))
        self.headline = Headline(self.view.snapshot, session.client.name, subagent)
        self.bar, self.legend = BudgetBar(self.view), Legend(self.view)
        self.tabs = TabLine(
            {"context": "1 Context", "findings": "", "request": "3 Request"}, "tabs"
        )
        self.context, self.findings = ContextPane(self.view), FindingsPane()
        self.request, self.plan_line = RequestPane(self.view), PlanLine()
        self._panes: dict[str, ContextPane | FindingsPane | RequestPane] = {
            "context": self.context,
            "findings": self.findings,
            "request": self.request,
        }

    def compose(self) -> ComposeResult:
        self.findings.display = self.request.display = self.plan_line.display = False
        yield from (self.headline, self.bar, self.legend, self.tabs)
        yield from self._panes.values()
        yield self.plan_line
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self._show(self.view)
        # Loading the tokenizer would hold up the first frame.
        self.call_after_refresh(self._monitor.start)

    def on_unmount(self) -> None:
        self._monitor.stop()

    def _show(self, view: View) -> None:
        self.view = self.bar.view = view
        self.headline.snapshot = view.snapshot
        self.bar.chosen = self.context.items.section
        self.legend.show(view, self.bar.chosen)
        count = f" ({len(view.findings)})" if view.findings else ""
        self.tabs.titles["findings"] = f"2 Findings{count}"
        self.plan_line.outcome, self.plan_line.display = view.outcome, view.outcome is not None
        self._panes[self.tabs.active].show(view)
        for widget in (self.headline, self.bar, self.tabs, self.plan_line):
            widget.refresh()

    @on(_Updated)
    def _take_update(self, event: _Updated) -> None:
        match event.update:
            case Snapshot() as snapshot:
                self._show(replace(self.view, snapshot=snapshot))
                if self._plans[-1]:
                    self._work_out_plan()
            case Review(findings) if findings != self.view.findings:
                self._show(replace(self.view, findings=findings))
            case Spending() as spending:
                self.headline.spending = spending
            case Trouble(message):
                self.headline.trouble = message
                if message:
                    self._warn(f"{message} This is the session as it last stood.")
            case Overview() as successor if not self._is_subagent:
                self._successor, self.headline.is_cleared = successor.source, True
                self.notify("A new session began in this folder. Press n to open it.")
                self.refresh_bindings()
        self.headline.refresh()

    def _warn(self, message: str) -> None:
        self.notify(clean(message), severity="warning", markup=False)

    @cached_property
    def _is_editable(self) -> bool:
        try:
            return bool(self.view.snapshot.context.conversation.editor())
        except InspectorError:
            return False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        tab = self.tabs.active
        return {
            "evict": tab != "request" and self._is_editable,
            "compact": self._is_editable,
            "undo": len(self._plans) > 1,
            "apply": self.view.outcome is not None,
            "sort": tab == "context",
            "filter": tab == "context",
            "mode": tab == "request",
            "draft": tab == "request",
            "successor": self._successor is not None,
        }.get(action, True)

    def action_tab(self, tab: str) -> None:
        self.tabs.active = tab
        for name, pane in self._panes.items():
            pane.display = name == tab
        self._show(self.view)
        self._panes[tab].query("RowList, TextView").first().focus()
        self.refresh_bindings()

    def on_tab_line_chosen(self, event: TabLine.Chosen) -> None:
        self.action_tab(event.tab)

    def on_section_chosen(self, event: SectionChosen) -> None:
        self._filter(None if event.section is self.context.items.section else event.section)

    def on_findings_pane_item_chosen(self, event: FindingsPane.ItemChosen) -> None:
        self._filter(None)
        self.context.items.select(event.item_id)

    def on_context_pane_subagent_chosen(self, event: ContextPane.SubagentChosen) -> None:
        self.post_message(OpenSession(event.source, event.name))

    def _filter(self, section: Section | None) -> None:
        self.context.items.show_as(self.context.items.order, section)
        self.action_tab("context")

    def action_filter(self) -> None:
        sizes, current = self.view.snapshot.budget.sections, self.context.items.section
        choices = [None, *(name for name in SECTION_NAMES if sizes[name] or name is current)]
        self._filter(choices[(choices.index(current) + 1) % len(choices)])

    def action_sort(self) -> None:
        items = self.context.items
        items.show_as(ORDERS[(ORDERS.index(items.order) + 1) % len(ORDERS)], items.section)

    def action_zoom(self) -> None:
        self.bar.is_zoomed = not self.bar.is_zoomed
        self.bar.refresh()

    def action_mode(self) -> None:
        self.request.next_mode()

    def action_draft(self) -> None:
        self.request.draft.focus()

    def action_successor(self) -> None:
        if self._successor:
            self.post_message(OpenSession(self._successor))

    def action_back(self) -> None:
        if self.request.draft.has_focus or self.context.detail.has_focus:
            self.action_tab(self.tabs.active)
        elif self.context.items.section:
            self._filter(None)
        elif self._is_subagent:
            self.app.pop_screen()

    def action_evict(self) -> None:
        if self.tabs.active == "findings":
            finding = self.findings.finding
            if finding and finding.kind != "stale":
                self._warn("Press Enter and choose which side to evict.")
            elif finding:
                self._change(lambda plan, now: eviction.evict(plan, now, list(finding.items)))
        elif (item := self.context.item) is None:
            self._warn("Only what is in the file can be evicted.")
        elif item.id in self._plans[-1].stubs:
            self._change(lambda plan, _: eviction.keep(plan, item.id))
        elif item.id in self.view.removed:
            self._warn("The plan already removes this.")
        else:
            self._change(lambda plan, now: eviction.evict(plan, now, [item.id]))

    def action_compact(self) -> None:
        self._change(compaction.compact)

    def action_undo(self) -> None:
        self._plans.pop()
        self._work_out_plan()

    def _change(self, change: Callable[[Plan, Snapshot], Plan]) -> None:
        try:
            plan = change(self._plans[-1], self.view.snapshot)
        except InspectorError as error:
            self._warn(str(error))
            return
        if plan != self._plans[-1]:
            self._plans.append(plan)
            self._work_out_plan()

    @work(exclusive=True, group="plan")
    async def _work_out_plan(self) -> None:
        snapshot = self.view.snapshot
        plan = self._plans[-1].within(snapshot.context)
        if plan != self._plans[-1]:
            self._warn("The session moved on, so part of the plan no longer applies.")
            self._plans[-1] = plan
        outcome = await asyncio.to_thread(outcome_of, plan, snapshot) if plan else None
        self.plan_line.price = await asyncio.to_thread(cache_price, outcome) if outcome else None
        self._show(replace(self.view, outcome=outcome))
        self.refresh_bindings()

    def action_apply(self) -> None:
        from inspector.screens.apply import ApplyScreen

        def current() -> Outcome:
            """The session can grow while the dialog is open, and the fork must not miss that."""
            snapshot = self.view.snapshot
            if self._plans[-1].within(snapshot.context) != plan:
                raise InspectorError("The session moved on; look at the plan again.")
            return outcome_of(plan, snapshot)

        def done(fork: Path | None) -> None:
            if fork:
                self.post_message(OpenSession(Source(fork)))

        if outcome := self.view.outcome:
            plan = outcome.plan
            dialog = ApplyScreen(outcome, self.plan_line.price, current, self.session.project)
            self.app.push_screen(dialog, done)
