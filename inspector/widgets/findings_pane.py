"""The findings above the evidence for the one under the cursor."""

from dataclasses import dataclass

from msgspec import Struct
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.message import Message

from inspector.core.findings.review import Review
from inspector.core.model import Finding, Severity
from inspector.core.text import abbreviate, plural
from inspector.display import colour_of, mark_of
from inspector.documents import GAP, Block
from inspector.documents.findings import about_finding
from inspector.theme import palette_of
from inspector.view import View
from inspector.widgets.lines import label
from inspector.widgets.row_list import RowList
from inspector.widgets.text_view import TextView

_WEIGHTS = {Severity.HIGH: "●●●", Severity.MEDIUM: "●● ", Severity.LOW: "●  "}


class Row(Struct, frozen=True):
    finding: Finding
    is_part: bool = False
    is_dismissed: bool = False


class FindingList(RowList):
    rows: tuple[Row, ...] = ()

    def row_text(self, row: int, width: int) -> Text:
        palette, shown = palette_of(self), self.rows[row]
        finding, mark = shown.finding, mark_of(shown.finding)
        if shown.is_dismissed:
            left = Text("    dismissed ", palette.muted)
        elif shown.is_part:
            left = Text("           └ ", palette.muted)
        else:
            colour = getattr(palette, colour_of(mark))
            left = Text(f"{_WEIGHTS[finding.severity]} {mark:<9}", colour)
        figure = f"{finding.confidence:.0%} sure" if finding.confidence else ""
        right = Text(f" {figure or (abbreviate(finding.tokens) if finding.tokens else '')} ")
        right.stylize(palette.muted)
        look = palette.muted if shown.is_dismissed else ""
        message = label(finding.message, width - left.cell_len - right.cell_len, look)
        return Text.assemble(left, message, right)


class FindingsPane(Container):
    @dataclass
    class ItemChosen(Message):
        item_id: str

    def __init__(self) -> None:
        super().__init__(id="findings")
        self.list = FindingList()
        self.list.empty_text = "Nothing stale, contradictory or wasted was found."
        self.detail = TextView()
        self._review = Review()
        self._opened: set[tuple[str, Severity]] = set()  # the groups that show their parts

    def compose(self) -> ComposeResult:
        yield self.list
        yield self.detail

    @property
    def row(self) -> Row | None:
        return self.list.rows[self.list.cursor] if self.list.count else None

    def show(self, view: View) -> None:
        self._review = view.review
        self._arrange()

    def _arrange(self) -> None:
        current, rows = self.row, list[Row]()
        for finding in self._review.findings:
            is_open = (finding.topic, finding.severity) in self._opened
            rows += [Row(finding), *(Row(part, True) for part in finding.parts if is_open)]
        keys = [(row.finding.topic, row.finding.subject) for row in rows]
        if current and (key := (current.finding.topic, current.finding.subject)) in keys:
            self.list.cursor = keys.index(key)
        rows += [Row(finding, is_dismissed=True) for finding in self._review.dismissed]
        self.list.rows = tuple(rows)
        self.list.set_count(len(rows))
        self.list.border_title = (
            f"{plural(len(self._review.findings), 'finding')}, most severe first"
        )
        self._show_detail("same")

    def on_row_list_moved(self) -> None:
        self._show_detail("top")

    def _show_detail(self, position: str) -> None:
        blocks = [*about_finding(self.row.finding), GAP] if self.row else []
        self.detail.border_title = "Evidence"
        self.detail.show(
            [*blocks, *(Block(note, "muted") for note in self._review.notes)], position
        )

    def on_row_list_opened(self) -> None:
        finding = self.row.finding if self.row else None
        if finding and finding.parts:
            self._opened ^= {(finding.topic, finding.severity)}
            self._arrange()
        elif finding and finding.items:
            self.post_message(self.ItemChosen(finding.items[-1]))
