"""One line on what the plan saves and costs."""

from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from inspector.core.editing.outcome import Outcome
from inspector.core.text import abbreviate, plural
from inspector.documents.plans import Price, cache_cost
from inspector.theme import palette_of
from inspector.widgets.lines import as_many_as_fit, strip_of


class PlanLine(Widget):
    outcome: Outcome | None = None
    price: Price = None
    is_busy = False

    def render_line(self, y: int) -> Strip:
        palette, outcome, width = palette_of(self), self.outcome, self.size.width
        if outcome is None or self.is_busy:
            return strip_of(self, Text("Working out the plan…", palette.muted), width)
        before, after = (abbreviate(side.budget.total) for side in (outcome.before, outcome.after))
        start = Text.assemble(
            (" Plan ", f"bold reverse {palette.keyword}"),
            f" {plural(len(outcome.plan), 'change')} · {before} → ",
            (after, f"bold {palette.good}"),
        )
        parts = (Text(part, palette.muted) for part in cache_cost(outcome, self.price))
        return strip_of(
            self, as_many_as_fit(start, parts, Text(" · ", palette.faint), width), width
        )
