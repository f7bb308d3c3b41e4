"""Filtering and sorting the board. Subagents stay under their parent."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from math import inf
from pathlib import Path

from inspector.core.board.figures import Figures
from inspector.core.board.rows import Row
from inspector.core.model import Source

_FEW_SUBAGENTS = 3
_BY_FIGURES: dict[str, Callable[[Figures], float]] = {
    "fullness": lambda figures: -figures.fullness,
    "size": lambda figures: -figures.total,
    "growth": lambda figures: -(figures.growth or 0),
    "left": lambda figures: inf if figures.calls_left is None else figures.calls_left,
    "findings": lambda figures: -(figures.findings or 0),
}


@dataclass(frozen=True, slots=True)
class Line:
    row: Row
    is_last: bool = False  # of the subagents that are shown
    hidden: int = 0  # its subagents that are not


def matches(row: Row, words: Iterable[str], now: float) -> bool:
    """Each lower-case word is in its folder, prompt or agent, starts its id or is its state."""
    folder = row.folder.removeprefix(Path.home().as_posix())
    text = f"~{folder} {row.title} {row.client.name} {row.client.key}".lower()
    state = "working" if row.is_working(now) else "idle"
    return all(
        word in text
        or word == state
        or row.listing.id.lower().startswith(word)
        or (word.startswith("/") and word in row.folder.lower())
        for word in words
    )


def arranged(
    rows: Iterable[Row],
    now: float,
    order: str = "recent",
    wanted: str = "",
    only_working: bool = False,
    unfolded: Mapping[Source, bool] | None = None,
) -> list[Line]:
    """A session that `unfolded` does not name shows its newest subagents and those at work."""
    words, families = wanted.lower().split(), defaultdict[Source | None, list[Row]](list)
    for row in rows:
        families[row.parent].append(row)

    def is_wanted(row: Row) -> bool:
        return (not only_working or row.is_working(now)) and (not words or matches(row, words, now))

    def rank(parent: Row) -> tuple[float, str, float]:
        family = (parent, *families.get(parent.source, ()))
        newest = -max(row.updated for row in family)
        if order in _BY_FIGURES:
            return _BY_FIGURES[order](parent.figures) if parent.figures else inf, "", newest
        if order == "project":
            return not parent.folder, parent.folder.lower(), newest
        # Those at work would change places with every record.
        if any(row.is_working(now) for row in family):
            return 0, f"{parent.folder} {parent.listing.id}", 0
        return 1, "", newest

    lines: list[Line] = []
    for parent in sorted(families[None], key=rank):
        children = sorted(families.get(parent.source, ()), key=lambda row: -row.updated)
        if is_wanted(parent):
            found = [row for row in children if not only_working or row.is_working(now)]
            few = _FEW_SUBAGENTS
        elif found := [row for row in children if is_wanted(row)]:
            few = len(found)
        else:
            continue
        is_unfolded = (unfolded or {}).get(parent.source)
        if is_unfolded is None:
            working = [row for row in found if row.is_working(now)]
            idle = [row for row in found if row not in working][: max(0, few - len(working))]
            shown = [*sorted(working, key=lambda row: row.listing.id), *idle]
        else:
            shown = found if is_unfolded else []
        lines.append(Line(parent, hidden=len(found) - len(shown)))
        lines += (Line(row, row is shown[-1]) for row in shown)
    return lines
