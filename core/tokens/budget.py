"""A context's size, by item and by section."""

from collections.abc import Mapping

from msgspec import Struct

from inspector.core.model import Section

_FAR_FROM_THE_END, _NEAR_THE_START = 40_000, 0.15  # in tokens, and as a share


class Budget(Struct, frozen=True, eq=False):
    sizes: tuple[int, ...]  # one for each item of the context
    measured: tuple[bool, ...]  # whether the size comes from the provider's figures
    sections: Mapping[Section, int]
    opening_gap: int  # unlogged tokens in the first request
    gaps: Mapping[str, int]  # unlogged tokens that later calls added, by call id
    estimated: int  # the part of the total that the provider has not counted yet

    @property
    def total(self) -> int:
        return sum(self.sections.values())


class Depth(Struct, frozen=True):
    """How far into the context something lies."""

    before: int  # tokens
    since: int

    @classmethod
    def of(cls, budget: Budget, place: int, share_of_item: float = 0.0) -> Depth:
        within = round(budget.sizes[place] * share_of_item)
        before = budget.opening_gap + sum(budget.sizes[:place]) + within
        return cls(before, max(0, budget.total - before))

    @property
    def share(self) -> float:
        return self.before / max(1, self.before + self.since)

    @property
    def is_buried(self) -> bool:
        """The middle of a long context gets the least attention."""
        return self.since >= _FAR_FROM_THE_END and self.share > _NEAR_THE_START
