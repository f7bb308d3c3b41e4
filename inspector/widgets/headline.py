"""The top two lines: which session this is, and how full its window is."""

from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from inspector import display
from inspector.core.history.chronicle import Chronicle
from inspector.core.text import plural
from inspector.theme import palette_of
from inspector.view import View
from inspector.widgets.lines import apart, as_many_as_fit, strip_of

_NEARLY_FULL = 0.85


class Headline(Widget):
    def __init__(self, view: View, client_name: str, subagent: str | None) -> None:
        super().__init__()
        self.view = view
        self.chronicle: Chronicle | None = None
        self.trouble: str | None = None
        self.is_cleared = False
        self.speed: float | None = None  # of a replay, in calls a second
        self._names = [f"subagent: {subagent}"] if subagent else [client_name]

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        return strip_of(self, self._budget(width) if y else self._identity(width), width)

    def _identity(self, width: int) -> Text:
        palette, context = palette_of(self), self.view.snapshot.context
        if self.trouble:
            status = Text("○ not readable", palette.danger)
        elif self.speed:
            status = Text(f"▶ {self.speed:g}/s, R pauses", palette.accent)
        elif self.view.at:
            status = Text("◷ past, Esc returns", palette.warning)
        elif self.is_cleared:
            status = Text("◐ n opens the new session", palette.warning)
        else:
            status = Text("● live", palette.good)
        right = Text.assemble(status)
        if chronicle := self.chronicle:
            count, at = len(chronicle.steps), self.view.at
            calls = f"call {at:,} of {count:,}" if at else plural(count, "call")
            right.append(f" · {calls}", palette.muted)
            if chronicle.dollars and not at:
                right.append(f" · ${chronicle.dollars:,.2f}", palette.muted)
        rest = " · ".join(["", *self._names, display.model_name(context)])
        folder = display.folder_name(context.folder)
        if len(folder) + len(rest) + right.cell_len >= width:
            folder = folder.rpartition("/")[2]
        left = Text.assemble(
            (display.clean_line(folder), f"bold {palette.accent}"), display.clean_line(rest)
        )
        return apart(left, right, width)

    def _budget(self, width: int) -> Text:
        palette, snapshot = palette_of(self), self.view.snapshot
        limits, total = snapshot.context.limits, snapshot.budget.total
        ceiling = limits.compacts_at or limits.window
        colour = palette.warning if ceiling and total >= ceiling * _NEARLY_FULL else palette.text
        start = Text.assemble((f"{total:,}", f"bold {colour}"), f" {display.share(snapshot)}")
        wordings = [display.outlook(snapshot, self.view.review.signal, n) for n in range(3)]
        fitting = (w for w in wordings if start.cell_len + len(" · ".join(["", *w[:3]])) <= width)
        facts = (Text(fact, palette.muted) for fact in next(fitting, wordings[-1]))
        return as_many_as_fit(start, facts, Text(" · ", palette.faint), width)
