"""Calls, edits and changes of the prefix, from every record of a log."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from inspector.core.clients.common.log import LogEvents
from inspector.core.clients.events import Break, Called, Cause, Change, Changes, Event, Moment
from inspector.core.clients.native.entries import call_of
from inspector.core.clients.native.records import RECORD, Clear, Edit, Prefix, Record, Reply, Undo
from inspector.core.model import Json

_EVENTFUL = ("reply", "edit", "undo", "clear", "prefix")


class AsSent(Moment, frozen=True):
    """Just after a reply, but without what was written while the model was at work."""


class Events(LogEvents):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._changes = Changes()

    def events_in(self, record: Json, start: Moment, end: Moment) -> Iterator[Event]:
        if record.get("type") in _EVENTFUL:
            with suppress(ValidationError):  # the context has a finding on it
                yield from self._of(RECORD.validate_python(record), start, end)

    def _of(self, record: Record, start: Moment, end: Moment) -> Iterator[Event]:
        match record:
            case Reply():
                yield Called(call_of(record), AsSent(end.place))
            case Edit() if record.summary or record.changes:
                cause = Cause.COMPACTION if record.summary else Cause.EDIT
                is_by_hand = record.trigger == "manual" and not record.summary
                yield Break(cause, start, record.time, "" if is_by_hand else record.trigger)
            case Undo() | Clear():
                yield Break(Cause.EDIT, start, record.time, record.type)
            case Prefix():
                yield from self._changes.of(Change.TOOLS, [record.tools and record.tools.key])
                yield from self._changes.of(Change.SYSTEM, [part.key for part in record.parts])
