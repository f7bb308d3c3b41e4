"""What stands in a log, as a context. The library, the app and a plan's preview all come here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from inspector.core import paths
from inspector.core.clients.base import Editor
from inspector.core.clients.common import damage
from inspector.core.clients.common.assembly import Assembly, guessed_limits
from inspector.core.clients.common.entries import Entry, EntryConversation, Layout
from inspector.core.clients.native import entries as make
from inspector.core.clients.native import prefix as cached
from inspector.core.clients.native.records import (
    Document,
    Header,
    Prefix,
    Prompt,
    Record,
    Reply,
    Result,
)
from inspector.core.clients.native.request import SHAPES, Renderer
from inspector.core.clients.native.standing import Shift, Slot, Standing
from inspector.core.clients.native.storage import KEY
from inspector.core.model import Context, Finding, Item, Limits, Usage
from inspector.core.wire.parts import Part
from inspector.core.wire.request import Request

# Between two replies. The current message is last.
_ORDER = {"result": 0, "summary": 1, "document": 2, "prompt": 3}
_NOTHING: dict[tuple[int, int], str] = {}
_NO_PREFIX = Prefix(type="prefix", id="none")
_MAY_COMPACT = "The log holds the whole request, but the agent may compact before it sends it."
_WILL_REBUILD = "The agent rebuilds its cached parts before its next request; they may change."


class View(Struct, frozen=True, eq=False):
    """A log at one moment. It never changes."""

    header: Header
    standing: Standing
    records: Mapping[str, Record]  # those of the slots that could be read


class NativeConversation(EntryConversation, frozen=True, eq=False):
    last_sent: Callable[[], Request | None] = lambda: None

    def last_request(self) -> Request | None:
        return self.last_sent()


class Projection:
    """Given each version of a log, it makes only what is new."""

    def __init__(self) -> None:
        self._assembly = Assembly(KEY)
        self._made: dict[object, tuple[tuple[Any, ...], Any]] = {}
        self._earlier = self._made

    def twin(self) -> Projection:
        """It starts from our work, and may be used by another thread."""
        twin = Projection()
        twin._assembly, twin._made = self._assembly.twin(), self._made
        return twin

    def context(
        self,
        view: View,
        make_editor: Callable[[Layout], Editor],
        last_sent: Callable[[], Request | None] = lambda: None,
        broken: Sequence[Finding] = (),
        skipped_lines: int = 0,
    ) -> Context:
        self._earlier, self._made = self._made, {}
        header, standing = view.header, view.standing
        folder, shape = paths.normalise(header.folder), SHAPES[header.api]
        prefix, settings = standing.prefix or _NO_PREFIX, standing.settings
        entries = [
            self._once(p.key, cached.part_entry, p, standing.texts.get(p.key, _NOTHING), folder)
            for p in cached.in_order(prefix)
        ]
        strays: list[str] = []
        entries += self._turns(view, folder, strays)
        tools: list[Item] = self._once(None, cached.tool_items, prefix, shape)
        notes = (_WILL_REBUILD if standing.invalidated_by else _MAY_COMPACT,)
        render = Renderer(header, settings, prefix)
        models = (entry.call.model for entry in reversed(entries) if entry.call)
        model = (settings.model if settings else next(models, None)) or None
        if settings and settings.window:
            limits = Limits(settings.window, settings.compacts_at, "as recorded")
        else:
            limits = guessed_limits(model, entries, None)
        return self._assembly.context(
            NativeConversation(entries, render, notes, shape, make_editor, last_sent=last_sent),
            model,
            folder,
            limits,
            inferred=tools,
            broken=[
                *broken,
                *([damage.orphans(len(strays), ())] if strays else []),
                *cached.findings_on(prefix, folder),
            ],
            skipped_lines=skipped_lines,
        )

    def _once[T](self, key: object, work: Callable[..., T], *arguments: Any) -> T:
        known = self._earlier.get(key)
        if known is None or known[0] != arguments:
            known = arguments, work(*arguments)
        self._made[key] = known
        result: T = known[1]
        return result

    def _turns(self, view: View, folder: str, strays: list[str]) -> Iterator[Entry]:
        standing, shape = view.standing, SHAPES[view.header.api]
        shifts = tuple(standing.shifts)
        behind = frozenset(shift.place for shift in shifts if shift.touched is None)
        ahead = [shift for shift in shifts if shift.touched]
        asked: dict[str, Part] = {}
        for slot in _in_order([slot for slot in standing.slots if slot.mark.id in view.records]):
            key = slot.mark.id
            record, texts = view.records[key], standing.texts.get(key, _NOTHING)
            match record:
                case Reply():
                    usage, is_intact = self._once(
                        (key, "figures"), _as_things_stand, record, slot.since, shifts, behind
                    )
                    # Signed thinking is valid only while all before it is unchanged.
                    thinks = is_intact or view.header.api != "anthropic"
                    own = self._once(key, make.reply_entries, record, texts, shape, usage, thinks)
                    asked = {p.call_id: p for e in own for p in e.message.parts if p.kind == "call"}
                    yield from own
                case Result() if call := asked.pop(record.call_id, None):
                    yield self._once(key, make.result_entry, record, texts, call, folder)
                case Result():
                    strays.append(key)
                case Document():
                    yield self._once(key, make.document_entry, record, texts, folder)
                case Prompt():
                    is_summary = slot.mark.type == "summary"
                    yield self._once(key, make.prompt_entry, record, texts, is_summary)
            if ahead and (reached := [s for s in ahead if s.touched and key in s.touched]):
                behind |= {shift.place for shift in reached}
                ahead = [shift for shift in ahead if shift.place not in behind]


def _in_order(slots: list[Slot]) -> Iterator[Slot]:
    turn: list[Slot] = []
    for slot in (*slots, None):
        if slot and slot.mark.type != "reply":
            turn.append(slot)
            continue
        yield from sorted(turn, key=lambda waiting: _ORDER[waiting.mark.type])
        yield from [slot] if slot else ()
        turn = []


def _as_things_stand(
    reply: Reply, asked_at: int, shifts: Sequence[Shift], behind: frozenset[int]
) -> tuple[Usage | None, bool]:
    """Its figures, if they would now be others, and whether all that it saw is unchanged.

    `behind` has the places of the shifts that touch anything before the reply.
    """
    figures, counted_at, growth, is_intact = reply.usage, asked_at, 0, True
    for shift in shifts:
        if shift.undone_at is None and shift.place > asked_at:
            is_intact &= shift.place not in behind
            if reply.id in shift.usage:
                figures, counted_at, growth = shift.usage[reply.id], shift.place, 0
            elif shift.place in behind:
                growth += shift.growth
    for shift in shifts:
        if shift.undone_at is not None and shift.place in behind:
            is_intact &= not shift.place <= asked_at < shift.undone_at
            growth -= shift.growth if shift.place <= counted_at < shift.undone_at else 0
    if not figures.input or (figures is reply.usage and not growth):
        return None, is_intact
    return Usage(max(1, figures.input + growth), figures.output), is_intact
