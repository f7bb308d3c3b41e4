"""Which records are in the context, in which order, and what edits have made of them."""

from collections.abc import Mapping, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from inspector.core.clients.native.lines import Mark
from inspector.core.clients.native.records import (
    Clear,
    Edit,
    Figures,
    Prefix,
    Prompt,
    Settings,
    Summary,
    Undo,
)

type Texts = Mapping[tuple[int, int], str]  # by message and part


class Slot(Struct, frozen=True):
    mark: Mark
    since: int  # the place from which it is here; for a reply, from which its request was made


class Shift(Struct, frozen=True):
    """A change to what earlier calls were sent."""

    place: int
    touched: frozenset[str] | None  # None: it is before every turn
    growth: int
    usage: Mapping[str, Figures] = field(default_factory=dict)
    undone_at: int | None = None


class Standing(Struct):
    settings: Settings | None = None
    prefix: Prefix | None = None
    slots: list[Slot] = field(default_factory=list)
    texts: dict[str, Texts] = field(default_factory=dict)  # by record
    shifts: list[Shift] = field(default_factory=list)
    undoable: list[Edit] = field(default_factory=list)
    invalidated_by: str | None = None  # the event since the prefix that calls for a new one
    began: int = 0  # the place of the last clearing
    last: Mark | None = None

    def copy(self) -> Standing:
        return replace(
            self,
            slots=list(self.slots),
            texts=dict(self.texts),
            shifts=list(self.shifts),
            undoable=list(self.undoable),
        )

    def take(self, mark: Mark, places: Mapping[str, int], undone_at: int | None = None) -> None:
        """An undo is taken by replaying the log."""
        match record := mark.record:
            case None:
                self._add_turn(mark, places)
            case Settings():
                self.settings = record
            case Prefix():
                if _keys(record) != _keys(self.prefix):
                    self.shifts.append(Shift(mark.place, None, record.growth))
                self.prefix, self.invalidated_by = record, None
            case Clear():
                self.slots, self.texts, self.shifts, self.undoable = [], {}, [], []
                self.invalidated_by, self.began = "clear", mark.place
            case Edit():
                touched = self._touched_by(record)
                self.shifts.append(
                    Shift(mark.place, touched, record.growth, record.usage, undone_at)
                )
                if undone_at is None:
                    self._edit(record, mark.place)
        self.last = mark

    def _add_turn(self, mark: Mark, places: Mapping[str, int]) -> None:
        slots, at, since = self.slots, len(self.slots), mark.place
        if mark.type == "reply":
            since = min(since, places.get(mark.saw or "", since))
            if since < self.began:  # it answers a conversation that was cleared meanwhile
                return
            # What came while the model was at work goes after its reply.
            while at and slots[at - 1].since > since and slots[at - 1].mark.type in _UNASKED:
                at -= 1
        slots.insert(at, Slot(mark, since))

    def _touched_by(self, edit: Edit) -> frozenset[str] | None:
        touched = frozenset(change.record for change in edit.changes)
        return None if edit.summary or touched & set(_keys(self.prefix)) else touched

    def _edit(self, edit: Edit, place: int) -> None:
        for change in edit.changes:
            earlier = self.texts.get(change.record, {})
            self.texts[change.record] = {**earlier, (change.message, change.part): change.text}
        if edit.summary:
            self._summarise(edit, edit.summary, place)
        for number, text in enumerate(edit.restored):
            self.slots.append(_made("prompt", f"{edit.id}/{number}", text, edit, place))
        if edit.trigger == "manual":
            self.undoable.append(edit)
        elif edit.summary:  # it has taken in what the earlier edits left
            self.undoable.clear()

    def _summarise(self, edit: Edit, summary: Summary, place: int) -> None:
        ids = [slot.mark.id for slot in self.slots]
        if summary.first_kept not in ids:
            return
        cut = ids.index(summary.first_kept)
        old = {s.mark.id: s for s in self.slots[:cut] if s.mark.type in _UNASKED}
        front = [old.pop(key) for key in summary.front if key in old]
        back = [Slot(old.pop(key).mark, place) for key in summary.back if key in old]
        first = _made("summary", edit.id, summary.text, edit, place)
        self.slots = [first, *front, *self.slots[cut:], *back]
        alive = {*_keys(self.prefix), *(slot.mark.id for slot in self.slots)}
        self.texts = {key: texts for key, texts in self.texts.items() if key in alive}
        oldest = min((s.since for s in self.slots if s.mark.type == "reply"), default=0)
        self.shifts = [s for s in self.shifts if (s.undone_at or s.place) > oldest]
        self.invalidated_by = "compact"


_UNASKED = ("prompt", "document")


def _made(kind: str, identity: str, text: str, edit: Edit, place: int) -> Slot:
    record = Prompt(type="prompt", id=identity, time=edit.time, text=text)
    return Slot(Mark(place, kind, identity, record=record), place)


def _keys(prefix: Prefix | None) -> list[str]:
    return [part.key for part in (prefix.tools, *prefix.parts) if part] if prefix else []


def replay(marks: Sequence[Mark], places: Mapping[str, int]) -> Standing:
    undone = {m.record.edit: m.place for m in reversed(marks) if isinstance(m.record, Undo)}
    standing = Standing()
    for mark in marks:
        standing.take(mark, places, undone.get(mark.id))
    return standing
