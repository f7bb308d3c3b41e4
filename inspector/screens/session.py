"""The main screen. It wires the monitor and the past to the panes, which own their own state."""

import asyncio
import threading
from dataclasses import dataclass
from typing import ClassVar

from msgspec.structs import replace
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Footer

from inspector.core.clients.base import Overview
from inspector.core.errors import InspectorError
from inspector.core.findings.judgement import Judgement
from inspector.core.findings.review import Review, Reviewer
from inspector.core.history.chronicle import Chronicle
from inspector.core.model import Section, Source
from inspector.core.monitor import Monitor, Trouble, Update
from inspector.core.session import Session, Snapshot
from inspector.core.store import set_dismissed
from inspector.core.text import plural
from inspector.display import SECTION_NAMES
from inspector.keys import named
from inspector.preferences import Preferences
from inspector.screens.planning import OpenSession
from inspector.screens.travelling import TravellingScreen
from inspector.view import View
from inspector.widgets.budget_bar import BudgetBar, SectionChosen
from inspector.widgets.context_pane import ContextPane
from inspector.widgets.findings_pane import FindingsPane
from inspector.widgets.headline import Headline
from inspector.widgets.item_list import ORDERS
from inspector.widgets.legend import Legend
from inspector.widgets.request_pane import RequestPane
from inspector.widgets.tab_line import TabLine
from inspector.widgets.timeline_pane import TimelinePane
from inspector.widgets.why_pane import WhyPane

_TABS = {
    "context": "1 Context",
    "findings": "2 Findings",
    "request": "3 Request",
    "timeline": "4 Timeline",
    "why": "5 Why",
}


@dataclass
class Updated(Message):
    """It goes on to the app once the screen has taken it."""

    update: Update


