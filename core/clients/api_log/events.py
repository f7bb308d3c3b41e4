"""Each request as a call, and what it changed or dropped of the one before."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from inspector.core.clients.api_log.exchanges import exchanges_in, request_in
from inspector.core.clients.api_log.projection import Trace, trace_of
from inspector.core.clients.events import Break, Called, Cause, Change, Event, Moment
from inspector.core.model import Call, Source

_MOST_CONVERSATIONS = 20  # that take turns in one log

# The records from a place on, each with its own place and the next.
type Records = Callable[[int], Iterator[tuple[int, int, Any]]]


class Events:
    log = None

    def __init__(self, records: Records) -> None:
        self._records = records
        # The last request is read again, since its response may still be to come.
        self._start = 0
        self._last: tuple[Trace, Moment] | None = None
        self._set_aside: deque[Trace] = deque(maxlen=_MOST_CONVERSATIONS)

    def subagents(self) -> Iterator[Source]:
        return iter(())

    def more(self) -> Iterator[list[Event]]:
        spans: list[list[int]] = []

        def records() -> Iterator[Any]:
            for start, end, record in self._records(self._start):
                if request_in(record):
                    spans.append([start, end])
                elif spans:
                    spans[-1][1] = end
                yield record

        for number, exchange in enumerate(exchanges_in(records())):
            (start, end), trace, events = spans[number], trace_of(exchange), list[Event]()
            if self._last and start != self._start:
                events += self._differences(*self._last, trace)
            self._start, self._last = start, (trace, Moment(end))
            call = Call(str(start), exchange.model, exchange.time, exchange.usage)
            yield [*events, Called(call, Moment(end))]

    def _differences(self, before: Trace, moment: Moment, after: Trace) -> Iterator[Event]:
        if not _continues(after, before):
            is_alike = (before.tools, before.thread) == (after.tools, after.thread) and (
                before.system == after.system or set(before.messages) & set(after.messages)
            )
            is_same = is_alike and not any(_continues(after, old) for old in self._set_aside)
            self._set_aside.append(before)
            yield Break(
                Cause.COMPACTION if is_same else Cause.OTHER_THREAD, moment, after.call.time
            )
        if before.tools != after.tools:
            yield Change.TOOLS
        if before.system != after.system:
            yield Change.SYSTEM


def _continues(trace: Trace, earlier: Trace) -> bool:
    return trace.messages[: len(earlier.messages)] == earlier.messages
