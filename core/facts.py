"""What an item means, whichever agent wrote it. Detectors and strategies work from these alone.

Paths are in the form that `paths.normalise` gives.
"""

from datetime import datetime

from msgspec import Struct


class FileRead(Struct, frozen=True):
    path: str
    lines: tuple[str, ...]
    first_line: int = 1  # a negative one counts from the end
    whole: bool = False
    line_limit: int | None = None  # the tool cuts longer lines


class FileEdit(Struct, frozen=True):
    path: str
    old: str
    new: str
    everywhere: bool = False


class FileWrite(Struct, frozen=True):
    path: str
    content: str | None  # None: it changed, and the session does not say to what


class Listing(Struct, frozen=True):
    folder: str
    names: tuple[str, ...]
    whole: bool = False  # it has every name that does not start with a dot


class Search(Struct, frozen=True):
    """The item's text lists paths, or lines as `path:number:text`."""

    folder: str  # that the paths are relative to
    target: str = ""  # the one path that was searched, which its lines may then leave out


class Unchanged(Struct, frozen=True):
    """A read that was answered with a pointer to an earlier copy."""

    path: str


class Withheld(Struct, frozen=True):
    """The whole of a result that is sent only in part, or a file that has it."""

    text: str = ""
    path: str = ""
    is_cleared: bool = False  # it was sent once; otherwise it was cut on the way in


class Command(Struct, frozen=True):
    line: str
    folder: str


class MemoryFile(Struct, frozen=True):
    path: str
    content: str
    scope: str | None  # the folder that it governs; None for the user's own, which govern all
    modified: datetime | None = None  # known only when it was taken from disk
    is_cut: bool = False  # `content` is only the start of the file
    is_joined: bool = False  # `content` may hold other files too


class GitSnapshot(Struct, frozen=True):
    folder: str
    branch: str | None
    head: str | None  # possibly abbreviated
    changed: frozenset[str] | None  # relative to `folder`; an untracked folder ends in "/"
    complete: bool = True  # False when the list of changes was cut


class UserWords(Struct, frozen=True):
    """What the user typed, without the client's framing."""

    text: str


class TodoList(Struct, frozen=True):
    text: str


class Proposal(Struct, frozen=True):
    """A plan that the agent put to the user."""

    text: str


Fact = (
    FileRead
    | FileEdit
    | FileWrite
    | Listing
    | Search
    | Unchanged
    | Withheld
    | Command
    | MemoryFile
    | GitSnapshot
    | UserWords
    | TodoList
    | Proposal
)
