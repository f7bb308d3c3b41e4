"""Filtering and sorting the board. Subagents stay under their parent."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from math import inf
from typing import NamedTuple

from inspector.core.board.figures import Figures
from inspector.core.board.rows import QUIET, Row
from inspector.core.model import Source

_FEW_SUBAGENTS = 3
_BY_FIGURES: dict[str, Callable[[Figures], float]] = {
    "fullness": lambda figures: -figures.fullness,
    "size": lambda figures: -figures.total,
    "growth": lambda figures: -(figures.growth or 0),
    "left": lambda figures: inf if figures.calls_left is None else figures.calls_left,
    "findings": lambda figures: -(figures.findings or 0),
}


class Line(NamedTuple):
    row: Row
    is_last: bool = False  # of the subagents that are shown
    hidden: int = 0  # its subagents that are not


def matches(row: Row, words: Iterable[str], now: float) -> bool:
    """Each lower-case word is in its folder, prompt or agent, starts its id or is its state."""
    state = "working" if row.is_working(now) else "idle"
    return all(
        word in row.words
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
    words = wanted.lower().split()
    parents, subagents = list[Row](), defaultdict[Source, list[Row]](list)
    for row in rows:
        (subagents[row.parent] if row.parent else parents).append(row)
    families = [(parent, subagents.get(parent.source, [])) for parent in parents]

    def is_wanted(row: Row) -> bool:
        return (not only_working or row.is_working(now)) and (not words or matches(row, words, now))

    lines: list[Line] = []
    for parent, children in sorted(families, key=lambda pair: _rank(pair[0], pair[1], order, now)):
        if is_wanted(parent):
            found = children and [r for r in children if not only_working or r.is_working(now)]
            few = _FEW_SUBAGENTS
        elif found := [row for row in children if is_wanted(row)]:
            few = len(found)
        else:
            continue
        shown = found and _shown(found, (unfolded or {}).get(parent.source), few, now)
        lines.append(Line(parent, hidden=len(found) - len(shown)))
        lines += [Line(row, row is shown[-1]) for row in shown]
    return lines


def _rank(parent: Row, children: list[Row], order: str, now: float) -> tuple[float, str, float]:
    newest = max(row.updated for row in (parent, *children)) if children else parent.updated
    if order in _BY_FIGURES:
        return _BY_FIGURES[order](parent.figures) if parent.figures else inf, "", -newest
    if order == "project":
        return not parent.folder, parent.folder.lower(), -newest
    if now - newest < QUIET and any(row.is_working(now) for row in (parent, *children)):
        # By time, they would change places with every record.
        return 0, f"{parent.folder} {parent.listing.id}", 0
    return 1, "", -newest


def _shown(subagents: list[Row], is_unfolded: bool | None, few: int, now: float) -> list[Row]:
    if is_unfolded is False:
        return []
    working = sorted((r for r in subagents if r.is_working(now)), key=lambda row: row.listing.id)
    idle = sorted((r for r in subagents if not r.is_working(now)), key=lambda row: -row.updated)
    return working + idle[: None if is_unfolded else max(0, few - len(working))]
