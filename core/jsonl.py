"""Reading a JSON Lines file from either end, while another program appends to it."""

import codecs
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, BinaryIO

from msgspec import Struct, ValidationError, convert
from msgspec.json import Decoder

from inspector.core.errors import InspectorError
from inspector.core.json_limits import (
    LARGEST_RECORD,
    MOST_VALUES,
    TOO_LARGE,
    BeyondLimitError,
    load,
)
from inspector.core.model import Json

type Line = tuple[int, bytes]  # where it starts, and its bytes

_BLOCK = 1 << 18
_FINGERPRINT = 256
_ZSTANDARD = b"\x28\xb5\x2f\xfd"
_TELLING_LINES = 10


def decode(line: bytes | str) -> Json | None:
    """The line's object, or None if it holds anything else."""
    value = parse(line)
    return value if isinstance(value, dict) else None


def parse(text: bytes | str) -> Any:
    try:
        return load(text)
    except ValueError:
        return None


def skimmer[S: Struct](shape: type[S]) -> Callable[[bytes], S | None]:
    """A parser that builds only the fields of `shape`, and gives None for a line of another."""
    decoder = Decoder(shape)

    def skim(line: bytes) -> S | None:
        try:
            if len(line) <= MOST_VALUES:
                return decoder.decode(line)
        except ValueError, RecursionError:
            pass
        try:
            return convert(decode(line), shape)
        except ValidationError, UnicodeError:
            return None

    return skim


class Bookmark(Struct, frozen=True):
    """How far a file was read, and enough about it to tell growth from any other change."""

    end: int
    fingerprint: bytes
    inode: int
    size: int
    modified: int


class LineFile:
    """The file as it stood when it was opened.

    A byte order mark and blank lines are passed over. A line that is too long is never held: it
    comes as an empty one, which does not parse.
    """

    def __init__(self, path: Path, file: BinaryIO, status: os.stat_result, size: int) -> None:
        self._path, self._file, self._status, self._size = path, file, status, size
        self._first = len(codecs.BOM_UTF8) if self.start(3) == codecs.BOM_UTF8 else 0
        self.end = self._end_of_last_record()

    def start(self, size: int) -> bytes:
        return self._read(0, size)

    def document(self) -> Any:
        """The whole file as one JSON value, or None. A file of JSON lines is not read through."""
        if self._is_json_lines():
            return None
        try:
            if self._size > LARGEST_RECORD:
                raise BeyondLimitError(TOO_LARGE)
            return load(self._read(0, self._size))
        except BeyondLimitError as error:
            raise InspectorError(f"{self._path} is {error}, the limit for one record.") from None
        except ValueError:
            return None

    def _is_json_lines(self) -> bool:
        """Whether a record follows a whole value. The first few lines may be damaged."""
        lines = (line for _, line in islice(self.forward(0, self._size), _TELLING_LINES))
        return any(
            (number == 0 or following.startswith(b"{")) and parse(line) is not None
            for number, (line, following) in enumerate(pairwise(lines))
        )

    def bookmark(self) -> Bookmark:
        status = self._status
        fingerprint = self._before(self.end)
        return Bookmark(self.end, fingerprint, status.st_ino, status.st_size, status.st_mtime_ns)

    def continues(self, mark: Bookmark) -> bool:
        """Whether nothing but appending has happened since `mark`."""
        status = self._status
        rewritten = status.st_size == mark.size and status.st_mtime_ns != mark.modified
        return (
            status.st_ino == mark.inode
            and not rewritten
            and self._before(mark.end) == mark.fingerprint
        )

    def forward(self, start: int = 0, end: int | None = None) -> Iterator[Line]:
        for offset, block in self.blocks(start, end):
            for line in BytesIO(block) if block else [block]:
                if not line.isspace():
                    yield offset, line
                offset += len(line)

    def blocks(self, start: int = 0, end: int | None = None) -> Iterator[Line]:
        """Runs of whole lines."""
        start, end = max(start, self._first), self.end if end is None else end
        while start < end and (block := self._read(start, min(end, start + _BLOCK))):
            stop = start + len(block)
            if stop < end and (cut := block.rfind(b"\n") + 1):
                stop, block = start + cut, block[:cut]
            elif stop < end:
                stop = self._end_of_line(stop, end)
                block = self._long_line(start, stop)
            yield start, block
            start = stop

    def backward(self, end: int | None = None, holding: bytes = b"") -> Iterator[Line]:
        """Lines before `end`, newest first. Skipping those without `holding` costs no parsing."""
        for offset, block in self._blocks_backward(self.end if end is None else end):
            if not block and not holding:
                yield offset, block
            stop = len(block)
            while stop > 0 and (hit := block.rfind(holding, 0, stop)) >= 0:
                start = block.rfind(b"\n", 0, hit) + 1
                line_end = block.find(b"\n", hit)
                line = block[start : line_end if line_end >= 0 else len(block)]
                if line and not line.isspace():
                    yield offset + start, line
                stop = start - 1

    def _blocks_backward(self, end: int) -> Iterator[Line]:
        """Runs of whole lines."""
        while end > self._first:
            start = max(self._first, end - _BLOCK)
            block = self._read(start, end)
            if start == self._first:
                yield start, block
            elif cut := block.find(b"\n", 0, len(block) - 1) + 1:
                start += cut
                yield start, block[cut:]
            else:
                start = self._start_of_line(start)
                yield start, self._long_line(start, end)
            end = start

    def _long_line(self, start: int, end: int) -> bytes:
        return self._read(start, end) if end - start <= LARGEST_RECORD else b""

    def _start_of_line(self, inside: int) -> int:
        for end in range(inside, self._first, -_BLOCK):
            start = max(self._first, end - _BLOCK)
            if (found := self._read(start, end).rfind(b"\n")) >= 0:
                return start + found + 1
        return self._first

    def _end_of_line(self, inside: int, end: int) -> int:
        for start in range(inside, end, _BLOCK):
            if (found := self._read(start, min(end, start + _BLOCK)).find(b"\n")) >= 0:
                return start + found + 1
        return end

    def _end_of_last_record(self) -> int:
        """A last line with no newline counts once it parses; until then it is being written."""
        size = self._size
        if self._read(max(0, size - 1), size) == b"\n":
            return size
        for offset, line in self.backward(size):
            is_last = not line or offset + len(line) == size
            return offset if is_last and decode(line) is None else size
        return size

    def _before(self, end: int) -> bytes:
        return self._read(max(0, end - _FINGERPRINT), end)

    def _read(self, start: int, end: int) -> bytes:
        self._file.seek(start)
        return self._file.read(end - start)


@contextmanager
def open_lines(path: Path, end: int | None = None) -> Iterator[LineFile]:
    """With `end`, the file as it stood when it was that long."""
    try:
        # Opening a named pipe would block.
        if not stat.S_ISREG(path.stat().st_mode):
            raise InspectorError(f"{path} is not a regular file.")
        file = path.open("rb")
    except OSError as error:
        raise InspectorError(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        status = os.fstat(file.fileno())
        if file.read(len(_ZSTANDARD)) != _ZSTANDARD:
            yield LineFile(path, file, status, status.st_size if end is None else end)
            return
    from inspector.core.unpacking import open_unpacked

    content, size = open_unpacked(path, status)
    with content:
        yield LineFile(path, content, status, size if end is None else min(end, size))
