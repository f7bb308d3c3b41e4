"""A log being followed: one JSON document, a file of lines, or a folder of requests."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from inspector.core.clients.api_log.events import Events
from inspector.core.clients.api_log.exchanges import Exchange, exchanges_in, is_message, request_in
from inspector.core.clients.api_log.projection import KEY, Trace, context_of, trace_of
from inspector.core.clients.common.assembly import Assembly
from inspector.core.clients.common.forking import check_file
from inspector.core.clients.common.log import FollowedLog
from inspector.core.clients.events import Moment
from inspector.core.errors import InspectorError, SessionGrew
from inspector.core.jsonl import LineFile, decode, open_lines
from inspector.core.model import Context
from inspector.core.workspace.files import Workspace, modified

# Each request repeats the one before, so a log grows as the square of its conversation.
_REQUESTS_READ = 40


def records_of(document: Any) -> list[Any]:
    return document if isinstance(document, list) and not request_in(document) else [document]


def files_in(folder: Path) -> list[Path]:
    """In the order in which they were written."""
    return sorted(folder.glob("*.json"), key=lambda path: (modified(path), path.name))


def read_file(path: Path) -> Any:
    try:
        with open_lines(path) as file:
            return file.document()
    except InspectorError:  # gone since it was listed, or no regular file
        return None


class _Requests(ABC):
    path: Path
    folder = ""
    skipped_lines = 0

    def __init__(self) -> None:
        self._assembly = Assembly(KEY)
        self._last: Exchange | None = None
        self._traces: list[Trace] = []

    @abstractmethod
    def growth_check(self) -> Callable[[], None]:
        """What raises SessionGrew once the log holds more than it does now."""

    @property
    def identity(self) -> str:
        return str(self.path.resolve())

    @property
    def agent_folders(self) -> list[Path]:
        return []

    @property
    def side_folders(self) -> list[Path]:
        return []

    @property
    def own_memory(self) -> list[Path]:
        return []

    def _take(self, records: list[Any], start_again: bool = False) -> None:
        """A response can come after its request was taken, so the last is given again."""
        last = None if start_again else self._last
        again = (
            [
                {
                    "request": last.body,
                    "response": list(last.events),
                    "time": last.time and last.time.isoformat(),
                }
            ]
            if last
            else []
        )
        before = self._traces[-1].messages if self._traces else ()
        self._traces, self._last = self._traces[:-1][-_REQUESTS_READ:] if last else [], None
        for self._last in exchanges_in([*again, *records]):
            self._traces.append(trace_of(self._last))
        if self._traces and self._traces[-1].messages[: len(before)] != before:
            self._assembly = Assembly(KEY)  # a result's item depends on its call, which may be gone

    def context(self, workspace: Workspace) -> Context:
        if self._last is None:
            raise InspectorError("The log holds no whole request.")
        return context_of(
            self._assembly,
            self._last,
            self._traces,
            self.skipped_lines,
            self.path,
            self.growth_check(),
        )


class FileTranscript(_Requests, FollowedLog):
    def __init__(self, path: Path, end: int | None = None, records: int | None = None) -> None:
        """The past of a log ends at an offset, and that of a document after some records."""
        self._record_count = records
        _Requests.__init__(self)
        FollowedLog.__init__(self, path, end)

    def load(self, file: LineFile) -> None:
        document = file.document()
        records, requests = [], 0
        for _, record in self.records(file.backward()) if document is None else ():
            records.append(record)
            if (requests := requests + bool(request_in(record))) == _REQUESTS_READ:
                break
        self._is_appendable = requests > 0
        if not requests:  # then each line may be one message
            lines = [record for record in records[::-1] or [document] if is_message(record)]
            records = records_of(lines or document)[: self._record_count][::-1]
        self._take(records[::-1], start_again=True)

    def extend(self, file: LineFile, start: int) -> bool:
        if self._is_appendable:
            self._take([record for _, record in self.records(file.forward(start))])
        return self._is_appendable

    def growth_check(self) -> Callable[[], None]:
        return partial(check_file, self.path, self.bookmark)

    def events(self) -> Events:
        return Events(self._placed)

    def _placed(self, start: int) -> Iterator[tuple[int, int, Any]]:
        with open_lines(self.path) as file:
            if self._is_appendable:
                yield from ((at, at + len(line), decode(line)) for at, line in file.forward(start))
            else:
                records = records_of(file.document())[start:]
                yield from ((at, at + 1, record) for at, record in enumerate(records, start))

    def until(self, moment: Moment) -> FileTranscript:
        if self._is_appendable:
            return FileTranscript(self.path, moment.place)
        return FileTranscript(self.path, records=moment.place)


class FolderTranscript(_Requests):
    def __init__(self, path: Path, end: int | None = None) -> None:
        """With `end`, it shows only so many files."""
        super().__init__()
        self.path, self.generation, self._end = path, 0, end
        self._read: set[Path] = set(files_in(path)[:end][: -2 * _REQUESTS_READ])
        self.refresh()

    def refresh(self) -> bool:
        files = files_in(self.path)[: self._end]
        new = {path: read_file(path) for path in files if path not in self._read}
        whole = {path: record for path, record in new.items() if record is not None}
        self._read.update(whole)
        self.skipped_lines = len(new) - len(whole)
        if whole:
            self._take(list(whole.values()))
        return bool(whole)

    def growth_check(self) -> Callable[[], None]:
        read = frozenset(self._read)

        def check() -> None:
            if any(read_file(path) for path in files_in(self.path) if path not in read):
                raise SessionGrew

        return check

    def events(self) -> Events:
        return Events(self._placed)

    def _placed(self, start: int) -> Iterator[tuple[int, int, Any]]:
        files = enumerate(files_in(self.path)[start:], start)
        return ((at, at + 1, read_file(path)) for at, path in files)

    def until(self, moment: Moment) -> FolderTranscript:
        return FolderTranscript(self.path, moment.place)
