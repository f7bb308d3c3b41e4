"""Turn a knob, and see a session's size and cost with and without management."""

import asyncio
from collections.abc import Iterator, Sequence
from typing import ClassVar

from msgspec import Struct
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import Screen

from inspector.core.errors import InspectorError
from inspector.core.history.chronicle import Index
from inspector.core.history.timeline import TimelineReader
from inspector.core.model import Source
from inspector.core.session import Session
from inspector.core.simulation.pile import STRATEGIES
from inspector.core.simulation.run import simulate
from inspector.core.simulation.workload import Curves, Workload, made_up, recorded
from inspector.core.text import abbreviate
from inspector.display import clean_line
from inspector.learn.curve_chart import CurveChart, colours_of
from inspector.learn.knobs import Knob, KnobBoard
from inspector.learn.prose import Prose, wrapped
from inspector.learn.wording import say
from inspector.theme import palette_of
from inspector.widgets.lines import as_many_as_fit, label

_WINDOWS = (32_000, 64_000, 128_000, 200_000, 400_000, 1_000_000)
_RESULTS = (100, 250, 500, 1_000, 2_000, 4_000, 8_000, 16_000)
_MADE_UP = ("calls", "tools", "result", "cache")


class OwnSession(Struct, frozen=True):
    source: Source
    title: str


class Recording(Struct, frozen=True):
    workload: Workload
    curves: Curves
    window: int | None


def recording_of(source: Source) -> Recording:
    session = Session(source)
    present = session.snapshot()
    timeline = TimelineReader(session).whole(Index(session.transcript).whole(), present)
    return Recording(*recorded(timeline), present.context.limits.window)


class Notes(Prose):
    texts: Sequence[Text] = ()

    def lines(self, width: int) -> Iterator[Text]:
        return (line for text in self.texts for line in wrapped(text, width))

    def show(self, *texts: Text) -> None:
        self.texts = texts
        self.refresh(layout=True)


