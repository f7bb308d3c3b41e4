"""A session's window in a few cells, for the board and the status line."""

from typing import Literal

from msgspec import Struct

from inspector.core.board.figures import Figures
from inspector.core.model import Section
from inspector.display import SECTION_LETTERS, SECTION_NAMES

NEARLY_FULL = 0.85
FEW_CALLS = 10

# A solid bar needs a known background, and letters need no colour.
Style = Literal["solid", "dotted", "letters"]


class Span(Struct, frozen=True):
    text: str
    look: Section | str = "text"  # a section's colour, or one of the palette's


def small_bar(figures: Figures, width: int, style: Style) -> list[Span]:
    free, reserve = figures.limits.room(figures.total)
    whole = max(1, figures.total + free + reserve)
    used = max(bool(figures.total), round(width * figures.total / whole))
    reserved = min(width - used, round(width * reserve / whole))
    cells = _nearest_shares(used, [figures.sections[section] for section in SECTION_NAMES])
    spans = [
        Span((SECTION_LETTERS[section] if style == "letters" else "▆") * count, section)
        for section, count in zip(SECTION_NAMES, cells, strict=True)
    ]
    if style == "solid":
        spans += [Span("▆" * (width - used - reserved), "track"), Span("▆" * reserved, "faint")]
    else:
        spans += [Span("·" * (width - used - reserved), "faint"), Span("░" * reserved, "faint")]
    return [span for span in spans if span.text]


def _nearest_shares(cells: int, sizes: list[int]) -> list[int]:
    """Each cell goes to the section that has least for its size (Sainte-Laguë's method)."""
    shares = [0] * len(sizes)
    for _ in range(cells):
        shares[max(range(len(sizes)), key=lambda at: sizes[at] / (2 * shares[at] + 1))] += 1
    return shares


def look_of_fullness(figures: Figures) -> str:
    fullness = figures.fullness
    return "danger" if fullness >= 1 else "warning" if fullness >= NEARLY_FULL else "text"


def look_of_findings(figures: Figures) -> str:
    return "danger" if figures.serious else "warning" if figures.findings else "muted"
