"""How each family of models counts, relative to o200k_base."""

import re
from functools import cache

from msgspec import Struct

from inspector.core.model import Item, Kind

_CLAUDE = re.compile(r"claude-(?:[a-z]+-)?(\d)(?:[-.](\d)(?!\d))?")
_PIXELS_PER_TOKEN = 750
_MESSAGE_FRAME = 3


class Family(Struct, frozen=True):
    scale: float
    per_call: int
    per_parameter: int
    per_result: int
    largest_image: int = 1_600
    per_arrow: float = 0  # the padded `   12→` before each line costs less than `scale` makes it

    def overhead(self, item: Item) -> int:
        """What an item costs besides its text."""
        if item.kind is Kind.CALL:
            frame = self.per_call + self.per_parameter * item.parameters
        else:
            frame = self.per_result if item.kind is Kind.RESULT else _MESSAGE_FRAME
        frame += round(self.per_arrow * item.text.count("→")) if item.kind is Kind.RESULT else 0
        return frame + item.unseen_tokens + sum(self._image(*size) for size in item.images)

    def _image(self, width: int, height: int) -> int:
        return min(width * height // _PIXELS_PER_TOKEN or self.largest_image, self.largest_image)


_CLAUDE_TO_4_6 = Family(1.21, per_call=34, per_parameter=14, per_result=13, per_arrow=-1.5)
_CLAUDE_FROM_4_7 = Family(1.59, per_call=38, per_parameter=16, per_result=16, largest_image=4_784)
_GEMINI = Family(1.09, per_call=12, per_parameter=0, per_result=11, largest_image=1_120)
_OTHER = Family(1.0, per_call=18, per_parameter=0, per_result=8)


def claude_generation(model: str | None) -> tuple[int, int] | None:
    """(4, 6) for claude-opus-4-6, and None for another maker's model."""
    match = _CLAUDE.search(model or "")
    return (int(match[1]), int(match[2] or 0)) if match else None


@cache
def family_of(model: str | None) -> Family:
    generation = claude_generation(model)
    if generation is None:
        return _GEMINI if "gemini" in (model or "") else _OTHER
    return _CLAUDE_FROM_4_7 if generation >= (4, 7) else _CLAUDE_TO_4_6
