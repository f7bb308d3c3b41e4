"""Calls, compactions and rollbacks, through every file that a thread continues."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from inspector.core.clients.codex import storage
from inspector.core.clients.codex.history import read_head, subagent_in, usage_in
from inspector.core.clients.common.log import LogEvents
from inspector.core.clients.events import Break, Called, Cause, Change, Changes, Event, Moment
from inspector.core.jsonl import open_lines
from inspector.core.loose import count_at, text_at, time_at, value_at
from inspector.core.model import Call, Json, Source, Usage


class File(Struct, frozen=True):
    path: Path
    continued_from: int | None = None  # the ordinal at which the next file takes over
    is_ours: bool = True  # else this thread was forked from it, and the rest is another's


class Events(LogEvents):
    def __init__(self, path: Path) -> None:
        self._files = files_of(path)
        super().__init__(self._files[-1].path)
        self._model = ""
        self._usage: Usage | None = None
        self._has_tail = False  # the file went on past the point from which it is continued
        self._threads: list[str] = []
        self._changes = Changes()

    def subagents(self) -> Iterator[Source]:
        found = (storage.find(thread, self.path) for thread in dict.fromkeys(self._threads))
        return (Source(path) for path in found if path)

    def more(self) -> Iterator[Sequence[Event]]:
        yield from super().more()
        while len(self._files) > 1:
            left: list[Event] = [Break(Cause.REWIND, Moment(self.position, self.path))]
            left, self._has_tail = left if self._has_tail else [], False
            self._files.pop()
            self.path, self.position = self._files[-1].path, 0
            yield left
            yield from super().more()

    def events_in(self, record: Json, start: Moment, end: Moment) -> Iterator[Event]:
        file, payload = self._files[-1], record.get("payload")
        if file.continued_from is not None and count_at(record, "ordinal") >= file.continued_from:
            if not file.is_ours:
                return
            self._has_tail |= record.get("type") == "response_item"
        self._model = text_at(payload, "model") or self._model
        self._threads += filter(None, [subagent_in(payload)])
        time = time_at(record, "timestamp")
        if record.get("type") == "compacted":
            yield Break(Cause.COMPACTION, start, time)
        elif text_at(payload, "type") == "thread_rolled_back":
            yield Break(Cause.REWIND, start, time)
        elif text_at(payload, "type") == "additional_tools":
            yield from self._changes.of(Change.TOOLS, value_at(payload, "tools"))
        elif (usage := usage_in(record)) and usage != self._usage:  # repeats have the same figures
            self._usage = usage
            yield Called(Call(f"{len(self._files)}:{end.place}", self._model, time, usage), end)


def files_of(path: Path) -> list[File]:
    """Newest first."""
    files = [File(path)]
    while len(files) <= storage.MOST_BASES:
        with open_lines(files[-1].path) as file:
            base = read_head(file)[0].get("history_base")
        older = storage.find(text_at(base, "thread_id"), files[-1].path)
        if older is None or any(older == known.path for known in files):
            break
        is_ours = storage.thread_of(older) == storage.thread_of(path)
        files.append(File(older, count_at(base, "end_ordinal_exclusive"), is_ours))
    return files
