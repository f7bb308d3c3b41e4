"""A plan as changes to entries, which each agent's editor turns into its own records."""

from collections.abc import Iterable, Mapping
from uuid import NAMESPACE_OID, UUID, uuid5

from msgspec import Struct, field

from inspector.core.clients.common.entries import Entry, Layout, part_keys
from inspector.core.clients.common.notes import MARK, is_stub, item_note, notes_in, usage_note
from inspector.core.editing.plan import Plan
from inspector.core.errors import InspectorError
from inspector.core.model import Item, Json, Kind, Usage
from inspector.core.text import one_line
from inspector.core.wire.parts import Part, text_part

NO_RESULT = "[The session was forked before this call's result came. It may have taken effect.]"

_PAIRED_OR_SIGNED = (Kind.CALL, Kind.RESULT, Kind.THINKING)


def check_stubs(items: Iterable[Item], plan: Plan) -> None:
    for item in items:
        text = plan.stubs.get(item.id)
        is_empty = text is not None and not text.strip() and item.kind is not Kind.THINKING
        if is_empty or (text is not None and item.locked):
            reason = item.locked or "the API accepts no empty text"
            raise InspectorError(f"“{one_line(item.label, 40)}” cannot be changed: {reason}.")


def is_carried(item: Item, plan: Plan) -> bool:
    carried = plan.compaction.carried if plan.compaction else ()
    return item.id in carried and item.kind not in _PAIRED_OR_SIGNED


def stable_id(*seeds: object) -> UUID:
    """The same plan gives the same ids, so that the preview's items are the fork's."""
    return uuid5(NAMESPACE_OID, ":".join(map(str, seeds)).encode(errors="replace").decode())


class Change(Struct, eq=False):
    """What becomes of one entry. Parts are named by their index."""

    entry: Entry
    items: list[Item]
    texts: dict[int, str] = field(default_factory=dict)  # "" drops thinking
    carried: list[int] = field(default_factory=list)  # through a compaction
    usage: Usage | None = None

    @property
    def is_made(self) -> bool:
        return bool(self.texts or self.usage)

    def notes(self) -> Json:
        """For its record, changed in place."""
        keys = part_keys(self.entry.message.parts)
        parts = {keys[at]: self._note(at) for at, text in self.texts.items() if text}
        notes = dict(self.entry.notes)
        if parts:
            notes["parts"] = notes_in(notes, "parts") | parts
        return notes | ({"adjusted": usage_note(self.usage)} if self.usage else {})

    def notes_of_copy(self, indices: Iterable[int]) -> Json:
        """For a new record that has only these parts."""
        return {"parts": {str(place): self._note(at) for place, at in enumerate(indices)}}

    def texts_of_copy(self) -> dict[int, str]:
        """Those that leave only the carried parts."""
        left_out = {at: "" for at in range(len(self.items)) if at not in self.carried}
        return self.texts | left_out

    def text(self, index: int) -> str:
        return self.texts.get(index, self.items[index].text)

    def _note(self, index: int) -> Json:
        item = self.items[index]
        is_evicted = is_stub(item.kind, self.texts[index]) if index in self.texts else item.evicted
        return item_note(item) | ({"evicted": True} if is_evicted else {})


class Revision:
    def __init__(self, layout: Layout, plan: Plan, usage: Mapping[str, Usage]) -> None:
        changes = [Change(entry, items) for entry, items in layout.entries]
        check_stubs((item for change in changes for item in change.items), plan)
        calls = {c.entry.call.id: at for at, c in enumerate(changes) if c.entry.call}
        cut = calls.get(plan.compaction.first_kept_call) if plan.compaction else None
        self.compaction = None if cut is None else plan.compaction
        self.compacted, self.kept = changes[: cut or 0], changes[cut or 0 :]
        is_disturbed = self.compaction is not None
        for change in changes:
            for index, item in enumerate(change.items):
                is_disturbed |= item.id in plan.stubs
                if item.kind is not Kind.THINKING:
                    if item.id in plan.stubs:
                        change.texts[index] = plan.stubs[item.id]
                # Signed thinking is valid only while all before it is unchanged.
                elif item.id in plan.stubs or (is_disturbed and layout.signs_thinking):
                    change.texts[index] = ""
            change.usage = usage.get(change.entry.call.id) if change.entry.call else None
        for change in self.compacted:
            change.carried = [at for at, i in enumerate(change.items) if is_carried(i, plan)]
        last = changes[-1].entry.id if changes else ""
        self.restored = {stable_id(last, at, text): text for at, text in enumerate(plan.restored)}

    @property
    def carried(self) -> list[Change]:
        return [change for change in self.compacted if change.carried]

    @property
    def summary_place(self) -> int:
        """How many of the compacted entries are instructions that go before the summary."""
        spoken = (Kind.PROMPT, Kind.REPLY)
        firsts = (
            place
            for place, change in enumerate(self.compacted)
            if any(change.items[at].kind in spoken for at in change.carried)
        )
        return next(firsts, len(self.compacted))

    def new_id(self, name: object) -> UUID:
        """For a record that the compaction adds."""
        before = self.compacted[-1].entry.id if self.compacted else ""
        return stable_id(before, self.kept[0].entry.id, name)

    def missing_results(self) -> list[Part]:
        """For the calls of the last reply that have none, so that a message can follow."""
        waiting: dict[str, Part] = {}
        for change in self.kept:
            for part in change.entry.message.parts:
                if part.kind == "call":
                    waiting[part.call_id] = part
                elif part.kind == "result":
                    waiting.pop(part.call_id, None)
                elif change.entry.message.role == "user":
                    waiting.clear()
        content = (text_part(NO_RESULT),)
        return [
            Part("result", call_id=call.call_id, name=call.name, content=content, failed=True)
            for call in waiting.values()
        ]

    def lowered(self, total: int) -> dict[Change, Usage]:
        """The figures for an agent that compacts by its last reply's. `total` is the fork's."""
        figures = {change: change.usage for change in self.kept if change.usage}
        for change in reversed(self.kept):
            if (call := change.entry.call) and call.usage.input:
                if call.usage.input > total:  # it was made before the agent's own clearing
                    figures.setdefault(change, Usage(total, call.usage.output))
                break
        return figures


def noted(record: Json, notes: Json) -> Json:
    return record | {MARK: notes} if notes else record


def with_billed(change: Change) -> Json:
    """Its notes, for a record whose own figures are lowered."""
    call = change.entry.call
    return ({"billed": usage_note(call.usage)} if call else {}) | change.notes()
