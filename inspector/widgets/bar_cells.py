"""Dividing a row of cells among runs of tokens, to an eighth of a cell."""

from collections.abc import Sequence

from msgspec import Struct

from inspector.core.model import Section


class Run(Struct, frozen=True):
    tokens: int
    section: Section | None = None
    state: str = ""  # "stale" or "leaving" in a section; "free" or "reserve" outside


class Cell(Struct, frozen=True):
    left: Run
    right: Run
    eighths: int = 8  # how much of the cell `left` takes


def cells_of(runs: Sequence[Run], width: int) -> list[Cell]:
    runs = [run for run in runs if run.tokens > 0]
    whole = sum(run.tokens for run in runs)
    if not whole or width <= 0:
        return []
    owners: list[int] = []  # for each eighth, the run that it belongs to
    running = 0
    for number, run in enumerate(runs):
        running += run.tokens
        end = min(round(running * width * 8 / whole), width * 8 - (len(runs) - number - 1))
        owners += [number] * max(1, end - len(owners))  # nothing is too small to see
    cells = []
    for start in range(0, width * 8, 8):
        inside = owners[start : start + 8]
        beside = {*owners[max(0, start - 1) : start], *owners[start + 8 : start + 9]}
        # A cell has two colours. They go first to the largest runs that no other cell shows.
        ranked = sorted((number in beside, -runs[number].tokens, number) for number in set(inside))
        shown = sorted(number for *_, number in ranked[:2])
        left, right = shown[0], shown[-1]
        is_left_smaller = runs[left].tokens <= runs[right].tokens  # the larger takes up any slack
        eighths = inside.count(left) if is_left_smaller else 8 - inside.count(right)
        cells.append(Cell(runs[left], runs[right], eighths))
    return cells
