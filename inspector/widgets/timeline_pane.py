"""The chart of calls, above what happened between them."""

import asyncio
import time
from typing import ClassVar

from msgspec import Struct
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from inspector.core.errors import InspectorError
from inspector.core.history.chronicle import Chronicle
from inspector.core.history.comparison import Comparison, compare_calls
from inspector.core.history.losses import Losses
from inspector.core.history.past import Past
from inspector.core.history.timeline import Timeline, TimelineReader
from inspector.core.model import Finding
from inspector.core.session import Session
from inspector.core.text import abbreviate, plural
from inspector.documents import GAP, Block, history
from inspector.keys import named
from inspector.theme import palette_of
from inspector.view import View
from inspector.widgets.call_chart import CallChart, CallChosen, Mark
from inspector.widgets.lines import label
from inspector.widgets.row_list import RowList
from inspector.widgets.text_view import TextView

_REDRAW = 0.3  # seconds, while the past is being read


class Happening(Struct, frozen=True):
    number: int  # the first call that it affected
    mark: Mark
    title: str
    losses: Losses | None = None


class EventList(RowList):
    happenings: tuple[Happening, ...] = ()

    def row_text(self, row: int, width: int) -> Text:
        palette, happening = palette_of(self), self.happenings[row]
        _, sign, colour = happening.mark
        left = Text.assemble(
            (f"{happening.number:>4} ", palette.muted), (f"{sign} ", getattr(palette, colour))
        )
        return Text.assemble(left, label(happening.title, width - left.cell_len))


