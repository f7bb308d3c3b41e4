"""A context's size, by item and by section."""

from collections.abc import Mapping
from dataclasses import dataclass

from inspector.core.model import Section


@dataclass(frozen=True, slots=True, eq=False)
class Budget:
    sizes: tuple[int, ...]  # one for each item of the context
    measured: tuple[bool, ...]  # whether the size comes from the provider's figures
    sections: Mapping[Section, int]
    opening_gap: int  # unlogged tokens in the first request
    gaps: Mapping[str, int]  # unlogged tokens that later calls added, by call id
    estimated: int  # the part of the total that the provider has not counted yet

    @property
    def total(self) -> int:
        return sum(self.sections.values())
