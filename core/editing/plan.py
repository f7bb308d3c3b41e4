"""What to change in a context. A plan names items and calls by id, so it outlives growth."""

from collections.abc import Mapping
from enum import StrEnum

from msgspec import Struct, field
from msgspec.structs import replace

from inspector.core.errors import InspectorError
from inspector.core.model import Context, Item


class Operation(StrEnum):
    EVICT = "evict"
    TRIM = "trim"
    EXTRACT = "extract"
    DIFF = "diff"
    NARROW = "narrow"
    OUTLINE = "outline"
    REFRESH = "refresh"
    SETTLE = "settle"


class Compaction(Struct, frozen=True):
    """Everything before one call's reply gives way to a summary, except the `carried` items."""

    first_kept_call: str
    summary: str
    carried: frozenset[str]
    tokens_before: int


class Plan(Struct, frozen=True):
    stubs: Mapping[str, str] = field(default_factory=dict)  # the text that each item becomes
    compaction: Compaction | None = None
    restored: tuple[str, ...] = ()  # each is added at the end, as a message of the user's
    operations: Mapping[str, Operation] = field(default_factory=dict)  # that made each stub
    pins: tuple[str, ...] = ()  # texts, since a fork may give its items new ids

    def changing(self, changes: Mapping[str, tuple[Operation, str]]) -> Plan:
        return replace(
            self,
            stubs={**self.stubs, **{item: text for item, (_, text) in changes.items()}},
            operations={**self.operations, **{item: how for item, (how, _) in changes.items()}},
        )

    def keeping(self, *items: str) -> Plan:
        return replace(
            self,
            stubs={key: text for key, text in self.stubs.items() if key not in items},
            operations={key: how for key, how in self.operations.items() if key not in items},
        )

    def with_summary(self, summary: str) -> Plan:
        if self.compaction is None or not summary.strip():
            raise InspectorError("A summary cannot be empty.")
        return replace(self, compaction=replace(self.compaction, summary=summary.strip()))

    @property
    def is_for_size(self) -> bool:
        """Whether its only point is to make the context smaller."""
        correcting = {Operation.REFRESH, Operation.SETTLE}.intersection(self.operations.values())
        return not (correcting or self.restored)

    def is_pinned(self, item: Item) -> bool:
        return any(pin in item.text for pin in self.pins)

    def within(self, context: Context) -> Plan:
        """Without the parts that a rewind or the agent's own compaction has overtaken."""
        calls = {call.id for call in context.calls if not call.carried_over}
        plan = self.keeping(*self.stubs.keys() - {item.id for item in context.items})
        if self.compaction and self.compaction.first_kept_call not in calls:
            return replace(plan, compaction=None)
        return plan

    def __len__(self) -> int:
        """A pin changes nothing by itself."""
        return len(self.stubs) + (self.compaction is not None) + len(self.restored)
