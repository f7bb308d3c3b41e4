"""A session in numbers alone, so that they can be kept on disk."""

from collections.abc import Mapping

from msgspec import Struct

from inspector.core.model import Limits, Section


class Figures(Struct, frozen=True):
    total: int
    sections: Mapping[Section, int]
    window: int | None
    compacts_at: int | None = None
    is_window_guessed: bool = False
    steps: tuple[int, ...] = ()  # what each recent call added
    calls_left: int | None = None
    findings: int | None = None  # None until they have been looked for
    serious: int = 0  # those of high severity
    is_mid_turn: bool = False  # by its last record, the agent has more to do
    updated: float | None = None  # the time of that record
    is_anchored: bool = False  # a call has measured it, so the disk cannot change its total
    checked: float = 0.0

    @property
    def share(self) -> float | None:
        return self.total / self.window if self.window else None

    @property
    def fullness(self) -> float:
        """One where the client compacts."""
        ceiling = self.compacts_at or self.window
        return self.total / ceiling if ceiling else 0.0

    @property
    def growth(self) -> int | None:
        """Tokens for each call, of those that added any."""
        grown = [step for step in self.steps if step]
        return round(sum(grown) / len(grown)) if grown else None

    @property
    def limits(self) -> Limits:
        return Limits(self.window, self.compacts_at, "", self.is_window_guessed)
