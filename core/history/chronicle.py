"""The calls of a whole session, and the points at which something left its context."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from math import inf
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.clients.base import Transcript
from inspector.core.clients.events import Break, Called, Change, Event, Moment, Queued
from inspector.core.errors import InspectorError
from inspector.core.model import Call, Context, Source, Usage
from inspector.core.text import plural
from inspector.core.tokens.prices import cost


class Step(Struct, frozen=True, eq=False, dict=True):
    number: int  # from 1
    call: Call
    moment: Moment
    billed: Usage
    era: int
    changes: frozenset[Change]  # since the call before

    @cached_property
    def dollars(self) -> float | None:
        return cost(self.call.model, self.billed, self.call.time)


class Era(Struct, frozen=True):
    """A stretch in which the context only grew."""

    number: int  # from 0
    first: int  # how many calls came before it
    last: int  # the number of its last call, or of the one before if it has none
    end: Break | None  # None for the present


class Chronicle(Struct, frozen=True, eq=False, dict=True):
    steps: tuple[Step, ...]
    eras: tuple[Era, ...]
    queued: tuple[Queued, ...]
    subagents: Callable[[], Iterable[Source]]
    log: Path | None  # the newest file, if the session is one of JSON lines

    @cached_property
    def dollars(self) -> float | None:
        """At list prices; None if a model has none."""
        costs = [step.dollars for step in self.steps]
        return None if None in costs else sum(filter(None, costs))

    def step(self, number: int) -> Step:
        if not 1 <= number <= len(self.steps):
            count = plural(len(self.steps), "call")
            raise InspectorError(f"There is no call {number}: the session has {count}.")
        return self.steps[number - 1]

    def through(self, number: int) -> Chronicle:
        """As it was when that call was made."""
        step = self.step(number)
        present = replace(self.eras[step.era], last=number, end=None)
        eras = (*self.eras[: step.era], present)
        then = step.call.time
        queued = tuple(q for q in self.queued if then and q.time and q.time < then)
        return Chronicle(self.steps[:number], eras, queued, self.subagents, self.log)

    def places(self, era: Era, context: Context) -> dict[int, Call]:
        """The context's record of each of the era's calls, by number.

        Some clients give a call no id, so it is also known by its figures.
        """
        by_id = {call.id: call for call in context.calls}
        waiting, found = [call for call in context.calls if call.usage.input], {}
        for step in reversed(self.steps[era.first : era.last]):
            if call := by_id.get(step.call.id):
                found[step.number] = call
            elif same := [at for at, c in enumerate(waiting[-8:]) if c.usage == step.call.usage]:
                place = max(0, len(waiting) - 8) + same[-1]
                found[step.number], waiting = waiting[place], waiting[:place]
        return dict(reversed(found.items()))


class Index:
    """Reads a session's events a little at a time, and then only what is appended."""

    def __init__(self, transcript: Transcript, is_priced: bool = False) -> None:
        """`is_priced` works the costs out here, so that whoever shows them need not wait."""
        self._transcript, self._is_priced = transcript, is_priced
        self._start()

    def _start(self) -> None:
        self._generation, self._events = self._transcript.generation, self._transcript.events()
        self._steps: list[Step] = []
        self._numbers: dict[str, int] = {}
        self._eras: list[Era] = []
        self._queued: list[Queued] = []
        self._changes: set[Change] = set()
        self._reading: Iterator[Sequence[Event]] | None = None

    def whole(self) -> Chronicle:
        chronicle = self.advance(inf)
        assert chronicle
        return chronicle

    def advance(self, seconds: float) -> Chronicle | None:
        """Read on for about this long. None until the end of the session is reached."""
        if self._generation != self._transcript.generation:
            self._start()
        deadline, is_resumed = time.monotonic() + seconds, self._reading is not None
        reading, self._reading = self._reading or self._events.more(), None
        for events in reading:
            for event in events:
                self._take(event)
            if time.monotonic() > deadline:
                self._reading = reading
                return None
        if is_resumed:  # that reading ended where the file did when it began
            return self.advance(inf)
        eras = (*self._eras, self._era(None))
        steps, queued = tuple(self._steps), tuple(self._queued)
        chronicle = Chronicle(steps, eras, queued, self._events.subagents, self._events.log)
        if self._is_priced:
            _ = chronicle.dollars
        return chronicle

    def _era(self, end: Break | None) -> Era:
        return Era(len(self._eras), self._eras[-1].last if self._eras else 0, len(self._steps), end)

    def _take(self, event: Event) -> None:
        match event:
            case Called():
                self._take_call(event)
            case Break():
                self._eras.append(self._era(event))
            case Queued():
                self._queued.append(event)
            case _:
                self._changes.add(event)

    def _take_call(self, event: Called) -> None:
        call, steps, era = event.call, self._steps, len(self._eras)
        number = self._numbers.setdefault(call.id, len(steps) + 1)
        billed = event.billed or call.usage
        if number > len(steps):
            if self._is_priced and steps:
                _ = steps[-1].dollars
            steps.append(Step(number, call, event.moment, billed, era, frozenset(self._changes)))
            self._changes.clear()
        elif (known := steps[number - 1]).era == era:  # a copy in a later era is not a new call
            steps[number - 1] = Step(number, call, event.moment, billed, era, known.changes)
