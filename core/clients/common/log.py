"""A session file that grows by lines."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path

from inspector.core.jsonl import Bookmark, Line, LineFile, decode, open_lines
from inspector.core.model import Json


class FollowedLog(ABC):
    bookmark: Bookmark

    def __init__(self, path: Path) -> None:
        self.path = path
        self.generation = 0
        self.skipped_lines = 0
        with open_lines(path) as file:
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


def scan(file: LineFile, start: int, *holding: bytes) -> Iterator[tuple[int, Json]]:
    """Records whose line holds one of these, each with the offset of its end."""
    lines = (line for line in file.forward(start) if any(mark in line[1] for mark in holding))
    return peek((offset + len(line), line) for offset, line in lines)
