"""A log being followed: one JSON document, a file of lines, or a folder of requests."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from inspector.core.clients.api_log.exchanges import Exchange, exchanges_in, is_message, request_in
from inspector.core.clients.api_log.projection import KEY, Trace, context_of, trace_of
from inspector.core.clients.common.assembly import Assembly
from inspector.core.clients.common.log import FollowedLog, peek
from inspector.core.errors import InspectorError
from inspector.core.jsonl import LineFile, open_lines
from inspector.core.model import Call, Context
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


class _Requests:
    folder = ""
    skipped_lines = 0

    def __init__(self) -> None:
        self._assembly = Assembly(KEY)
        self._last: Exchange | None = None
        self._traces: list[Trace] = []

    @property
    def agent_folders(self) -> list[Path]:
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
        self._traces, self._last = self._traces[:-1][-_REQUESTS_READ:] if last else [], None
        for self._last in exchanges_in([*again, *records]):
            self._traces.append(trace_of(self._last))

    def context(self, workspace: Workspace) -> Context:
        if self._last is None:
            raise InspectorError("The log holds no whole request.")
        return context_of(self._assembly, self._last, self._traces, self.skipped_lines)


class FileTranscript(_Requests, FollowedLog):
    def __init__(self, path: Path) -> None:
        _Requests.__init__(self)
        FollowedLog.__init__(self, path)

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
            records = records_of(lines or document)[::-1]
        self._take(records[::-1], start_again=True)

    def extend(self, file: LineFile, start: int) -> bool:
        if self._is_appendable:
            self._take([record for _, record in self.records(file.forward(start))])
        return self._is_appendable

    def calls_from(self, position: int) -> Iterator[tuple[int, Call]]:
        with open_lines(self.path) as file:
            placed = (
                peek(file.forward(position))
                if self._is_appendable
                else enumerate(records_of(file.document()))
            )
            yield from _calls(placed, resumable=self._is_appendable)


class FolderTranscript(_Requests):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path, self.generation = path, 0
        self._read: set[Path] = set(files_in(path)[: -2 * _REQUESTS_READ])
        self.refresh()

    def refresh(self) -> bool:
        new = {path: read_file(path) for path in files_in(self.path) if path not in self._read}
        whole = {path: record for path, record in new.items() if record is not None}
        self._read.update(whole)
        self.skipped_lines = len(new) - len(whole)
        if whole:
            self._take(list(whole.values()))
        return bool(whole)

    def calls_from(self, position: int) -> Iterator[tuple[int, Call]]:
        files = islice(enumerate(files_in(self.path)), position, None)
        return _calls(((place, read_file(path)) for place, path in files), resumable=True)


def _calls(placed: Iterator[tuple[int, Any]], resumable: bool) -> Iterator[tuple[int, Call]]:
    """Each with the place of its own request, since its response may still be to come."""
    starts: list[int] = []

    def records() -> Iterator[Any]:
        for place, record in placed:
            starts.extend([place] if request_in(record) else [])
            yield record

    for number, exchange in enumerate(exchanges_in(records())):
        call = Call(str(starts[number]), exchange.model, exchange.time, exchange.usage)
        yield starts[number] if resumable else 0, call