class SessionScreen(TravellingScreen):
    language: str | None = None  # of explanations; None: that of the locale

    AUTO_FOCUS = "ItemList"
    BINDINGS: ClassVar[list[BindingType]] = named(
        Binding(
            "s", "sort", "sort", show=False, tooltip="Sort in request order, by size or by section"
        ),
        Binding("f", "filter", "filter", show=False, tooltip="Show only the next section"),
        Binding("v", "mode", "view", tooltip="View the request readable, as JSON or as a diff"),
        Binding("m", "draft", "message", tooltip="Type a draft message into the request"),
        Binding("z", "zoom", "zoom", show=False, tooltip="Zoom the bar to what is in use"),
        Binding("1", "tab('context')", "context", show=False, tooltip="Show the context's items"),
        Binding("2", "tab('findings')", "findings", show=False, tooltip="Show the findings"),
        Binding("3", "tab('request')", "request", show=False, tooltip="Preview the next request"),
        Binding("4", "tab('timeline')", "timeline", show=False, tooltip="Show every call"),
        Binding("slash,5", "tab('why')", "why", key_display="/", tooltip="Ask where a text went"),
        Binding(
            "left_square_bracket",
            "step(-1)",
            "time",
            key_display="[ ]",
            tooltip="Go back one call",
            id="earlier",
        ),
        Binding(
            "right_square_bracket",
            "step(1)",
            "later",
            show=False,
            tooltip="Go on one call",
            id="later",
        ),
        Binding("R", "replay", "replay", show=False, tooltip="Replay the session, or pause"),
        Binding("plus,equals_sign", "speed(1)", "faster", tooltip="Replay faster", id="faster"),
        Binding("minus", "speed(-1)", "slower", tooltip="Replay slower", id="slower"),
        Binding(
            "d", "dismiss_finding", "dismiss", tooltip="Dismiss this finding, or show it again"
        ),
        Binding("J", "judge", "judge", tooltip="Have the --judge command rule on contradictions"),
        Binding("n", "successor", "new session", tooltip="Open the new session, as after /clear"),
        Binding(
            "question_mark",
            "explain",
            "help",
            tooltip="Explain this section or finding; again for the keys",
            id="help",
        ),
        Binding(
            "escape",
            "back",
            "back",
            show=False,
            tooltip="Drop the filter, or leave the past or a subagent",
        ),
    )

    def __init__(
        self,
        session: Session,
        preferences: Preferences,
        subagent: str | None = None,
        at: int | None = None,
    ) -> None:
        super().__init__(session, preferences, at)
        self.view = self.present = View(session.snapshot(rough=True), plan=self.plan)
        self._is_subagent = subagent is not None
        self._successor: Source | None = None
        self._judgement = Judgement(preferences.judge) if preferences.judge else None
        self._has_closed = threading.Event()
        reviewer = Reviewer(preferences.settings, self._judgement)
        self._monitor = Monitor(session, reviewer, lambda new: self.post_message(Updated(new)))
        self.headline = Headline(self.view, session.client.name, subagent)
        self.bar, self.legend = BudgetBar(self.view), Legend(self.view)
        self.tabs = TabLine(dict(_TABS), "tabs")
        self.context, self.findings = ContextPane(self.view), FindingsPane()
        self.request, self.timeline = RequestPane(self.view), TimelinePane(session)
        self.why = WhyPane(session, lambda: self.view)
        panes = (self.context, self.findings, self.request, self.timeline, self.why)
        self._panes: dict[str, Widget] = dict(zip(_TABS, panes, strict=True))

    def compose(self) -> ComposeResult:
        self.plan_line.display = False
        yield from (self.headline, self.bar, self.legend, self.tabs, self.context, self.plan_line)
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self._show(self.view)
        # Loading the tokenizer would hold up the first frame.
        self.call_after_refresh(self._monitor.start)

    def on_unmount(self) -> None:
        self._monitor.stop()
        self._has_closed.set()

    def show_present(self, present: View) -> None:
        self.present = present
        self._show(self.view if self.view.at else present)

    def _show(self, view: View) -> None:
        if view.outcome is not self.view.outcome:  # the plan's line may take the cursor's row
            self.call_after_refresh(self.context.items.reveal_cursor)
        self.view = self.bar.view = self.headline.view = view
        self.bar.chosen = self.context.items.section
        self.legend.show(view, self.bar.chosen)
        count = len(view.review.findings)
        self.tabs.titles["findings"] = _TABS["findings"] + (f" ({count})" if count else "")
        self.plan_line.outcome, self.plan_line.display = (
            view.outcome,
            bool(view.outcome or self.plan_line.is_busy),
        )
        pane = self._panes[self.tabs.active]
        if isinstance(pane, ContextPane | FindingsPane | RequestPane):
            pane.show(view)
        elif pane is self.timeline:
            self.timeline.show(self.chronicle, self.present, self._at)
        for widget in (self.headline, self.bar, self.tabs, self.plan_line):
            widget.refresh()

    @on(Updated)
    def _take_update(self, event: Updated) -> None:
        match event.update:
            case Snapshot() as snapshot:
                self.show_present(replace(self.present, snapshot=snapshot))
                if self.plan:
                    self.work_out_plan()
            case Review() as review if review != self.present.review:
                self.show_present(replace(self.present, review=review))
            case Chronicle() as chronicle:
                self.chronicle = self.headline.chronicle = chronicle
                if self._at or self.tabs.active == "timeline":
                    self._catch_up()
            case Trouble(message):
                self.headline.trouble = message
                if message:
                    self.warn(f"{message} This is the session as it last stood.")
            case Overview() as successor if not self._is_subagent:
                self._successor, self.headline.is_cleared = successor.source, True
                self.notify("A new session began in this folder. Press n to open it.")
                self.refresh_bindings()
        self.headline.refresh()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        tab = self.tabs.active
        return super().check_action(action, parameters) and {
            "dismiss_finding": tab == "findings" and not self.view.at,
            "judge": self._judgement is not None and not self.view.at,
            "sort": tab == "context",
            "filter": tab == "context",
            "mode": tab == "request",
            "draft": tab == "request" and not self.view.at,
            "speed": self.is_replaying,
            "successor": self._successor is not None,
        }.get(action, True)

    async def action_tab(self, tab: str) -> None:
        self.tabs.active, shown = tab, self._panes[tab]
        with self.app.batch_update():
            if not shown.is_attached:  # so that a pane that is never opened costs nothing
                await self.mount(shown, before=self.plan_line)
            for pane in self._panes.values():
                pane.display = pane is shown
            self._show(self.view)
        (self.why.question if tab == "why" else shown.query("RowList, TextView").first()).focus()
        self.refresh_bindings()

    async def on_tab_line_chosen(self, event: TabLine.Chosen) -> None:
        await self.action_tab(event.tab)

    def action_explain(self) -> None:
        from inspector.screens.explanation import ExplanationScreen

        items, row = self.context.items, self.findings.row
        if self.tabs.active == "findings" and row:
            self.app.push_screen(ExplanationScreen(self.view, None, row.finding, self.language))
        elif self.tabs.active == "context" and items.place is not None:
            item = items.item_at(items.place)
            finding = next(iter(self.view.findings_by_item.get(item.id, ())), None)
            self.app.push_screen(ExplanationScreen(self.view, item.section, finding, self.language))
        else:
            self.app.call_later(self.app.run_action, "help")

    def action_dismiss_finding(self) -> None:
        if row := self.findings.row:
            parts = [part.id for part in row.finding.parts or [row.finding]]
            try:
                set_dismissed(self.view.snapshot.context.folder, parts, not row.is_dismissed)
            except InspectorError as error:
                self.warn(str(error))
            self._monitor.review_again()

    @work(group="judge")
    async def action_judge(self) -> None:
        assert self._judgement
        self.notify("Asking the judge…")
        arguments = self.present.snapshot.context, self.session.new_workspace(), self._has_closed
        try:
            count = await asyncio.to_thread(self._judgement.rule, *arguments)
            self.notify(f"The judge confirmed {plural(count, 'contradiction')}.")
        except InspectorError as error:
            self.warn(str(error))
        self._monitor.review_again()

    async def on_section_chosen(self, event: SectionChosen) -> None:
        await self._filter(None if event.section is self.context.items.section else event.section)

    async def on_findings_pane_item_chosen(self, event: FindingsPane.ItemChosen) -> None:
        await self._select(event.item_id)

    async def _select(self, item: str) -> None:
        await self._filter(None)
        self.context.items.select(item)

    def on_context_pane_subagent_chosen(self, event: ContextPane.SubagentChosen) -> None:
        self.post_message(OpenSession(event.source, event.name))

    async def _filter(self, section: Section | None) -> None:
        self.context.items.show_as(self.context.items.order, section)
        await self.action_tab("context")

    async def action_filter(self) -> None:
        sizes, current = self.view.snapshot.budget.sections, self.context.items.section
        choices = [None, *(name for name in SECTION_NAMES if sizes[name] or name is current)]
        await self._filter(choices[(choices.index(current) + 1) % len(choices)])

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

    async def action_back(self) -> None:
        if self.why.question.has_focus:
            self.why.give_up()
            self.why.text.focus()
        elif self.request.draft.has_focus or self.context.detail.has_focus:
            await self.action_tab(self.tabs.active)
        elif self.context.items.section:
            await self._filter(None)
        elif self._at or self.is_replaying:
            self.go_to(None)
        elif self._is_subagent:
            self.app.pop_screen()
