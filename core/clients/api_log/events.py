"""Each request as a call, and what it changed or dropped of the one before."""

from collections.abc import Callable, Iterator
from typing import Any

from inspector.core.clients.api_log.exchanges import exchanges_in, request_in
from inspector.core.clients.api_log.projection import Trace, trace_of
from inspector.core.clients.events import Break, Called, Cause, Change, Event, Moment
from inspector.core.model import Call, Source

# The records from a place on, each with its own place and the next.
Records = Callable[[int], Iterator[tuple[int, int, Any]]]


class Events:
    def __init__(self, records: Records) -> None:
        self._records = records
        # The last request is read again, since its response may still be to come.
        self._start = 0
        self._last: tuple[Trace, Moment] | None = None

    def subagents(self) -> Iterator[Source]:
        return iter(())

    def texts(self, holding: bytes) -> Iterator[str]:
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
                events += _differences(*self._last, trace)
            self._start, self._last = start, (trace, Moment(end))
            call = Call(str(start), exchange.model, exchange.time, exchange.usage)
            yield [*events, Called(call, Moment(end))]


def _differences(before: Trace, moment: Moment, after: Trace) -> Iterator[Event]:
    if after.messages[: len(before.messages)] != before.messages:
        is_related = before.tools == after.tools and (
            before.system == after.system or set(before.messages) & set(after.messages)
        )
        yield Break(Cause.COMPACTION if is_related else Cause.OTHER_THREAD, moment, after.call.time)
    if before.tools != after.tools:
        yield Change.TOOLS
    if before.system != after.system:
        yield Change.SYSTEM
