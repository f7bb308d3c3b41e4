"""Choosing lines under a token limit. The choice is made in characters, which are free to count."""

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

from inspector.core.reducers.lines import clipped, with_gaps
from inspector.core.tokens.counter import Counter

_ATTEMPTS = 4
_GAP_COST = 24  # characters of ordinary text that take as many tokens as a gap's mark
_NARROWEST = 200


def fit(draft: Callable[[int], str], limit: int, count: Counter) -> str | None:
    """The fullest draft within `limit` tokens. `draft` takes its room in characters."""
    best, room, attempts = None, limit * 4, 0
    while room > 0 and (best is None or attempts < _ATTEMPTS):
        body = draft(room)
        if body == best:
            break
        tokens, attempts = max(count(body), 1), attempts + 1
        if tokens <= limit:
            best = body
            if tokens >= limit * 0.9:
                break
            room = int(room * min(limit * 0.97 / tokens, 2))
        else:
            caution = 0.95 if attempts < _ATTEMPTS else 0.6
            room = int(min(room, len(body)) * caution * limit / tokens)
    return best


class Selection:
    """Lines picked in order of importance until the room is used, and shown in their own order."""

    def __init__(self, lines: Sequence[str], room: int, widest: int) -> None:
        self._lines = lines
        self._width = max(widest, _NARROWEST)
        self._rows: dict[int, str] = {}
        self.room = room - _GAP_COST

    def add(self, places: Iterable[int]) -> bool:
        """Takes all of these lines, or none if they do not fit."""
        new = {at: clipped(self._lines[at], self._width) for at in places if at not in self._rows}
        cost = 0
        for at, row in new.items():
            follows = at - 1 in self._rows or at - 1 in new
            cost += len(row) + 1 + _GAP_COST * (1 - follows - (at + 1 in self._rows))
        if new and cost > self.room:
            return False
        self.room -= cost
        self._rows.update(new)
        return True

    def add_while_room(self, places: Iterable[int]) -> int:
        """Says how many it took."""
        return sum(1 for _ in takewhile(lambda at: self.add([at]), places))

    def text(self, *notes: str) -> str:
        """Empty when no line was taken."""
        if not self._rows:
            return ""
        rows, total = dict(self._rows), len(self._lines)
        places = sorted(rows)
        for before, after in zip([-1, *places], [*places, total], strict=True):
            between = range(before + 1, after)
            if len(between) <= 3 and sum(len(self._lines[at]) for at in between) <= _GAP_COST:
                rows.update((at, self._lines[at]) for at in between)
        return "\n".join([with_gaps(sorted(rows.items()), total), *notes])
