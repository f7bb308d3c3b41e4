"""An item's size before any call has measured it, corrected by the session's own steps."""

from collections.abc import Sequence

from msgspec import Struct

from inspector.core.model import Call, Fidelity, Item, Kind
from inspector.core.tokens.counter import Counter
from inspector.core.tokens.families import Family

# The correction stops moving after this many steps, so a long session is never sized again.
CALIBRATION_STEPS = 25
_FEWEST_STEPS = 3
_SMALLEST_STEP = 150
_CORRECTION_RANGE = (0.6, 1.6)


class Estimator(Struct, frozen=True):
    family: Family
    count: Counter
    correction: float = 1.0

    def size(self, item: Item) -> int:
        if item.deferred:
            return 0
        text = self.count(item.text) * self.family.scale * self.correction
        return max(1, round(text) + self.family.overhead(item))

    def step_ratio(self, items: Sequence[Item], before: Call, call: Call) -> float | None:
        """Real over expected text between two calls, if the file shows all that was added."""
        added = items[before.start : call.start]
        if before.model != call.model or any(map(is_open_ended, added)):
            return None
        expected = sum(self.count(item.text) for item in added) * self.family.scale
        real = call.usage.input - before.usage.input - sum(map(self.family.overhead, added))
        return real / expected if expected >= _SMALLEST_STEP and real > 0 else None


def is_open_ended(item: Item) -> bool:
    """Whether the item can be far larger than its text. Stored thinking is often a summary."""
    return item.kind is Kind.THINKING or item.fidelity is Fidelity.OPAQUE


def correction_from(ratios: Sequence[float]) -> float:
    if len(ratios) < _FEWEST_STEPS:
        return 1.0
    low, high = _CORRECTION_RANGE
    # Unstored reminders only ever add to a step, so take the lower median.
    return round(min(high, max(low, sorted(ratios)[(len(ratios) - 1) // 2])), 2)
