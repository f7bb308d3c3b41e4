"""A compressed session is streamed into a file with no name, so it can be read from its end."""

import io
import os
import tempfile
import threading
from compression import zstd
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

from inspector.core.errors import InspectorError

_BLOCK = 1 << 20
_LARGEST = 8 * 10**9  # bytes
_ALWAYS_ALLOWED, _HIGHEST_RATIO = 256 * 10**6, 1_000


def open_unpacked(path: Path, status: os.stat_result) -> tuple[BinaryIO, int]:
    """The content, and its size."""
    copy, size, lock = _unpacked(path, status.st_size, status.st_ino, status.st_mtime_ns)
    return io.BufferedReader(_View(copy, lock)), size


@lru_cache(maxsize=2)
def _unpacked(path: Path, packed: int, *version: int) -> tuple[BinaryIO, int, threading.Lock]:
    most = min(_LARGEST, max(_ALWAYS_ALLOWED, packed * _HIGHEST_RATIO))
    try:
        copy = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the cache holds it
        with zstd.open(path) as stream:
            while block := stream.read(_BLOCK):
                if copy.tell() + len(block) > most:
                    copy.close()
                    raise InspectorError(
                        f"{path} unpacks to more than {most // 10**6:,} MB; "
                        "if you trust it, unpack it with zstd -d."
                    )
                copy.write(block)
    except (zstd.ZstdError, EOFError, OSError) as error:
        raise InspectorError(f"Cannot unpack {path}: {error}.") from None
    return copy, copy.tell(), threading.Lock()


class _View(io.RawIOBase):
    """A position of its own in a file that threads share. A mapping would take address space."""

    def __init__(self, file: BinaryIO, lock: threading.Lock) -> None:
        self._file, self._lock, self._position = file, lock, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (self._position if whence == os.SEEK_CUR else 0)
        return self._position

    def readinto(self, buffer: Any) -> int:
        with self._lock:
            self._file.seek(self._position)
            data = self._file.read(min(len(buffer), _BLOCK))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
