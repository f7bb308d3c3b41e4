"""A session file that grows by lines."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from inspector.core.clients.events import Event, Moment
from inspector.core.jsonl import Bookmark, Line, LineFile, decode, open_lines
from inspector.core.model import Json, Source


class FollowedLog(ABC):
    bookmark: Bookmark

    def __init__(self, path: Path, end: int | None = None) -> None:
        """One that is given an `end` shows the past, and is not refreshed."""
        self.path = path
        self.generation = 0
        self.skipped_lines = 0
        with open_lines(path, end) as file:
            self.load(file)
            self.bookmark = file.bookmark()

    @abstractmethod
    def load(self, file: LineFile) -> None:
        """Forget all, and read what the current context needs."""

    @abstractmethod
    def extend(self, file: LineFile, start: int) -> bool:
        """Take in the lines from `start`. False if the file has to be loaded again."""

    def refresh(self) -> bool:
        with open_lines(self.path) as file:
            appended = file.continues(self.bookmark)
            changed = not appended or file.end != self.bookmark.end
            self.generation += not appended
            if changed and not (appended and self.extend(file, self.bookmark.end)):
                self.skipped_lines = 0
                self.load(file)
            self.bookmark = file.bookmark()
        return changed

    def records(self, lines: Iterable[Line]) -> Iterator[tuple[int, Json]]:
        """Those that parse, with their offsets. The others are counted."""
        for offset, line in lines:
            if (record := decode(line)) is None:
                self.skipped_lines += 1
            else:
                yield offset, record


def peek(lines: Iterable[Line]) -> Iterator[tuple[int, Json]]:
    """For a look outside the context, where a bad line is of no account."""
    return ((offset, record) for offset, line in lines if (record := decode(line)))


class LineEvents(ABC):
    """A moment is an offset in the file."""

    def __init__(self, path: Path) -> None:
        self.path, self.position = path, 0

    @abstractmethod
    def events_on(self, line: bytes, start: int) -> Sequence[Event]:
        """The line runs from `start` to `position`."""

    def subagents(self) -> Iterator[Source]:
        return iter(())

    @property
    def log(self) -> Path:
        return self.path

    def more(self) -> Iterator[Sequence[Event]]:
        with open_lines(self.path) as file:
            for offset, line in file.forward(self.position):
                self.position = offset + len(line)
                yield self.events_on(line, offset)


class LogEvents(LineEvents):
    """For a client that needs the whole of each record."""

    @abstractmethod
    def events_in(self, record: Json, start: Moment, end: Moment) -> Iterator[Event]: ...

    def events_on(self, line: bytes, start: int) -> Sequence[Event]:
        if not (record := decode(line)):
            return ()
        moments = Moment(start, self.path), Moment(self.position, self.path)
        return list(self.events_in(record, *moments))
