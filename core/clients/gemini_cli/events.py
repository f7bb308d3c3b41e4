"""Calls, compressions and rewinds, from every line of a file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from inspector.core.clients.common.log import LogEvents
from inspector.core.clients.events import Break, Called, Cause, Event, Moment
from inspector.core.clients.gemini_cli.entries import SNAPSHOT, call_of, parts_of
from inspector.core.jsonl import open_lines
from inspector.core.loose import list_at, text_at, texts_at, time_at, value_at
from inspector.core.model import Json, Source
from inspector.core.paths import is_plain_name


class Events(LogEvents):
    def __init__(self, path: Path, session_id: str, is_document: bool) -> None:
        super().__init__(path)
        self._session_id, self._is_document = session_id, is_document
        self._calls: set[str] = set()
        self._messages: set[str] = set()
        self._summaries: set[str] = set()
        self._last = ""
        self._is_compressing = False  # the summary is appended before the old messages go

    def subagents(self) -> Iterator[Source]:
        if is_plain_name(self._session_id):
            yield from map(Source, sorted((self.path.parent / self._session_id).glob("*.jsonl")))

    def more(self) -> Iterator[Sequence[Event]]:
        if not self._is_document:
            yield from super().more()
            return
        with open_lines(self.path) as file:
            messages = list_at(file.document(), "messages")
        for message in messages[self.position :]:  # a document's moments count its messages
            self.position += 1
            yield list(self._call_in(message, Moment(self.position)))

    def events_in(self, record: Json, start: Moment, end: Moment) -> Iterator[Event]:
        rewritten = value_at(record, "$set", "messages")
        messages = [m for m in list_at(rewritten) or [record] if isinstance(m, dict)]
        identities = {text_at(message, "id") for message in messages} - {""}
        is_dropping = bool(
            "$rewindTo" in record
            or list_at(record, "$patch", "removeIds")
            or (rewritten is not None and self._messages - identities)
        )
        self._messages = identities if rewritten is not None else self._messages
        self._messages |= identities
        time = time_at(record, "timestamp")
        if summaries := {text for m in messages if (text := _summary_in(m))} - self._summaries:
            self._summaries |= summaries
            self._is_compressing = not is_dropping
            yield Break(Cause.COMPACTION, start, time)
        elif is_dropping and self._is_compressing:
            self._is_compressing = False
        elif is_dropping:
            # Masking and resuming also merge or drop a message, but a rewind takes the last.
            is_last_kept = (
                self._last in identities
                if rewritten is not None
                else "$patch" in record
                and self._last not in texts_at(record, "$patch", "removeIds")
            )
            yield Break(Cause.EDIT if is_last_kept else Cause.REWIND, start, time)
        self._last = text_at(messages[-1], "id") or self._last if messages else ""
        for message in messages:
            yield from self._call_in(message, end)

    def _call_in(self, message: Json, end: Moment) -> Iterator[Event]:
        if (call := call_of(message)) and call.id not in self._calls:
            self._calls.add(call.id)
            yield Called(call, end)


def _summary_in(message: Json) -> str:
    texts = (text_at(part, "text") for part in parts_of(message) if message.get("type") == "user")
    return next((text for text in texts if text.startswith(SNAPSHOT)), "")
