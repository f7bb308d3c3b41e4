"""Writing to a log that another process writes to as well."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from inspector.core.clients.native.lines import line_of
from inspector.core.clients.native.records import Record
from inspector.core.errors import InspectorError
from inspector.core.jsonl import open_lines

_PATIENCE, _POLL = 30, 0.002  # seconds


def lock_of(path: Path) -> Path:
    real = path.resolve()
    return real.with_name(f"{real.name}.lock")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The system frees the lock of a process that dies."""
    lock = FileLock(lock_of(path), mode=0o600)
    try:
        with lock.acquire(timeout=_PATIENCE, poll_interval=_POLL):
            yield
    except Timeout:
        raise InspectorError(f"Another process has held {path} for {_PATIENCE} s.") from None
    except OSError as error:
        raise InspectorError(f"Cannot write {path}: {error.strerror}.") from None


def append(path: Path, record: Record) -> None:
    """The caller holds the lock. A line that a dying writer left unfinished is closed first."""
    line = line_of(record)
    with open_lines(path) as lines:
        start = lines.start(4)
    with open(path, "r+b", opener=lambda name, flags: os.open(name, flags | os.O_APPEND)) as file:
        if file.read(4) != start:
            raise InspectorError(f"{path} is compressed; unpack it to add to it.")
        if start:
            file.seek(-1, os.SEEK_END)
            line = line if file.read(1) == b"\n" else b"\n" + line
        file.write(line)
