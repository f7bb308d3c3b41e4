"""The number and cost of a whole file's calls, which the current context alone cannot give."""

import time
from dataclasses import dataclass

from inspector.core.clients.base import Transcript
from inspector.core.tokens.prices import cost


@dataclass(frozen=True, slots=True)
class Spending:
    calls: int
    dollars: float | None  # at list prices; None if a model has none


class SpendingIndex:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._generation = transcript.generation
        self._position = 0
        self._costs: dict[str, float | None] = {}

    def advance(self, seconds: float) -> Spending | None:
        """Read on for about this long. None until the end of the file is reached."""
        if self._generation != self._transcript.generation:
            self._generation, self._position, self._costs = self._transcript.generation, 0, {}
        deadline, latest, finished = time.monotonic() + seconds, {}, True
        for position, call in self._transcript.calls_from(self._position):
            latest[call.id] = call
            moved, self._position = position > self._position, position
            if moved and time.monotonic() > deadline:
                finished = False
                break
        for call in latest.values():
            self._costs[call.id] = cost(call.model, call.usage, call.time)
        if not finished:
            return None
        known = [dollars for dollars in self._costs.values() if dollars is not None]
        return Spending(len(self._costs), sum(known) if len(known) == len(self._costs) else None)
