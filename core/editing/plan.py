"""What to change in a context. A plan names items and calls by id, so it outlives growth."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from inspector.core.model import Context


@dataclass(frozen=True, slots=True)
class Compaction:
    """Everything before one call's reply gives way to a summary, except the `carried` items."""

    first_kept_call: str
    summary: str
    carried: frozenset[str]
    tokens_before: int


@dataclass(frozen=True, slots=True)
class Plan:
    stubs: Mapping[str, str] = field(default_factory=dict)  # the text that each item becomes
    compaction: Compaction | None = None
    restored: tuple[str, ...] = ()  # each is added at the end, as a message of the user's

    def within(self, context: Context) -> "Plan":
        """Without the parts that a rewind or the agent's own compaction has overtaken."""
        items = {item.id for item in context.items}
        calls = {call.id for call in context.calls if not call.carried_over}
        compaction = self.compaction
        return Plan(
            {key: text for key, text in self.stubs.items() if key in items},
            compaction if compaction and compaction.first_kept_call in calls else None,
            self.restored,
        )

    def __len__(self) -> int:
        return len(self.stubs) + (self.compaction is not None) + len(self.restored)
