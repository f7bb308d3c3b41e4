"""What every editor needs in order to write a fork and have it resumed."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from inspector.core.clients.base import Step
from inspector.core.errors import InspectorError, SessionGrew
from inspector.core.jsonl import Bookmark, open_lines
from inspector.core.model import Json
from inspector.core.text import compact_json

SUBAGENT = "A subagent cannot be resumed by itself, so it cannot be edited."

_ABSOLUTE = re.compile(r"/|[A-Za-z]:[\\/]")


def check_file(path: Path, bookmark: Bookmark) -> None:
    """A last line that is still being written is no part of the session yet."""
    with open_lines(path) as file:
        if not file.continues(bookmark):
            raise InspectorError(f"{path} was rewritten; make the plan again.")
        if any(file.forward(bookmark.end)):
            raise SessionGrew


def write_records(out: BinaryIO, records: Iterable[Json | bytes]) -> None:
    """Bytes are a line of the original, which is kept as it is."""
    for record in records:
        line = record if isinstance(record, bytes) else compact_json(record).encode()
        out.write(line.rstrip(b"\r\n") + b"\n")


def working_folder(recorded: str, project: Path | None) -> str:
    """Only an absolute path, so that it can never pass for an option."""
    if project:
        return str(project.resolve())
    return recorded if _ABSOLUTE.match(recorded) and "\0" not in recorded else ""


def copy_steps(fork: Path, home: Path) -> tuple[Step, ...]:
    """For an agent that looks for a session only among its own, under a name of its choosing."""
    if fork == home.absolute():
        return ()
    target = home.absolute()
    return ("mkdir", "-p", str(target.parent)), ("cp", "-np", str(fork), str(target))


def own_folder() -> Path:
    """For forks that have no place among their agent's files."""
    import platformdirs

    return platformdirs.user_data_path("context-inspector") / "forks"


def make_private(folder: Path) -> None:
    """`mkdir` would give the mode to the last folder only."""
    if not folder.is_dir():
        make_private(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
