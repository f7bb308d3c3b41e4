"""Calls, compactions and a pending revert, from the messages of a session."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from itertools import islice
from pathlib import Path

from inspector.core.clients.common.notes import as_billed, notes_in
from inspector.core.clients.events import Break, Called, Cause, Event, Moment
from inspector.core.clients.opencode.entries import call_of, is_summary
from inspector.core.clients.opencode.store import Database, Export, sessions_in
from inspector.core.loose import text_at, time_at
from inspector.core.model import Source


class Events:
    """A moment is a number of messages."""

    log = None

    def __init__(
        self, source: Source, store: Callable[[], AbstractContextManager[Database | Export]]
    ) -> None:
        self._source, self._store = source, store
        self._position = 0
        self._announced: set[object] = set()

    def subagents(self) -> Iterator[Source]:
        path: Path = self._source.path
        for session in sessions_in(path) if self._source.thread else ():
            if session["parentID"] == self._source.thread:
                yield Source(path, session["id"])

    def more(self) -> Iterator[list[Event]]:
        with self._store() as store:
            number = self._position
            # A message gets its usage when it ends, so the last one is always looked at again.
            for number, info in enumerate(islice(store.infos(), self._position, None), number):  # noqa: B020
                self._position, events = number, list[Event]()
                if call := call_of(info):
                    events.append(
                        Called(
                            as_billed(call, notes_in(info)), Moment(number + (not is_summary(info)))
                        )
                    )
                if is_summary(info):
                    time = time_at(info, "time", "created")
                    events += self._once(number, Break(Cause.COMPACTION, Moment(number), time))
                yield events
            if text_at(store.info, "revert", "messageID"):
                yield self._once("revert", Break(Cause.REWIND, Moment(number + 1)))

    def _once(self, key: object, event: Event) -> list[Event]:
        is_new = key not in self._announced
        self._announced.add(key)
        return [event] if is_new else []
