"""The findings above the evidence for the one under the cursor."""

from dataclasses import dataclass

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.message import Message

from inspector import documents
from inspector.core.model import Finding, Severity
from inspector.core.text import plural
from inspector.theme import palette_of
from inspector.view import View, mark_of
from inspector.widgets.lines import label
from inspector.widgets.row_list import RowList
from inspector.widgets.text_view import TextView

_WEIGHTS = {Severity.HIGH: "●●●", Severity.MEDIUM: "●● ", Severity.LOW: "●  "}


class FindingList(RowList):
    findings: tuple[Finding, ...] = ()

    def row_text(self, row: int, width: int) -> Text:
        palette, finding = palette_of(self), self.findings[row]
        colour = palette.warning if finding.kind == "stale" else palette.danger
        left = Text(f"{_WEIGHTS[finding.severity]} {mark_of(finding):<9}", colour)
        return Text.assemble(left, label(finding.message, width - left.cell_len - 1))


class FindingsPane(Container):
    @dataclass
    class ItemChosen(Message):
        item_id: str

    def __init__(self) -> None:
        super().__init__(id="findings")
        self.rows = FindingList()
        self.rows.empty_text = "Nothing stale or contradictory was found."
        self.detail = TextView()

    def compose(self) -> ComposeResult:
        yield self.rows
        yield self.detail

    @property
    def finding(self) -> Finding | None:
        return self.rows.findings[self.rows.cursor] if self.rows.count else None

    def show(self, view: View) -> None:
        current, rows = self.finding, self.rows
        rows.findings = view.findings
        keys = [(finding.kind, finding.items[:1]) for finding in view.findings]
        if current and (key := (current.kind, current.items[:1])) in keys:
            rows.cursor = keys.index(key)
        rows.set_count(len(view.findings))
        rows.border_title = f"{plural(rows.count, 'finding')}, most severe first"
        self._show_detail("same")

    def on_row_list_moved(self) -> None:
        self._show_detail("top")

    def _show_detail(self, position: str) -> None:
        self.detail.border_title = "Evidence"
        self.detail.show(documents.about_finding(self.finding) if self.finding else [], position)

    def on_row_list_opened(self) -> None:
        if self.finding and self.finding.items:
            self.post_message(self.ItemChosen(self.finding.items[-1]))
