"""Finding the sessions of an agent that keeps each in a file."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from inspector.core.clients.base import Listing
from inspector.core.clients.common.entries import Entry
from inspector.core.clients.common.log import peek
from inspector.core.jsonl import LineFile
from inspector.core.loose import time_at
from inspector.core.model import Source
from inspector.core.text import one_line
from inspector.core.workspace.files import modified


class FileClient(ABC):
    @abstractmethod
    def session_files(self, folder: Path | None) -> Iterator[Path]:
        """All on this machine, or those that may have been started in `folder`."""

    def session_id(self, path: Path) -> str:
        return path.stem

    def listings(self, folder: Path | None = None) -> Iterator[Listing]:
        for path in self.session_files(folder):
            yield Listing(Source(path), self.session_id(path), modified(path))

    def neighbours(self, source: Source) -> Iterator[Source]:
        return map(Source, source.path.parent.glob("*.jsonl"))


def first_prompt(entries: Iterable[Entry]) -> str:
    for entry in entries:
        for index, part in enumerate(entry.message.parts if entry.message.role == "user" else ()):
            if part.kind == "text" and index not in entry.meanings:
                return one_line(part.text)
    return ""


def last_time(file: LineFile) -> datetime | None:
    return next(
        filter(None, (time_at(record, "timestamp") for _, record in peek(file.backward()))), None
    )
