"""Reading a JSON Lines file from either end, while another program appends to it."""

import json
import mmap
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from inspector.core.errors import InspectorError
from inspector.core.model import Json

Line = tuple[int, bytes]  # where it starts, and its bytes

_BLOCK = 1 << 18
_FINGERPRINT = 256
_ZSTANDARD = b"\x28\xb5\x2f\xfd"
_LARGEST_UNPACKED = 8 * 10**9


def decode(line: bytes | str) -> Json | None:
    """The line's object, or None if it holds anything else."""
    value = parse(line)
    return value if isinstance(value, dict) else None


def parse(text: bytes | str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


@dataclass(frozen=True, slots=True)
class Bookmark:
    """How far a file was read, and enough about it to tell growth from any other change."""

    end: int
    fingerprint: bytes
    inode: int
    size: int
    modified: int


class LineFile:
    """The file as it stood when it was opened. Blank lines are passed over."""

    def __init__(self, file: BinaryIO | mmap.mmap, status: os.stat_result, size: int) -> None:
        self._file, self._status, self._size = file, status, size
        self.end = self._end_of_last_record()

    def start(self, size: int) -> bytes:
        return self._read(0, size)

    def document(self) -> Any:
        """The whole file as one JSON value, or None. A file of JSON lines is not read through."""
        first = [line for _, line in islice(self.forward(0, self._size), 2)]
        if len(first) == 2 and parse(first[0]) is not None:
            return None
        return parse(self._read(0, self._size))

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
        end = self.end if end is None else end
        while start < end:
            self._file.seek(start)  # the caller may read elsewhere between lines
            line = self._file.readline()[: end - start]
            if not line:
                return
            if not line.isspace():
                yield start, line
            start += len(line)

    def backward(self, end: int | None = None, holding: bytes = b"") -> Iterator[Line]:
        """Lines before `end`, newest first. Skipping those without `holding` costs no parsing."""
        for offset, block in self._blocks_backward(self.end if end is None else end):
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
        size = _BLOCK
        while end > 0:
            start = max(0, end - size)
            block = self._read(start, end)
            cut = block.find(b"\n", 0, len(block) - 1) + 1 if start else 0
            if start and not cut:
                size *= 2
                continue
            yield start + cut, block[cut:]
            end, size = start + cut, _BLOCK

    def _end_of_last_record(self) -> int:
        """A last line with no newline counts once it parses; until then it is being written."""
        size = self._size
        if self._read(max(0, size - 1), size) == b"\n":
            return size
        for offset, line in self.backward(size):
            return offset if offset + len(line) == size and decode(line) is None else size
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
            yield LineFile(file, status, status.st_size if end is None else end)
            return
    unpacked = _unpacked(path, status.st_ino, status.st_mtime_ns)
    with mmap.mmap(unpacked.fileno(), 0, access=mmap.ACCESS_READ) as view:  # its own position
        yield LineFile(view, status, len(view) if end is None else min(end, len(view)))


@lru_cache(maxsize=2)
def _unpacked(path: Path, *version: int) -> BinaryIO:
    """Streamed into a file with no name, so that it can be read from its end."""
    import tempfile

    import zstandard

    copy = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the cache holds it
    try:
        with zstandard.open(path) as stream:
            while block := stream.read(_BLOCK):
                if copy.tell() > _LARGEST_UNPACKED:
                    raise InspectorError(f"{path} unpacks to more than 8 GB.")
                copy.write(block)
        copy.write(b"" if copy.tell() else b"\n")  # an empty file cannot be mapped
        copy.flush()
    except (zstandard.ZstdError, OSError) as error:
        raise InspectorError(f"Cannot unpack {path}: {error}.") from None
    return copy
