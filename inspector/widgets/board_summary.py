"""Above the board, all its sessions in a line. Below it, more about the one under the cursor."""

import time
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta

from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from inspector import display
from inspector.core.alerts import Alert
from inspector.core.board.figures import Figures
from inspector.core.board.rows import Row
from inspector.core.text import abbreviate, duration, plural
from inspector.small_bar import look_of_fullness
from inspector.theme import palette_of
from inspector.widgets.legend import swatch
from inspector.widgets.lines import apart, as_many_as_fit, label, strip_of


class BoardHeadline(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._rows: list[Row] | None = None

    def show(self, rows: list[Row]) -> None:
        self._rows = rows
        self.refresh()

    def render_line(self, y: int) -> Strip:
        palette, rows, now = palette_of(self), self._rows or [], time.time()
        sessions = Counter(row.client.name for row in rows if not row.parent)
        working = {row.parent or row.source for row in rows if row.is_working(now)}
        read = sum(bool(row.figures or row.problem) for row in rows)
        status = Text("● live", palette.good)
        if read < len(rows):
            status.append(f" · measured {read * 100 // len(rows)}%", palette.muted)
        name = "Sessions" if self._rows is None else plural(sessions.total(), "session")
        parts = [Text(f"{len(working):,} working", palette.good if working else palette.muted)]
        parts += (Text(f"{agent} {n:,}", palette.muted) for agent, n in sessions.most_common())
        start, dot = Text.assemble((name, f"bold {palette.accent}")), Text(" · ", palette.faint)
        left = as_many_as_fit(start, parts, dot, self.size.width - status.cell_len - 2)
        return strip_of(self, apart(left, status, self.size.width), self.size.width)


class BoardDetail(Widget):
    def __init__(self) -> None:
        super().__init__()
        self._row: Row | None = None
        self._alerts: tuple[Alert, ...] = ()

    def show(self, row: Row | None, alerts: tuple[Alert, ...]) -> None:
        if (row, alerts) == (self._row, self._alerts):
            self.refresh()  # for the age
            return
        self._row, self._alerts = row, alerts
        names = [display.folder_name(row.folder), row.client.name] if row and row.overview else []
        if row and row.details and row.details.model:
            names.append(row.details.model)
        self.border_title = Text(display.clean_line(" · ".join(names)))
        self.border_subtitle = Text(display.clean_line(row.listing.id) if row else "")
        self.refresh()

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        lines = list(self._lines(self._row, width)) if self._row else []
        return strip_of(self, lines[y] if y < len(lines) else Text(), width)

    def _lines(self, row: Row, width: int) -> Iterator[Text]:
        palette, is_roomy = palette_of(self), self.size.height > 4
        yield apart(Text(display.clean_line(row.title), "bold"), self._state(row), width)
        if row.problem or not row.figures:
            colour = palette.danger if row.problem else palette.muted
            yield label(row.problem or "Reading…", width, colour)
            return
        yield self._budget(row.figures, width)
        if is_roomy:
            yield self._legend(row.figures, width)
        for alert in reversed(self._alerts):
            yield label(f"▲ {alert.title}. {alert.message}", width, palette.warning)
        for finding in row.details.findings if row.details else ():
            mark = display.mark_of(finding)
            colour = getattr(palette, display.colour_of(mark))
            yield Text.assemble((f"{mark:<9}", colour), label(finding.message, width - 9))
        if row.figures.findings == 0:
            yield Text("No findings.", palette.muted)

    def _state(self, row: Row) -> Text:
        palette, now = palette_of(self), time.time()
        if row.is_working(now):
            latest = label(row.details.latest if row.details else "", self.size.width // 3)
            return Text.assemble(("● ", palette.good), (latest.plain.rstrip(), palette.muted))
        age = now - row.updated
        ago = f"{duration(timedelta(seconds=age))} ago" if age >= 60 else "just now"
        is_cut_off = row.figures and row.figures.is_mid_turn and not row.is_recent(now)
        return Text(f"{'stopped in mid-turn' if is_cut_off else 'finished'} {ago}", palette.muted)

    def _budget(self, figures: Figures, width: int) -> Text:
        palette, facts = palette_of(self), []
        share = f" of {figures.window:,} ({figures.share:.0%})" if figures.window else " tokens"
        colour = getattr(palette, look_of_fullness(figures))
        if figures.compacts_at:
            calls = figures.calls_left
            when = f", about {plural(calls, 'call')} away" if calls else ""
            facts.append(f"compacts at {abbreviate(figures.compacts_at)}{when}")
        if figures.growth:
            facts.append(f"grows {abbreviate(figures.growth)} a call")
        if figures.findings:
            facts.append(plural(figures.findings, "finding"))
        if figures.is_window_guessed:
            facts.append("window guessed")
        start = Text.assemble((f"{figures.total:,}", f"bold {colour}"), share)
        parts = (Text(fact, palette.muted) for fact in facts)
        return as_many_as_fit(start, parts, Text(" · ", palette.faint), width)

    def _legend(self, figures: Figures, width: int) -> Text:
        muted = palette_of(self).muted
        entries = [
            Text.assemble(swatch(self, section), (f" {name} ", muted), abbreviate(size))
            for section, name in display.SECTION_NAMES.items()
            if (size := figures.sections[section])
        ]
        return as_many_as_fit(entries[0], entries[1:], Text("  "), width) if entries else Text()
