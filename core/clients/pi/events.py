"""Calls, compactions and moves in the tree, from every record of a file."""

from collections.abc import Iterator
from pathlib import Path

from inspector.core.clients.common.log import LogEvents
from inspector.core.clients.common.notes import as_billed, notes_in
from inspector.core.clients.events import Break, Called, Cause, Change, Event, Moment
from inspector.core.clients.pi.entries import call_of
from inspector.core.loose import text_at, time_at, value_at
from inspector.core.model import Json

_CAUSES = {"compaction": Cause.COMPACTION, "context_edit": Cause.EDIT}


class Events(LogEvents):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._known: set[str] = set()
        self._leaf = self._last_type = ""

    def events_in(self, record: Json, start: Moment, end: Moment) -> Iterator[Event]:
        kind, identity = text_at(record, "type"), text_at(record, "id")
        parent, message = text_at(record, "parentId"), record.get("message")
        if kind == "session":
            return
        time = time_at(record, "timestamp")
        if kind in _CAUSES and (kind, self._last_type) != ("context_edit", "context_edit"):
            yield Break(_CAUSES[kind], start, time)
        elif identity and self._leaf and parent != self._leaf:
            is_broken = parent and parent not in self._known
            yield Break(Cause.BROKEN_LINK if is_broken else Cause.REWIND, start, time)
        self._known.add(identity)
        self._leaf, self._last_type = identity or self._leaf, kind
        if text_at(message, "role") == "system":
            has_tools = value_at(message, "toolsAdded") or value_at(message, "toolsRemoved")
            yield Change.TOOLS if has_tools else Change.SYSTEM
        elif (call := call_of(record, identity or str(end.place))) and call.usage.input:
            yield Called(as_billed(call, notes_in(record)), end)