class SandboxScreen(Screen[None]):
    AUTO_FOCUS = "KnobBoard"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "app.pick")]

    def __init__(self, sessions: Sequence[OwnSession], starts_on_one: bool, language: str) -> None:
        super().__init__()
        self.language = language
        knobs = (
            Knob("session", (None, *sessions), sessions[0] if starts_on_one else None, self._title),
            Knob("calls", (10, 25, 50, 100, 150, 200, 300, 500), 150),
            Knob("tools", (0, 5, 10, 20, 40, 80, 160), 20),
            Knob("result", _RESULTS, 2_000, abbreviate),
            Knob("window", _WINDOWS, 200_000, abbreviate),
            Knob("strategy", tuple(STRATEGIES), "fit"),
            Knob("threshold", (0, *range(5, 100, 5)), 60, self._threshold),
            Knob("cache", (False, True), True, lambda on: self._say("on" if on else "off")),
        )
        self.knobs, self.board = {knob.name: knob for knob in knobs}, KnobBoard(knobs)
        self.board.cursor = list(self.knobs).index("strategy")
        self.tokens = CurveChart(lambda tokens: abbreviate(round(tokens)))
        self.cost = CurveChart(lambda dollars: f"${dollars:,.{0 if dollars >= 100 else 2}f}")
        self.advice, self.results = Notes(id="advice"), Notes()
        self._recordings: dict[OwnSession, Recording | str] = {}  # or why there is none
        self._reading = asyncio.Lock()

    def compose(self) -> ComposeResult:
        yield from (self.board, self.advice, Horizontal(self.tokens, self.cost), self.results)

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._draw())
        self.speak(self.language)
        self._read()

    def on_resize(self) -> None:
        self._draw()

    def speak(self, language: str) -> None:
        self.language = self.board.language = language
        self.board.border_title = self._say("sandbox")
        self.board.border_subtitle = self._say("sandbox_keys")
        self._draw()

    def _say(self, key: str, **values: object) -> str:
        return say(key, self.language, **values)

    def _title(self, session: OwnSession | None) -> str:
        return session.title if session else self._say("made_up")

    def _threshold(self, percent: int) -> str:
        return f"{percent}% · {abbreviate(self.knobs['window'].value * percent // 100)}"

    def on_knob_board_turned(self, event: KnobBoard.Turned) -> None:
        if event.knob.name == "session":
            self._read()
        self._draw()

    @work
    async def _read(self) -> None:
        """One at a time, and only the one that is wanted by then."""
        async with self._reading:
            own = self.knobs["session"].value
            if own and own not in self._recordings:
                try:
                    self._recordings[own] = await asyncio.to_thread(recording_of, own.source)
                except InspectorError as error:
                    self._recordings[own] = clean_line(str(error))
            found, window = self._recordings.get(own), self.knobs["window"]
            if isinstance(found, Recording) and found.window and own is self.knobs["session"].value:
                window.values, window.value = sorted({*_WINDOWS, found.window}), found.window
            self._draw()

    def _draw(self) -> None:
        values = {name: knob.value for name, knob in self.knobs.items()}
        own, window, palette = values["session"], values["window"], palette_of(self)
        for name in _MADE_UP:
            self.knobs[name].is_locked = own is not None
        self.board.refresh()
        found = self._recordings.get(own, self._say("reading")) if own else None
        if isinstance(found, str):
            self.advice.show(Text(found, palette.warning))
            self.results.show()
            for chart in (self.tokens, self.cost):
                chart.show("", (), ())
            return
        workload = found.workload if found else made_up(*map(values.__getitem__, _MADE_UP))
        baseline = found.curves if found else simulate(workload)
        managed = simulate(workload, values["strategy"], window * values["threshold"] // 100)
        self.tokens.show(self._say("tokens_chart"), baseline.tokens, managed.tokens, window)
        self.cost.show(self._say("cost_chart"), baseline.dollars, managed.dollars)
        self.advice.show(Text(self._say(f"strategy_{values['strategy']}"), palette.muted))
        self.results.show(
            self._row("saved", self._say("as_it_happened" if own else "unmanaged"), baseline),
            self._row("both", values["strategy"], managed),
            self._verdict(baseline, managed),
        )

    def _row(self, part: str, name: str, curves: Curves) -> Text:
        palette, over = palette_of(self), curves.first_over(self.knobs["window"].value)
        sign = "░ " if self.app.no_color and part == "saved" else "■ "
        dollars = f"${curves.dollars[-1]:,.2f}" if curves.dollars[-1] else ""
        start = Text.assemble(
            (sign, colours_of(self)[part]), label(name, 15), (f"{dollars:>8}", "bold")
        )
        facts = [Text(self._say("peak", tokens=abbreviate(max(curves.tokens))), palette.muted)]
        if over:
            facts.append(Text(self._say("overflows", call=f"{over:,}"), palette.danger))
        if curves.compactions:
            figures = {"times": f"{curves.compactions:,}", "tokens": abbreviate(curves.discarded)}
            facts.append(Text(self._say("discards", **figures), palette.muted))
        return as_many_as_fit(start, facts, Text(" · ", palette.faint), self.size.width - 2)

    def _verdict(self, baseline: Curves, managed: Curves) -> Text:
        palette, (was, now) = palette_of(self), (baseline.dollars[-1], managed.dollars[-1])
        change = round(100 * (now - was) / was) if was else 0
        key = "no_prices" if not was else "more" if change > 0 else "less" if change else "same"
        colour = palette.warning if change > 0 else palette.good if change else palette.text
        note = self._say("never_reached" if not managed.compactions else "not_priced")
        is_idle = self.knobs["strategy"].value == "none"
        return Text.assemble(
            (self._say(key, percent=abs(change)), f"bold {colour}"),
            ("" if is_idle else f" {note}", palette.muted),
        )
