"""Keeping requests within the model's window."""

from msgspec import Struct

from inspector.core.errors import InspectorError
from inspector.core.library.values import ContextOverflowError
from inspector.core.model import Kind
from inspector.core.session import Snapshot
from inspector.core.settings import parse_size
from inspector.core.text import abbreviate
from inspector.core.tokens.prices import published_window

BUFFER = 13_000

_DOUBT = 0.15  # of the tokens that the provider has not counted yet
_REPAIR = 50  # tokens of the stand-in for a missing result


class Window(Struct, frozen=True):
    size: int
    max_output: int
    compacts_at: int

    @classmethod
    def of(
        cls, model: str, size: int | None, max_output: int, compact_at: str | int | None
    ) -> Window:
        if (size := published_window(model) if size is None else size) is None:
            raise InspectorError(f"The window of {model!r} is not known; give it as `window`.")
        if not 0 < max_output < size:
            raise InspectorError(
                f"max_output, {max_output:,}, has to be within the window, {size:,}."
            )
        usable = size - max_output
        if compact_at is None:
            return cls(size, max_output, max(usable - BUFFER, usable // 2))
        try:
            chosen = parse_size(str(compact_at)).within(size)
        except ValueError as error:
            raise InspectorError(
                f"compact_at is tokens, or a share such as '80%': {error}."
            ) from None
        return cls(size, max_output, min(chosen or 1, usable))

    @property
    def ceiling(self) -> int:
        """The most that a compaction may leave, none of which the provider has counted."""
        usable = self.size - self.max_output
        return min(self.compacts_at, max(usable - BUFFER, int(usable / (1 + _DOUBT))))

    def is_due(self, snapshot: Snapshot) -> bool:
        return snapshot.budget.total > self.compacts_at or not self.holds(snapshot)

    def holds(self, snapshot: Snapshot) -> bool:
        budget, kinds = snapshot.budget, [item.kind for item in snapshot.context.items]
        repairs = (kinds.count(Kind.CALL) - kinds.count(Kind.RESULT)) * _REPAIR
        margin = min(BUFFER, int(budget.estimated * _DOUBT))
        return budget.total + repairs + margin <= self.size - self.max_output

    def overflow(self, snapshot: Snapshot) -> ContextOverflowError:
        ranked = sorted(snapshot.budget.sections.items(), key=lambda pair: -pair[1])
        held = ", ".join(f"{name} {abbreviate(size)}" for name, size in ranked if size)
        return ContextOverflowError(
            f"The request cannot be made smaller than about {snapshot.budget.total:,} tokens "
            f"({held}). With {self.max_output:,} for the reply and a margin, that does not fit a "
            f"window of {self.size:,}."
        )
