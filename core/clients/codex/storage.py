"""Where Codex keeps its files. Each is named rollout-<time>-<thread id>[_<rollout id>].jsonl."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from inspector.core.errors import InspectorError
from inspector.core.jsonl import open_lines

MOST_BASES = 200  # files that one thread can continue

_LONGEST_HEADER = 1 << 20
_NAME = re.compile(r"rollout-[\dT-]{19}-([\w-]{36})(?:_([\w-]{36}))?\.jsonl(?:\.zst)?")


def home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


def thread_of(path: Path) -> str:
    return found[1] if (found := _NAME.fullmatch(path.name)) else path.stem


def rollouts(root: Path, pattern: str = "rollout-*") -> Iterator[Path]:
    for place in (f"sessions/*/*/*/{pattern}", f"archived_sessions/{pattern}"):
        yield from (path for path in root.glob(place) if _NAME.fullmatch(path.name))


def first_line(path: Path) -> bytes:
    """Without unpacking the rest. Empty if it cannot be read."""
    if path.suffix != ".zst":
        with suppress(InspectorError), open_lines(path) as file:
            return next((line for _, line in file.forward()), b"")
        return b""
    from compression import zstd

    with suppress(OSError, EOFError, zstd.ZstdError):
        if path.is_file():
            with zstd.open(path) as stream:
                return io.BufferedReader(stream).readline(_LONGEST_HEADER)
    return b""


def root_of(path: Path) -> Path:
    stores = (parent for parent in path.parents if parent.name in ("sessions", "archived_sessions"))
    return next((store.parent for store in stores), home())


def recent_beside(path: Path, pattern: str = "rollout-*") -> list[Path]:
    """The rollouts of the file's own day and of today, where a new one would appear."""
    folders = {path.parent, root_of(path) / date.today().strftime("sessions/%Y/%m/%d")}
    return [
        found for folder in folders for found in folder.glob(pattern) if _NAME.fullmatch(found.name)
    ]


def find(identity: str, beside: Path) -> Path | None:
    """The file that ends in this rollout id. A plain one wins over a compressed one."""
    if not re.fullmatch(r"[\w-]{36}", identity):
        return None
    pattern = f"rollout-*{identity}.jsonl*"
    return min(recent_beside(beside, pattern) or rollouts(root_of(beside), pattern), default=None)


def current(path: Path, search_all: bool) -> Path:
    """A rollback continues a thread in a new file; archiving and compressing move it."""
    if not _NAME.fullmatch(path.name):
        return path
    pattern = f"rollout-*-{thread_of(path)}*"
    found = recent_beside(path, pattern)
    found += rollouts(root_of(path), pattern) if search_all or not path.exists() else []

    def age(other: Path) -> tuple[str, bool, bool]:
        """Rollout ids begin with their time."""
        name = _NAME.fullmatch(other.name)
        return (name and name[2]) or "", other.suffix == ".jsonl", other == path

    return max(found, key=age, default=path)