class TimelinePane(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = named(
        Binding("left,h", "screen.step(-1)", "Previous call", show=False),
        Binding("right,l", "screen.step(1)", "Next call", show=False),
        Binding("shift+left", "screen.step(-10)", "Ten calls back", show=False),
        Binding("shift+right", "screen.step(10)", "Ten calls on", show=False),
        Binding("b", "base", "compare", tooltip="Compare other calls with this one, or stop"),
    )

    def __init__(self, session: Session) -> None:
        super().__init__(id="timeline")
        self.chart, self.events, self.detail = CallChart(), EventList(), TextView()
        self.events.empty_text = "Reading the session…"
        self.timeline: Timeline | None = None
        self._reader, self._past = TimelineReader(session), Past(session)
        self._wanted: tuple[Chronicle, View] | None = None
        self._reading, self._comparing = asyncio.Lock(), asyncio.Lock()
        self._findings: dict[int, list[Finding]] = {}
        self._comparison: Comparison | None = None
        self._is_on_event = True  # else the text is about the chosen call
        self._has_moved = False

    def compose(self) -> ComposeResult:
        yield self.chart
        yield Horizontal(self.events, self.detail)

    def show(self, chronicle: Chronicle | None, present: View, at: int | None) -> None:
        if at != self.chart.at:
            self.chart.at, self._is_on_event = at, at is None
            self.chart.refresh()
            self._describe("top")
            self._compare()
        if chronicle and (chronicle, present) != self._wanted:
            self._wanted = chronicle, present
            self._read(self._wanted)

    @work(group="timeline", description="timeline")
    async def _read(self, wanted: tuple[Chronicle, View]) -> None:
        async with self._reading:
            chronicle, present = wanted
            eras, drawn, is_done = self._reader.read(chronicle, present.snapshot), 0.0, False
            try:
                while wanted is self._wanted and not is_done:
                    is_done = await asyncio.to_thread(next, eras, True) is True
                    if is_done or time.monotonic() - drawn > _REDRAW:
                        timeline = await asyncio.to_thread(
                            self._reader.timeline, chronicle, present.snapshot
                        )
                        self._draw(timeline, present)
                        drawn = time.monotonic()
            except InspectorError as error:
                self.detail.show([Block(str(error), "danger")])

    def _draw(self, timeline: Timeline, present: View) -> None:
        self.timeline, events = timeline, self.events
        self._findings = timeline.findings_by_call(present.review.parts())
        events.happenings = _happenings(timeline)
        marks: dict[int, Mark] = dict.fromkeys(self._findings, (3, history.FINDING, "muted"))
        for happening in sorted(events.happenings, key=lambda found: found.mark, reverse=True):
            marks[happening.number] = happening.mark
        self.chart.show(timeline.points, marks)
        events.empty_text = "No compaction, rewind or cache miss."
        events.set_count(len(events.happenings))
        if not self._has_moved:
            rows = [row for row, found in enumerate(events.happenings) if found.losses]
            events.cursor = rows[-1] if rows else max(0, events.count - 1)
            events.reveal_cursor()
        events.border_title = "Events"
        events.border_subtitle = f"reading {timeline.progress:.0%}" if timeline.progress < 1 else ""
        self.detail.border_subtitle = history.totals_of(timeline)
        self._describe("same")

    def _describe(self, position: str) -> None:
        points, events = self.timeline.points if self.timeline else (), self.events
        number, blocks = self.chart.at or len(points), list[Block]()
        if self._is_on_event and events.count:
            number = events.happenings[events.cursor].number
        losses = [h.losses for h in events.happenings if h.losses and h.number == number]
        if self._is_on_event and events.count:
            losses = list(filter(None, [events.happenings[events.cursor].losses]))
        if 0 < number <= len(points) and not (self._is_on_event and losses):
            blocks += [*history.about_call(points[number - 1], self._findings.get(number, ())), GAP]
        if self._comparison and self._comparison.numbers == (self.chart.base, self.chart.at):
            blocks += (
                [] if self._is_on_event else [*history.about_comparison(self._comparison), GAP]
            )
        blocks += [block for loss in losses for block in (*history.about_losses(loss), GAP)]
        self.detail.show(blocks, position)

    def on_row_list_moved(self) -> None:
        self._is_on_event = self._has_moved = True
        self._describe("top")

    def on_row_list_opened(self) -> None:
        number = self.events.happenings[self.events.cursor].number
        is_made = self.timeline and number <= len(self.timeline.points)
        self.post_message(CallChosen(number if is_made else None))

    def action_base(self) -> None:
        chart, last = self.chart, len(self.timeline.points) if self.timeline else 0
        chart.base = None if chart.base == (chart.at or last) else chart.at or last or None
        chart.refresh()
        self._describe("top")
        if chart.base:
            self.notify(f"Step or click to another call to compare it with call {chart.base}.")

    @work(group="comparison")
    async def _compare(self) -> None:
        async with self._comparing:
            base, at, known = self.chart.base, self.chart.at, self._comparison
            if self._wanted and base and at and not (known and known.numbers == (base, at)):
                try:
                    self._comparison = await asyncio.to_thread(
                        compare_calls, self._past, self._wanted[0], (base, at)
                    )
                except InspectorError:  # the file was cut or has gone, which the headline says
                    self.chart.base = None
                self._describe("same")


def _happenings(timeline: Timeline) -> tuple[Happening, ...]:
    found = []
    for losses in timeline.losses:
        name = history.name_of(losses.era.end).partition(" ")[2].rpartition(" ")[2]
        lost = losses.lost_instructions
        result = (
            f"lost {plural(lost, 'instruction')}"
            if lost
            else f"{abbreviate(losses.before)} → {abbreviate(losses.after)}"
        )
        mark = 0, history.sign_of(losses), "danger" if lost else "warning"
        found.append(Happening(losses.era.last + 1, mark, f"{name}, {result}", losses))
    for point in timeline.points:
        number = point.step.number
        if point.fall:
            title = f"input fell by {abbreviate(point.fall)}"
            found.append(Happening(number, (1, history.FALL, "warning"), title))
        if point.miss:
            title = f"cache miss, {point.miss.cause} {history.money(point.miss.dollars)}"
            found.append(Happening(number, (2, history.MISS, "keyword"), title))
    return tuple(sorted(found, key=lambda happening: happening.number))
