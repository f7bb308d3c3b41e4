"""The context's items. It follows the end until the user moves away from it."""

from collections.abc import Sequence
from math import ceil

from rich.text import Text

from inspector.core.model import Fidelity, Item, Kind, Section
from inspector.display import SECTION_NAMES, colour_of, gauge
from inspector.theme import palette_of
from inspector.view import View
from inspector.widgets.legend import swatch
from inspector.widgets.lines import label
from inspector.widgets.row_list import RowList

ORDERS = ("in request order", "by size", "by section")
UNLOGGED = -1  # in place of an item's position

_KINDS = {Kind.PROMPT: "you", Kind.THINKING: "think", Kind.NOTICE: "note", Kind.SUMMARY: "recap"}
_UNLOGGED_ITEM = Item("unlogged", Kind.NOTICE, Section.UNLOGGED, "Counted, but not in the file", "")
_GAUGE = 6


class ItemList(RowList):
    def __init__(self, view: View) -> None:
        super().__init__()
        self.view = view
        self.order = ORDERS[0]
        self.section: Section | None = None
        self.selected: dict[str, None] = {}  # ids, in the order in which they were chosen
        self.is_following = True
        self.unseen = 0  # items that came while it was not following
        self.empty_text = "Nothing here yet."
        self._places: Sequence[int] = ()
        self._largest = 1

    @property
    def place(self) -> int | None:
        """The position in the context of the item under the cursor."""
        return self._places[self.cursor] if self._places else None

    def item_at(self, place: int) -> Item:
        return _UNLOGGED_ITEM if place == UNLOGGED else self.view.snapshot.context.items[place]

    def show(self, view: View) -> None:
        current = None if self.place is None else self.item_at(self.place).id
        grown = len(view.snapshot.context.items) - len(self.view.snapshot.context.items)
        self.view, self._largest = view, max(view.snapshot.budget.sizes, default=1) or 1
        self._places = self._arranged()
        self.set_count(len(self._places))
        if self.is_following and self.order == ORDERS[0]:
            self.cursor = max(0, self.count - 1)
            self.reveal_cursor()
        else:
            self.unseen += max(0, grown)
            if self.place is not None and self.item_at(self.place).id != current:
                self.cursor = self._row_of(current, self.cursor)

    def show_as(self, order: str, section: Section | None) -> None:
        self.order, self.section, self.is_following = order, section, order == ORDERS[0]
        self.show(self.view)
        self.move_to(self.count - 1 if self.is_following else 0)

    def select(self, item_id: str) -> None:
        self.show_as(self.order, None)
        self.move_to(self._row_of(item_id, self.cursor))
        self.call_after_refresh(self.reveal_cursor)  # it may have been hidden until now

    def toggle_selected(self) -> None:
        if self.place is not None and self.place != UNLOGGED:
            identity = self.item_at(self.place).id
            if self.selected.pop(identity, True):
                self.selected[identity] = None
            self.move_to(self.cursor + 1)

    def _row_of(self, item_id: str | None, otherwise: int) -> int:
        rows = (row for row, place in enumerate(self._places) if self.item_at(place).id == item_id)
        return next(rows, otherwise)

    def _size_at(self, place: int) -> int:
        budget = self.view.snapshot.budget
        return budget.sections[Section.UNLOGGED] if place == UNLOGGED else budget.sizes[place]

    def _arranged(self) -> Sequence[int]:
        places: Sequence[int] = range(
            UNLOGGED if self._size_at(UNLOGGED) else 0, len(self.view.snapshot.context.items)
        )
        if self.section:
            places = [place for place in places if self.item_at(place).section is self.section]
        if self.order == ORDERS[1]:
            return sorted(places, key=self._size_at, reverse=True)
        if self.order == ORDERS[2]:
            ranks = {section: rank for rank, section in enumerate(SECTION_NAMES)}
            return sorted(places, key=lambda place: ranks[self.item_at(place).section])
        return places

    def move_to(self, row: int) -> None:
        super().move_to(row)
        self._follow(self.cursor >= self.count - 1)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if new_value < old_value and new_value < self.max_scroll_y:
            self._follow(False)
            self.post_message(self.Moved())
        elif new_value >= self.max_scroll_y and self.cursor >= self.count - 1:
            self._follow(True)

    def _follow(self, following: bool) -> None:
        self.is_following = following
        self.unseen = 0 if following else self.unseen

    def on_resize(self) -> None:
        if self.is_following:
            self.reveal_cursor()

    def row_text(self, row: int, width: int) -> Text:
        palette, place = palette_of(self), self._places[row]
        item, size = self.item_at(place), self._size_at(place)
        mark = self.view.mark(item) or _own_mark(item)
        is_leaving = item.id in self.view.removed
        measured = place == UNLOGGED or self.view.snapshot.budget.measured[place]
        colour = "keyword" if is_leaving else colour_of(mark)
        right = Text.assemble(
            (f" {mark}" if mark else "", getattr(palette, colour)),
            (f" {'' if measured else '~'}{size:,}".rjust(8), "" if size >= 1000 else palette.muted),
            " ",
        )
        if width >= 56:
            bar = gauge(ceil(min(1, size / self._largest) * _GAUGE * 8))
            right.append(bar.ljust(_GAUGE + 1), palette.sections[item.section])
        kind = "" if place == UNLOGGED else _KINDS.get(item.kind, item.kind.value)
        sign = Text("✓", palette.accent) if item.id in self.selected else swatch(self, item.section)
        left = Text.assemble(sign, (f" {kind:<7}", palette.muted))
        if is_leaving and mark in ("evict", "compact", "drop"):
            look = f"strike {palette.muted}"
        elif item.kind in (Kind.CALL, Kind.THINKING, Kind.NOTICE, Kind.TOOL):
            look = palette.muted
        else:
            look = "bold" if item.kind is Kind.PROMPT else ""
        name = label(item.label, width - left.cell_len - right.cell_len)
        name.stylize(look, 0, len(name.plain.rstrip()))
        return Text.assemble(left, name, right)


def _own_mark(item: Item) -> str:
    if item.fidelity is Fidelity.INFERRED:
        return "inferred"
    return (
        "stub" if item.evicted else "failed" if item.failed else "deferred" if item.deferred else ""
    )
