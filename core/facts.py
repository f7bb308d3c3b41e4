"""What an item means, whichever agent wrote it. Detectors and strategies work from these alone.

Paths are in the form that `paths.normalise` gives.
"""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class FileRead:
    path: str
    lines: tuple[str, ...]
    first_line: int = 1
    whole: bool = False
    line_limit: int | None = None  # the tool cuts longer lines


@dataclass(frozen=True, slots=True)
class FileEdit:
    path: str
    old: str
    new: str
    everywhere: bool = False


@dataclass(frozen=True, slots=True)
class FileWrite:
    path: str
    content: str | None  # None: it changed, and the session does not say to what


@dataclass(frozen=True, slots=True)
class Listing:
    folder: str
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Command:
    line: str
    folder: str


@dataclass(frozen=True, slots=True)
class MemoryFile:
    path: str
    content: str
    scope: str | None  # the folder that it governs; None for the user's own, which govern all
    modified: datetime | None = None  # known only when it was taken from disk
    is_cut: bool = False  # `content` is only the start of the file
    is_joined: bool = False  # `content` may hold other files too


@dataclass(frozen=True, slots=True)
class GitSnapshot:
    folder: str
    branch: str | None
    head: str | None  # possibly abbreviated
    changed: frozenset[str] | None  # relative to `folder`; an untracked folder ends in "/"
    complete: bool = True  # False when the list of changes was cut


@dataclass(frozen=True, slots=True)
class UserWords:
    """What the user typed, without the client's framing."""

    text: str


@dataclass(frozen=True, slots=True)
class TodoList:
    text: str


Fact = (
    FileRead
    | FileEdit
    | FileWrite
    | Listing
    | Command
    | MemoryFile
    | GitSnapshot
    | UserWords
    | TodoList
)
